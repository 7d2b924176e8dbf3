package api

import (
	"context"
	"crypto/sha256"
	"fmt"

	"google.golang.org/protobuf/proto"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/mask"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
	"github.com/tallyport/tallyport/services/channelsync/internal/worker"
)

func (s *Server) SetConnection(ctx context.Context, req *channelsyncv1.SetConnectionRequest) (*channelsyncv1.SetConnectionResponse, error) {
	id := listing.ChannelID(req.GetConnection().GetChannelId())
	got, err := s.Others.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: string(id)})
	if err != nil {
		return nil, apierr.Relay("inventory", err)
	}
	connection, err := s.Store.SetConnection(ctx, id, credentials(req.GetCredentials()), func(current store.Connection) (_ *channelsyncv1.Connection, err error) {
		wanted := proto.CloneOf(req.GetConnection())
		if mask.Partial(req.GetUpdateMask()) {
			if current.Settings == nil {
				return nil, &apierr.NotFoundError{Kind: "connection", ID: string(id)}
			}
			if wanted, err = mask.Apply(current.Settings, wanted, req.GetUpdateMask()); err != nil {
				return nil, err
			}
		}
		return wanted, settle(wanted, current, req.GetCredentials(), got.GetChannel())
	})
	return &channelsyncv1.SetConnectionResponse{Connection: connection}, err
}

func credentials(m *channelsyncv1.Credentials) *platform.Credentials {
	if m == nil {
		return nil
	}
	origin := sha256.Sum256(fmt.Appendln(nil, m.GetSecret(), m.GetRefreshToken(), m.GetAccessToken()))
	return &platform.Credentials{Secret: m.GetSecret(), RefreshToken: m.GetRefreshToken(), AccessToken: m.GetAccessToken(), Origin: fmt.Sprintf("%x", origin)}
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
