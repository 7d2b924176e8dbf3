package worker

import (
	"context"
	"errors"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const horizonPause, horizonInterval = 5 * time.Second, time.Hour

// horizonWatch finds the open orders that have grown too old for their platform to show. No poll
// would say that they have shipped, and they would hold their stock for good.
type horizonWatch struct {
	*channel
	from          platform.Forgetter
	checked, next time.Time
}

func (w *horizonWatch) check(ctx context.Context) (bool, error) {
	progress, err := w.Store.Progress(ctx, w.Channel)
	isDue := time.Now().After(w.next) || progress.SweepAsked.After(w.checked)
	if err != nil || progress.OrdersIn.IsZero() || !isDue {
		return false, err
	}
	now := time.Now()
	old, next, err := w.oldOrders(ctx, now)
	if err != nil {
		return false, err
	}
	lookedFarBack := progress.Poll.CaughtUp.Sub(w.Settings.CutOver)+w.Settings.LookBack > w.from.Horizon()
	if len(old) > 0 || lookedFarBack && w.checked.IsZero() {
		err = w.inquire(ctx, old)
	}
	if err == nil {
		w.checked, w.next = now, next
	}
	return true, err
}

// inquire asks for each order unless the app is known to see them all. One that is hidden then waits.
func (w *horizonWatch) inquire(ctx context.Context, old []order.ID) error {
	err := w.from.CheckHorizon(ctx)
	if err == nil || platform.StopsAll(err) {
		return err
	}
	if _, denied := errors.AsType[*platform.Denied](err); denied {
		w.noteError(ctx, "follow old orders", err)
	}
	return w.fetchEach(ctx, w.from, old)
}

// oldOrders returns the open ones beyond the horizon, and when to look again.
func (w *horizonWatch) oldOrders(ctx context.Context, now time.Time) (old []order.ID, next time.Time, err error) {
	next = now.Add(horizonInterval)
	err = w.eachOpenReservation(ctx, func(r *inventoryv1.Reservation) {
		hidden := r.GetOrderTime().AsTime().Add(w.from.Horizon() + time.Second)
		if hidden.Before(now) {
			old = append(old, order.ID(r.GetOrderId()))
		} else if hidden.Before(next) {
			next = hidden
		}
	})
	return old, next, err
}

func (c *channel) eachOpenReservation(ctx context.Context, visit func(*inventoryv1.Reservation)) error {
	for _, state := range []inventoryv1.ReservationState{inventoryv1.ReservationState_RESERVATION_STATE_HELD, inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED} {
		list := func(token string) (*inventoryv1.ListReservationsResponse, error) {
			return c.Others.Inventory.ListReservations(ctx, &inventoryv1.ListReservationsRequest{ChannelId: string(c.Channel), State: state, PageSize: 1000, PageToken: token})
		}
		for r, err := range client.All(list, (*inventoryv1.ListReservationsResponse).GetReservations) {
			if err != nil {
				return err
			}
			visit(r)
		}
	}
	return nil
}
