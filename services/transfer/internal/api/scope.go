package api

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// CheckTarget keeps a warehouse to its own transfers, and to its own end where goods are handled.
func (s *Server) CheckTarget(ctx context.Context, request proto.Message, scope access.Scope) error {
	if list, ok := request.(routeList); ok {
		if denied := scope.Require(access.ByWarehouse, list.GetOriginWarehouseId(), list.GetDestinationWarehouseId()); denied == nil {
			return nil
		}
		return &access.ScopeError{By: access.ByWarehouse, Allowed: scope[access.ByWarehouse], Problem: "origin_warehouse_id or destination_warehouse_id must be within it"}
	}
	named, ok := request.(interface{ GetTransferId() string })
	if !ok {
		return access.Unchecked(request)
	}
	head, err := s.Store.Head(ctx, transfer.ID(named.GetTransferId()))
	if err != nil {
		return err
	}
	origin, destination := string(head.Origin), string(head.Destination)
	switch request.(type) {
	case *transferv1.DispatchTransferRequest, *transferv1.CancelTransferRequest, *transferv1.ConfirmReturnRequest:
		return scope.Require(access.ByWarehouse, origin)
	case *transferv1.RecordScansRequest, *transferv1.CompleteTallyRequest, *transferv1.PutAwayRequest:
		return scope.Require(access.ByWarehouse, destination)
	case *transferv1.ResolveExceptionRequest:
		return scope.Require(access.ByWarehouse, string(head.Receiver()))
	default:
		return scope.Require(access.ByWarehouse, origin, destination)
	}
}
