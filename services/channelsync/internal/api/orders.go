package api

import (
	"context"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

func (s *Server) ListOrders(ctx context.Context, req *channelsyncv1.ListOrdersRequest) (*channelsyncv1.ListOrdersResponse, error) {
	p, err := page.Parse[order.ID](req)
	if err != nil {
		return nil, err
	}
	connection, err := s.Store.Connection(ctx, listing.ChannelID(req.GetChannelId()))
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Orders(ctx, p, connection.Channel, order.ID(req.GetOrderId()), req.GetWaitingOnly())
	if err != nil {
		return nil, err
	}
	orders, next, err := page.Cut(p, listed.Items,
		func(o order.Order) order.ID { return o.ID }, func(o order.Order) *channelsyncv1.Order { return wire.Order(connection.Channel, o) })
	return &channelsyncv1.ListOrdersResponse{Orders: orders, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
