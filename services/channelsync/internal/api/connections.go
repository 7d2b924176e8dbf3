package api

import (
	"context"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
	"github.com/tallyport/tallyport/services/channelsync/internal/worker"
)

func (s *Server) SetConnection(ctx context.Context, req *channelsyncv1.SetConnectionRequest) (*channelsyncv1.SetConnectionResponse, error) {
	edit, secrets, err := readConnectionEdit(req)
	if err != nil {
		return nil, err
	}
	id := listing.ChannelID(req.GetConnection().GetChannelId())
	got, err := s.Others.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: string(id)})
	if err != nil {
		return nil, apierr.Relay("inventory", err)
	}
	// With a mistyped channel here, no channel would show the last units.
	if keeper := req.GetConnection().GetLowStock().GetChannelId(); keeper != "" {
		_, err = s.Others.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: keeper})
		if err != nil {
			return nil, apierr.Relay("inventory", err)
		}
	}
	change := func(current store.Connection, stored platform.Credentials) (*channelsyncv1.Connection, platform.Credentials, error) {
		if edit.Partial() && current.Settings == nil {
			return nil, stored, &apierr.NotFoundError{Kind: "connection", ID: string(id)}
		}
		next, err := edit.Apply(current.Settings)
		if err != nil {
			return nil, stored, err
		}
		err = settle(next, current, got.GetChannel())
		if err != nil {
			return nil, stored, err
		}
		credentials, err := secrets.apply(stored, current.Settings, next)
		return next, credentials, err
	}
	connection, err := s.Store.SetConnection(ctx, id, req.GetConnection().GetEtag(), change)
	return &channelsyncv1.SetConnectionResponse{Connection: connection}, err
}

func (s *Server) GetConnection(ctx context.Context, req *channelsyncv1.GetConnectionRequest) (*channelsyncv1.GetConnectionResponse, error) {
	connection, err := s.Store.Connection(ctx, listing.ChannelID(req.GetChannelId()))
	return &channelsyncv1.GetConnectionResponse{Connection: connection.Settings}, err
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
		func(c store.Connection) listing.ChannelID { return c.Channel }, func(c store.Connection) *channelsyncv1.Connection { return c.Settings })
	return &channelsyncv1.ListConnectionsResponse{Connections: connections, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) DeleteConnection(ctx context.Context, req *channelsyncv1.DeleteConnectionRequest) (*channelsyncv1.DeleteConnectionResponse, error) {
	id := listing.ChannelID(req.GetChannelId())
	connection, err := s.Store.Connection(ctx, id)
	if apierr.ReasonOf(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return &channelsyncv1.DeleteConnectionResponse{}, nil
	}
	if connection.HasFetched { // first, so that a repeat still finds the connection
		err = apierr.Relay("reconciliation", worker.SetRetired(ctx, s.Others.Reconciliation, id, true))
	}
	if err != nil {
		return nil, err
	}
	return &channelsyncv1.DeleteConnectionResponse{}, s.Store.DeleteConnection(ctx, id)
}
