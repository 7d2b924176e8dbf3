package api

import (
	"slices"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/access"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/feed"
)

func (s *Server) WatchEvents(req *transferv1.WatchEventsRequest, stream grpc.ServerStreamingServer[transferv1.WatchEventsResponse]) error {
	warehouses, err := access.ScopeFrom(stream.Context()).Narrow(access.ByWarehouse, req.GetWarehouseId())
	if err != nil {
		return err
	}
	if warehouses == nil {
		return feed.Serve(s.Store.Feed(), req.GetAfterSequence(), stream)
	}
	part := feed.Part[*transferv1.Event]{IDs: warehouses, Trim: concerns}
	return feed.ServePart(s.Store.Feed(), req.GetAfterSequence(), part, stream)
}

// concerns reports whether an event is of something that the warehouses may read. A kind that is
// not listed here concerns none.
func concerns(event *transferv1.Event, warehouses []string) bool {
	switch payload := event.GetPayload().(type) {
	case *transferv1.Event_TransferChanged:
		t := payload.TransferChanged.GetTransfer()
		return slices.Contains(warehouses, t.GetOriginWarehouseId()) || slices.Contains(warehouses, t.GetDestinationWarehouseId())
	case *transferv1.Event_PurchaseOrderChanged:
		return slices.Contains(warehouses, payload.PurchaseOrderChanged.GetPurchaseOrder().GetWarehouseId())
	default:
		return false
	}
}
