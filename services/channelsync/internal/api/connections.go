package api

import (
	"context"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
	"github.com/tallyport/tallyport/services/channelsync/internal/worker"
)

func (s *Server) SetConnection(ctx context.Context, req *channelsyncv1.SetConnectionRequest) (*channelsyncv1.SetConnectionResponse, error) {
	edit, secrets, err := readConnectionEdit(req)
	if err != nil {
		return nil, err
	}
	id := listing.ChannelID(req.GetConnection().GetChannelId())
	standing, err := s.standing(ctx, id)
	if err != nil {
		return nil, err
	}
	// With a mistyped channel here, no channel would show the last units.
	if keeper := req.GetConnection().GetLowStock().GetChannelId(); keeper != "" {
		_, err = s.Others.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: keeper})
		if err != nil {
			return nil, apierr.Relay("inventory", err)
		}
	}
	countries, err := s.platformWarehouses(ctx, req.GetConnection())
	if err != nil {
		return nil, err
	}
	change := func(current store.Connection, stored platform.Credentials) (connection.Settings, platform.Credentials, error) {
		if edit.Partial() && current.Version == "" {
			return current.Settings, stored, &apierr.NotFoundError{Kind: "connection", ID: string(id)}
		}
		asked, err := edit.Apply(current.Message())
		if err != nil {
			return current.Settings, stored, err
		}
		next, err := settle(asked, current, standing)
		if err == nil && countries != nil {
			err = connection.CheckPlatformWarehouses(next, countries)
		}
		if err != nil {
			return current.Settings, stored, err
		}
		credentials, err := secrets.apply(stored, current.Settings.Platform, next.Platform, time.Now())
		return next, credentials, err
	}
	saved, err := s.Store.SetConnection(ctx, id, req.GetConnection().GetEtag(), change)
	return &channelsyncv1.SetConnectionResponse{Connection: saved}, err
}

// standing is inventory's part of what a channel's settings are checked against.
func (s *Server) standing(ctx context.Context, id listing.ChannelID) (connection.Standing, error) {
	got, err := s.Others.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: string(id)})
	if err != nil {
		return connection.Standing{}, apierr.Relay("inventory", err)
	}
	return s.standingWith(ctx, id, got.GetChannel().GetWarehouseIds())
}

// standingWith is for a channel that sells from some warehouses, or is to.
func (s *Server) standingWith(ctx context.Context, id listing.ChannelID, warehouses []string) (connection.Standing, error) {
	standing := connection.Standing{Warehouses: warehouses, Now: time.Now()}
	_, err := s.Store.Connection(ctx, id)
	if apierr.ReasonOf(err) != commonv1.ErrorReason_ERROR_REASON_NOT_FOUND { // it has its cut-over
		return standing, err
	}
	standing.Resume, err = s.Store.ResumeTime(ctx, id)
	if err != nil {
		return standing, err
	}
	counts, err := worker.ReadCounts(ctx, s.Others.Inventory, warehouses)
	if err != nil {
		return standing, apierr.Relay("inventory", err)
	}
	standing.OldestCount = counts.Oldest
	if standing.Resume.IsZero() && counts.Oldest.IsZero() { // the cut-over is now, so nothing can be deducted again
		return standing, nil
	}
	cutOver, _ := standing.DefaultCutOver()
	standing.LastAdjustment, err = counts.LastAdjustment(ctx, s.Others.Inventory, cutOver)
	return standing, apierr.Relay("inventory", err)
}

// settle gives what is asked for its defaults, and checks it against what is stored.
func settle(asked *channelsyncv1.Connection, current store.Connection, standing connection.Standing) (connection.Settings, error) {
	var fields apierr.Fields
	fields.Time(asked.GetCutOverTime(), "connection.cut_over_time")
	if err := fields.Err(); err != nil {
		return connection.Settings{}, err
	}
	return connection.Settle(wire.Settings(asked), standingOf(current, standing))
}

// standingOf adds what is stored to inventory's part.
func standingOf(current store.Connection, standing connection.Standing) connection.Standing {
	standing.HasFetched, standing.Resume = current.HasFetched, current.ResumeTime
	if current.Version != "" {
		standing.Stored = &current.Settings
	}
	return standing
}

func (s *Server) GetConnection(ctx context.Context, req *channelsyncv1.GetConnectionRequest) (*channelsyncv1.GetConnectionResponse, error) {
	stored, err := s.Store.Connection(ctx, listing.ChannelID(req.GetChannelId()))
	return &channelsyncv1.GetConnectionResponse{Connection: stored.Message()}, err
}

func (s *Server) ListConnections(ctx context.Context, req *channelsyncv1.ListConnectionsRequest) (*channelsyncv1.ListConnectionsResponse, error) {
	p, err := page.Parse[listing.ChannelID](req)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Connections(ctx, p)
	if err != nil {
		return nil, err
	}
	connections, next, err := page.Cut(p, listed.Items,
		func(c store.Connection) listing.ChannelID { return c.Channel }, store.Connection.Message)
	return &channelsyncv1.ListConnectionsResponse{Connections: connections, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) DeleteConnection(ctx context.Context, req *channelsyncv1.DeleteConnectionRequest) (*channelsyncv1.DeleteConnectionResponse, error) {
	id := listing.ChannelID(req.GetChannelId())
	stored, err := s.Store.Connection(ctx, id)
	if apierr.ReasonOf(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return &channelsyncv1.DeleteConnectionResponse{}, nil
	}
	if stored.HasFetched { // first, so that a repeat still finds the connection
		err = apierr.Relay("reconciliation", worker.SetRetired(ctx, s.Others.Reconciliation, id, true))
	}
	if err != nil {
		return nil, err
	}
	return &channelsyncv1.DeleteConnectionResponse{}, s.Store.DeleteConnection(ctx, id)
}
