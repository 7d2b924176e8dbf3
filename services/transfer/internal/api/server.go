// Package api holds the gRPC handlers of transfers.
package api

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/services/transfer/internal/flow"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

// Server implements TransferService.
type Server struct {
	transferv1.UnsafeTransferServiceServer // a missing handler fails the build

	Store     *store.Store
	Runner    flow.Runner
	Purchases *flow.Purchases
	Follower  flow.Follower
	Inventory inventoryv1.InventoryServiceClient
	// Products is nil if the service was not told where SKU mapping is.
	Products skumappingv1.SkuMappingServiceClient
}

// stepRequest is the fields that every step has.
type stepRequest interface {
	GetRequestId() string
	GetTransferId() string
	GetOccurredAt() *timestamppb.Timestamp
}

// submit has take answer a command whose request's fields were all well formed.
func submit(ctx context.Context, req stepRequest, fields *apierr.Fields, command transfer.Command, take func(context.Context, transfer.Request) (*store.Result, error)) (*store.Result, error) {
	command.OccurredAt = fields.Time(req.GetOccurredAt(), "occurred_at")
	dated, confirmable := req.(interface{ GetDateConfirmed() bool })
	command.DateConfirmed = confirmable && dated.GetDateConfirmed()
	request, err := transfer.NewRequest(transfer.ID(req.GetTransferId()), transfer.RequestID(req.GetRequestId()), caller.From(ctx), command)
	if err := cmp.Or(fields.Err(), err); err != nil {
		return nil, err
	}
	request.Scope = access.ScopeFrom(ctx)
	result, err := take(ctx, request)
	if err == nil && result.Refusal != nil {
		return nil, result.Refusal
	}
	return result, err
}

// do takes a step, and returns the two fields that every such call answers with.
func (s *Server) do(ctx context.Context, req stepRequest, fields *apierr.Fields, command transfer.Command) (t *transferv1.Transfer, replayed bool, err error) {
	result, err := submit(ctx, req, fields, command, s.takeStep)
	if err != nil {
		return nil, false, err
	}
	return wire.Transfer(result.Transfer), result.Replayed, nil
}
