package worker

import (
	"context"
	"errors"
	"slices"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const takeoverInterval = time.Hour

// takeoverCheck finds the open orders that Amazon has taken over. No search for the seller's own
// shows them again, so their units would stay reserved for good.
type takeoverCheck struct {
	*fbaWork
	began time.Time
	// queue is what is left of this round.
	queue []order.ID
}

func (t *takeoverCheck) step(ctx context.Context) (bool, error) {
	if len(t.queue) > 0 {
		return true, t.checkNext(ctx)
	}
	if t.stock.Load() == nil || !t.isDue(t.began, min(takeoverInterval, t.Settings.DriftInterval)) {
		return false, nil
	}
	began := time.Now()
	queue, err := t.suspects(ctx)
	if err != nil {
		return false, err
	}
	t.began, t.queue = began, queue
	return len(queue) > 0, nil
}

// suspects are all of the open orders of a seller who uses FBA, and otherwise those for a listing that is Amazon's.
func (t *takeoverCheck) suspects(ctx context.Context) (ids []order.ID, err error) {
	open := map[order.ID][]sku.Listing{}
	var names []sku.Listing
	for _, state := range []inventoryv1.ReservationState{inventoryv1.ReservationState_RESERVATION_STATE_HELD, inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED} {
		request := &inventoryv1.ListReservationsRequest{ChannelId: string(t.Channel), State: state, PageSize: 1000}
		for r, err := range client.All(func(token string) (*inventoryv1.ListReservationsResponse, error) {
			request.PageToken = token
			return t.Others.Inventory.ListReservations(ctx, request)
		}, (*inventoryv1.ListReservationsResponse).GetReservations) {
			if err != nil {
				return nil, err
			}
			for _, line := range r.GetLines() {
				id, name := order.ID(r.GetOrderId()), sku.Listing(line.GetListingSku())
				open[id], names = append(open[id], name), append(names, name)
			}
		}
	}
	theirs, err := t.theirListings(ctx, names)
	_, usesFBA := t.inUse()
	for id, listings := range open {
		if usesFBA || slices.ContainsFunc(listings, func(name sku.Listing) bool { return theirs[name] }) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

func (t *takeoverCheck) theirListings(ctx context.Context, names []sku.Listing) (map[sku.Listing]bool, error) {
	known, err := t.Store.Listings(ctx, t.Channel, slices.Compact(slices.Sorted(slices.Values(names))))
	theirs := map[sku.Listing]bool{}
	for _, l := range known {
		theirs[l.SKU] = l.IsTheirs()
	}
	return theirs, err
}

func (t *takeoverCheck) checkNext(ctx context.Context) error {
	snapshot, err := t.fulfiller.Order(ctx, t.queue[0])
	_, throttled := errors.AsType[*platform.Throttled](err)
	_, unknown := errors.AsType[platform.Refusal](err) // as is an order that only a file has brought
	switch {
	case throttled:
		return err
	case err != nil && !unknown:
		t.queue = nil
		t.noteFailure(ctx, "check who ships open orders", err)
		return nil
	case err == nil && slices.ContainsFunc(snapshot.Lines, func(l order.Line) bool { return l.PlatformFulfilled }):
		err = t.handOver(ctx, snapshot)
		if err != nil {
			return err
		}
	}
	t.queue = t.queue[1:]
	return nil
}

func (t *takeoverCheck) handOver(ctx context.Context, snapshot order.Snapshot) error {
	progress, err := t.Store.Progress(ctx, t.Channel)
	if err != nil {
		return err
	}
	return t.accept(ctx, []order.Snapshot{snapshot}, progress.Poll)
}
