package api

import (
	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

func (s *Server) WatchEvents(req *inventoryv1.WatchEventsRequest, stream grpc.ServerStreamingServer[inventoryv1.WatchEventsResponse]) error {
	ctx := stream.Context()
	warehouses, err := access.ScopeFrom(ctx).Narrow(access.ByWarehouse, req.GetWarehouseId())
	if err != nil {
		return err
	}
	if warehouses == nil {
		return feed.Serve(s.Store.Feed(), req.GetAfterSequence(), stream)
	}
	if req.GetWarehouseId() != "" { // a typing mistake must not look like a quiet warehouse
		_, err = s.GetWarehouse(ctx, &inventoryv1.GetWarehouseRequest{WarehouseId: req.GetWarehouseId()})
		if err != nil {
			return err
		}
	}
	part := feed.Part[*inventoryv1.Event]{IDs: warehouses, Trim: wire.TrimToWarehouses}
	return feed.ServePart(s.Store.Feed(), req.GetAfterSequence(), part, stream)
}
