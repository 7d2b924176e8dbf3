package worker

import (
	"context"
	"sync"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// followStragglers starts the loops for what no poll of orders would bring, as far as the platform has a need for each.
func (c *channel) followStragglers(ctx context.Context, loops *sync.WaitGroup) {
	// The settings may be new, and list a location that an order waits for. If this fails, the order's own retry finds that.
	loops.Go(func() { _ = c.Store.RetryWaiting(ctx, c.Channel) })
	if from, is := c.market.(platform.Refetcher); is {
		loops.Go(func() {
			c.loop(ctx, "fetch unreadable orders", refetchPause, (&refetcher{channel: c, from: from}).refetch)
		})
	}
	if from, is := c.market.(platform.Forgetter); is {
		loops.Go(func() { c.loop(ctx, "follow old orders", horizonPause, (&horizonWatch{channel: c, from: from}).check) })
	}
	if from, is := c.market.(platform.Booker); is {
		loops.Go(func() { c.loop(ctx, "fetch bookings", bookingPause, (&bookingPoller{channel: c, from: from}).poll) })
	}
}
