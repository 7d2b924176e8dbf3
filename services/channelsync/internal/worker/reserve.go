package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/share"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	claimSize          = 200
	maxReservingAtOnce = 8
)

// reserveDue carries out the orders that are due, and then says how far orders are in.
func (c *channel) reserveDue(ctx context.Context) (bool, error) {
	progress, err := c.Store.Progress(ctx, c.Channel)
	if err != nil {
		return false, err
	}
	orders, err := c.Store.Claim(ctx, c.Channel, claimSize)
	var reserving errgroup.Group
	reserving.SetLimit(maxReservingAtOnce)
	for _, o := range orders {
		reserving.Go(func() error { return c.attempt(ctx, o) })
	}
	if err := errors.Join(err, reserving.Wait()); err != nil || len(orders) == claimSize {
		return true, err
	}
	if progress.Fetched.After(progress.OrdersIn) {
		err = c.Store.SaveOrdersIn(ctx, c.Channel, progress.Fetched)
	}
	return len(orders) > 0, err
}

// attempt fails only if another service did not answer. A refusal makes the order wait.
func (c *channel) attempt(ctx context.Context, o order.Order) error {
	listed := c.Settings.LocationIDs()
	if !slices.Equal(o.Unlisted, o.Relist(listed, o.Snapshot).Unlisted) {
		return c.Store.Relist(ctx, c.Channel, o.ID, listed) // which leaves it due
	}
	m := &matching{channel: c, Order: o, outcome: store.Attempt{Placed: o.Placed}}
	if o.Attempts == 0 {
		m.outcome.Traded = o.Listings()
	}
	switch err := m.carryOut(ctx); {
	case client.Undecided(err):
		return err
	case err != nil:
		m.outcome.Waiting = c.session.Describe(errors.New(status.Convert(err).Message()))
	case len(m.outcome.Unmapped) > 0:
		m.outcome.Waiting = fmt.Sprintf("a mapping of the listing %q", m.outcome.Unmapped[0])
	case m.outcome.Waiting != "": // it may have a SKU that cannot be stored
	case !o.Cancelled && time.Since(o.Created) < share.Memory:
		m.outcome.Sold, _ = o.Ours()
	}
	if o.Doubt != "" && !m.isGivenUp {
		m.outcome.Waiting = store.WaitsToBeRead + o.Doubt
	}
	return c.Store.Finish(ctx, c.Channel, o, m.outcome)
}
