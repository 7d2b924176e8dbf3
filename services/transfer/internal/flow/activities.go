package flow

import (
	"context"
	"errors"
	"fmt"
	"strings"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

var buckets = enum.Map[transfer.Bucket, inventoryv1.Bucket]()

// Activities act for the workflow. Each may run again, or late, and takes effect once.
type Activities struct {
	Store  *store.Store
	Others *client.Client
}

// Work names an attempt for an activity.
type Work struct {
	Transfer transfer.ID        `json:"transfer"`
	Attempt  transfer.AttemptID `json:"attempt"`
	// Refusal tells VoidMove and EndStep why the step is dropped.
	Refusal *apierr.Told `json:"refusal,omitzero"`
}

// Progress is store.Progress without the goods.
type Progress struct {
	Status     Status             `json:"status"`
	Outcome    *transfer.Outcome  `json:"outcome,omitzero"`
	Begun      transfer.AttemptID `json:"begun,omitzero"`
	Step       transfer.Step      `json:"step,omitzero"`
	MovesStock bool               `json:"moves_stock,omitzero"`
	Truck      transfer.Truck     `json:"truck,omitzero"`
}

func progressOf(stored store.Progress, err error) (Progress, error) {
	p := Progress{Status: statusOf(stored.Head, stored.Now), Outcome: stored.Outcome, Begun: stored.Begun}
	if plan := stored.Plan; plan != nil {
		p.Step, p.MovesStock, p.Truck = plan.Entry.Step, len(plan.Moves) > 0, plan.Truck
	}
	return p, err
}

func (a *Activities) BeginStep(ctx context.Context, w Work) (Progress, error) {
	return progressOf(a.Store.Begin(ctx, w.Transfer, w.Attempt))
}

func (a *Activities) EndStep(ctx context.Context, w Work) (Progress, error) {
	return progressOf(a.Store.End(ctx, w.Transfer, w.Attempt, w.Refusal))
}

func (a *Activities) FlagStuck(ctx context.Context, s Status) (Status, error) {
	p, err := progressOf(a.Store.Flag(ctx, s.ID, s.DueTime))
	return p.Status, err
}

// ask makes a begun attempt's call to another service, in the name of the step's caller. It
// returns the refusal, if there is one.
func (a *Activities) ask(ctx context.Context, w Work, service string, call func(context.Context, store.Attempt) error) (*apierr.Told, error) {
	attempt, err := a.Store.Attempt(ctx, w.Attempt)
	if err != nil || attempt.Plan == nil { // it has ended, and this is a late copy
		return nil, err
	}
	err = apierr.Relay(service, call(caller.With(ctx, attempt.Request.Caller), attempt))
	if refusal, refused := errors.AsType[*apierr.Told](err); refused {
		return refusal, nil
	}
	return nil, err
}

func (a *Activities) MoveStock(ctx context.Context, w Work) (*apierr.Told, error) {
	place := func(p transfer.Place) *inventoryv1.Place {
		return &inventoryv1.Place{WarehouseId: string(p.Warehouse), Bucket: buckets.Proto(p.Bucket)}
	}
	return a.ask(ctx, w, "inventory", func(ctx context.Context, attempt store.Attempt) error {
		command := attempt.Request.Command
		request := &inventoryv1.MoveStockRequest{
			RequestId: string(w.Attempt), TransferId: string(w.Transfer), OccurredAt: stamp.Proto(command.OccurredAt), Reason: string(command.Step),
		}
		for _, m := range attempt.Plan.Moves {
			move := &inventoryv1.Move{From: place(m.From), To: place(m.To)}
			for _, item := range m.Items {
				move.Items = append(move.Items, &inventoryv1.Move_Item{
					Sku: string(item.SKU), Quantity: item.Quantity, Lot: string(item.Lot), ExpiryDate: string(item.Expiry),
				})
			}
			request.Moves = append(request.Moves, move)
		}
		_, err := a.Others.Inventory.MoveStock(ctx, request)
		return err
	})
}

// VoidMove bars the attempt's move, unless it has been applied.
func (a *Activities) VoidMove(ctx context.Context, w Work) (applied bool, err error) {
	return voidMove(ctx, a.Others.Inventory, w.Refusal, &inventoryv1.VoidRequestRequest{
		RequestId: string(w.Attempt), Target: &inventoryv1.VoidRequestRequest_TransferId{TransferId: string(w.Transfer)},
	})
}

// OrderTruck is refused only if something else has taken the task's id.
func (a *Activities) OrderTruck(ctx context.Context, w Work) (*apierr.Told, error) {
	return a.ask(ctx, w, "dispatch", func(ctx context.Context, attempt store.Attempt) error {
		t := attempt.Plan.Next
		_, err := a.Others.Dispatch.CreateSite(ctx, &dispatchv1.CreateSiteRequest{Site: &dispatchv1.Site{Id: string(t.Destination)}})
		if client.Undecided(err) { // a refusal means that it is there, with a name
			return err
		}
		description := "Loose cargo"
		if numbers := statusOf(t.Head, t.UpdateTime).Containers; len(numbers) > 0 {
			description = fmt.Sprintf("%.900s", "Containers "+strings.Join(numbers, " "))
		}
		_, err = a.Others.Dispatch.CreateTask(ctx, &dispatchv1.CreateTaskRequest{
			RequestId: "delivery-order", SiteId: string(t.Destination), TaskId: t.DeliveryTask, OrderId: string(t.ID), Description: description,
		})
		return err
	})
}

// CancelTruck returns whether the task was still open.
func (a *Activities) CancelTruck(ctx context.Context, w Work) (bool, error) {
	refusal, err := a.ask(ctx, w, "dispatch", func(ctx context.Context, attempt store.Attempt) error {
		t := attempt.Plan.Next
		_, err := a.Others.Dispatch.ForceCloseTask(ctx, &dispatchv1.ForceCloseTaskRequest{
			RequestId: "transfer-ended", SiteId: string(t.Destination), TaskId: t.DeliveryTask,
			State: dispatchv1.TaskState_TASK_STATE_CANCELLED, Reason: "the transfer is " + t.State.Shown(),
		})
		return err
	})
	return refusal == nil, err
}
