package writer

import (
	"context"
	"errors"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

const inventoryTimeout = 5 * time.Second

// move carries out a task's attempt. A settlement is final, and an error means that the outcome is
// not known yet.
func (w *Writer) move(ctx context.Context, t task.Task) (task.Settlement, error) {
	ctx, cancel := context.WithTimeout(caller.With(ctx, t.Pending.Request.Caller), inventoryTimeout)
	defer cancel()
	if t.Pending.Move == task.TakeBack {
		refusal, err := w.verdict(ctx, t, w.takeBack(ctx, t))
		return task.Settlement{Attempt: *t.Pending, Refusal: refusal}, err
	}
	return w.pickUp(ctx, t)
}

// verdict makes a refusal final. Inventory does not remember refusals, so a copy of the call that
// is still on its way could succeed after this one failed. Voiding the id bars it, or finds it applied.
func (w *Writer) verdict(ctx context.Context, t task.Task, answer error) (*apierr.Told, error) {
	_, undecided := errors.AsType[*apierr.UnavailableError](answer)
	if answer == nil || undecided {
		return nil, answer
	}
	voided, err := w.inventory.VoidRequest(ctx, &inventoryv1.VoidRequestRequest{
		RequestId: string(t.Pending.ID),
		Target:    &inventoryv1.VoidRequestRequest_Reservation{Reservation: &inventoryv1.ReservationKey{ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order}},
	})
	switch {
	case err != nil:
		return nil, &apierr.UnavailableError{Server: "inventory", Cause: err}
	case voided.GetApplied():
		return nil, nil
	default:
		return apierr.Tell(answer), nil
	}
}
