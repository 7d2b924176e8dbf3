package worker

import (
	"context"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	// maxTracked is how many returns one round asks about, which leaves most of a platform's rate to stock and orders.
	maxTracked = 2
	// A return is asked about again after trackingPolls poll intervals, or after a share of its age if that is longer.
	trackingPolls, trackingShare = 4, 100
	maxAwaited                   = 90 * 24 * time.Hour
)

// returnTracker asks about the goods that may be on their way back.
type returnTracker struct {
	*channel
	from  platform.ReturnTracker
	turns turns
}

// awaitReturns has the orders tracked whose platform expects goods back.
func (c *channel) awaitReturns(ctx context.Context, snapshots []order.Snapshot) error {
	var awaited []platform.AwaitedReturn
	for _, s := range snapshots {
		if s.AwaitsReturn {
			awaited = append(awaited, platform.AwaitedReturn{Order: s.ID})
		}
	}
	return c.Store.AwaitReturns(ctx, c.Channel, awaited)
}

func (t *returnTracker) track(ctx context.Context) (bool, error) {
	progress, err := t.Store.Progress(ctx, t.Channel)
	if err != nil || progress.OrdersIn.IsZero() || !t.turns.isDue(progress.SweepAsked) {
		return false, err
	}
	if progress.SweepAsked.After(t.turns.last) {
		err = t.Store.HurryReturns(ctx, t.Channel)
	}
	if err != nil {
		return false, err
	}
	t.turns.last, t.turns.next = time.Now(), time.Time{}
	due, err := t.Store.DueReturns(ctx, t.Channel, maxTracked)
	for _, awaited := range due {
		if err == nil && t.turns.next.IsZero() {
			err = t.ask(ctx, awaited)
		}
	}
	return false, err
}

// ask fails only if the answer cannot be stored.
func (t *returnTracker) ask(ctx context.Context, awaited store.DueReturn) error {
	returns, isAwaited, trouble := t.from.TrackReturn(ctx, awaited.AwaitedReturn)
	if trouble != nil {
		t.turns.fail(ctx, t.channel, "track returns", trouble)
	} else {
		t.turns.failures = 0
	}
	returns = slices.DeleteFunc(returns, order.Return.IsEmpty)
	if len(returns) > 0 {
		err := t.acceptReturns(ctx, map[order.ID][]order.Return{awaited.Order: returns})
		if err != nil {
			return err
		}
	}
	age := time.Since(awaited.Since)
	if !isAwaited || age > maxAwaited {
		return t.Store.StopAwaitingReturn(ctx, t.Channel, awaited)
	}
	return t.Store.PostponeReturn(ctx, t.Channel, awaited, max(trackingPolls*t.Settings.PollInterval, age/trackingShare))
}
