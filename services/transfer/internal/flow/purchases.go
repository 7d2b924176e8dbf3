package flow

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
)

const (
	// bookTimeout bounds one try at having inventory book a step.
	bookTimeout = 10 * time.Second
	// abandonedAfter is how long a pending step is left to the call that began it.
	abandonedAfter = 2 * time.Second
)

var purchaseBuckets = enum.Map[purchase.Bucket, inventoryv1.Bucket]()

// Purchases takes the steps of purchase orders as a workflow takes a transfer's: store the plan,
// have inventory book it under the attempt's id, store the outcome. They need no workflow, since a
// step is one call to one service, and whoever finds it pending can make that call.
type Purchases struct {
	Store     *store.Store
	Inventory inventoryv1.InventoryServiceClient

	// finishing lets the calls that wait for one attempt share the work.
	finishing singleflight.Group
}

// Do answers a request, after finishing any step that is in its way.
func (p *Purchases) Do(ctx context.Context, request purchase.Request) (*store.PurchaseResult, error) {
	giveUp := time.Now().Add(stepTimeout)
	tookEffect := false
	for tookEffect || time.Now().Before(giveUp) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		turn, err := p.Store.BeginPurchase(ctx, request)
		if err != nil {
			return nil, err
		}
		if turn.Result != nil {
			turn.Result.Replayed = turn.Result.Replayed && !tookEffect
			return turn.Result, nil
		}
		// A caller that leaves must not cut short the work that others share.
		refusal, err := p.finish(context.WithoutCancel(ctx), turn.Attempt)
		if err != nil {
			return nil, err
		}
		if turn.Own && refusal != nil && !store.Spent(refusal) {
			return nil, refusal
		}
		tookEffect = turn.Own && refusal == nil
	}
	return nil, &apierr.FullError{What: "the purchase order's queue of steps"}
}

// FinishAbandoned finishes the steps whose call has failed, or whose replica has gone.
func (p *Purchases) FinishAbandoned(ctx context.Context) error {
	attempts, err := p.Store.AbandonedPurchases(ctx, abandonedAfter)
	if err != nil {
		return err
	}
	var finishing errgroup.Group
	finishing.SetLimit(maxRestoring)
	for _, attempt := range attempts {
		finishing.Go(func() error {
			_, err := p.finish(ctx, attempt)
			return err
		})
	}
	return finishing.Wait()
}

// finish ends an attempt, and returns its refusal, if any. After an error it is still pending.
func (p *Purchases) finish(ctx context.Context, attempt store.PurchaseAttempt) (*apierr.Told, error) {
	outcome, err, _ := p.finishing.Do(string(attempt.ID), func() (any, error) {
		refusal, err := p.book(ctx, attempt)
		if err != nil {
			return nil, err
		}
		return p.Store.EndPurchase(ctx, attempt, refusal)
	})
	refusal, _ := outcome.(*apierr.Told)
	return refusal, err
}

// book has inventory move the units in the name of the step's caller, or refuse to for good.
func (p *Purchases) book(ctx context.Context, attempt store.PurchaseAttempt) (*apierr.Told, error) {
	request := attempt.Plan.Request
	ctx, cancel := context.WithTimeout(caller.With(ctx, request.Caller), bookTimeout)
	defer cancel()
	_, err := p.Inventory.MoveStock(ctx, purchaseMoves(attempt))
	err = apierr.Relay("inventory", err)
	refusal, refused := errors.AsType[*apierr.Told](err)
	if !refused {
		return nil, err
	}
	applied, err := voidMove(ctx, p.Inventory, refusal, &inventoryv1.VoidRequestRequest{
		RequestId: string(attempt.ID), Target: &inventoryv1.VoidRequestRequest_PurchaseOrderId{PurchaseOrderId: string(request.Order)},
	})
	switch {
	case err != nil:
		return nil, &apierr.UnavailableError{Server: "inventory", Cause: err}
	case applied:
		return nil, nil
	default:
		return refusal, nil
	}
}

func purchaseMoves(attempt store.PurchaseAttempt) *inventoryv1.MoveStockRequest {
	order, command := attempt.Plan.Next, attempt.Plan.Request.Command
	place := func(bucket purchase.Bucket) *inventoryv1.Place {
		return &inventoryv1.Place{WarehouseId: string(order.Warehouse), Bucket: purchaseBuckets.Proto(bucket)}
	}
	request := &inventoryv1.MoveStockRequest{
		RequestId: string(attempt.ID), PurchaseOrderId: string(order.ID), OccurredAt: stamp.Proto(command.OccurredAt), Reason: string(command.Step),
	}
	for _, m := range attempt.Plan.Moves {
		move := &inventoryv1.Move{From: place(m.From), To: place(m.To)}
		for _, units := range m.Units {
			move.Items = append(move.Items, &inventoryv1.Move_Item{
				Sku: string(units.SKU), Quantity: units.Quantity, Lot: string(units.Lot), ExpiryDate: string(units.Expiry),
			})
		}
		request.Moves = append(request.Moves, move)
	}
	return request
}
