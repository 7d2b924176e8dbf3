package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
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
	if create, ok := request.(*transferv1.CreateTransferRequest); ok {
		return s.checkNew(ctx, create, scope)
	}
	order, ok := request.(interface{ GetPurchaseOrderId() string })
	if ok && order.GetPurchaseOrderId() != "" {
		return s.checkPurchase(ctx, purchase.ID(order.GetPurchaseOrderId()), scope)
	}
	named, ok := request.(interface{ GetTransferId() string })
	if !ok {
		return access.Unchecked(request)
	}
	if named.GetTransferId() == "" {
		return scope.Refuse(access.ByWarehouse, "transfer_id or purchase_order_id must be within it")
	}
	head, err := s.Store.Head(ctx, transfer.ID(named.GetTransferId()))
	if err != nil {
		return err
	}
	origin, destination := string(head.Origin), string(head.Destination)
	switch request.(type) {
	case *transferv1.DispatchTransferRequest, *transferv1.CancelTransferRequest, *transferv1.ConfirmReturnRequest:
		return scope.Require(access.ByWarehouse, origin)
	case *transferv1.RecordScansRequest, *transferv1.ReceiveTransferRequest, *transferv1.CompleteTallyRequest, *transferv1.PutAwayRequest:
		return scope.Require(access.ByWarehouse, destination)
	case *transferv1.FileEvidenceRequest:
		if head.State == transfer.Draft { // it may let an event take the goods off the origin's shelf
			return scope.Require(access.ByWarehouse, origin)
		}
		return scope.Require(access.ByWarehouse, origin, destination)
	case *transferv1.ResolveExceptionRequest:
		return scope.Require(access.ByWarehouse, string(head.Receiver()))
	case *transferv1.IssueDeliveryOrderRequest: // its truck is a task at the destination's site
		return cmp.Or(scope.Require(access.ByWarehouse, destination), scope.Require(access.BySite, destination))
	default:
		return scope.Require(access.ByWarehouse, origin, destination)
	}
}

// checkNew adds to the rule that a transfer's origin is the caller's own.
func (s *Server) checkNew(ctx context.Context, req *transferv1.CreateTransferRequest, scope access.Scope) error {
	if req.GetUnderway() != nil && !scope.Allows(access.ByWarehouse, req.GetDestinationWarehouseId()) {
		return scope.Refuse(access.ByWarehouse, "goods that are underway are booked at the destination alone, which is outside it")
	}
	head, err := s.Store.Head(ctx, transfer.ID(req.GetTransferId()))
	if apierr.ReasonOf(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return nil
	}
	if err == nil && !scope.Allows(access.ByWarehouse, string(head.Origin)) {
		// Refused here, it leaves no trace in the other's timeline.
		return &apierr.ExistsError{Kind: "transfer", ID: req.GetTransferId()}
	}
	return err
}
