package worker

import (
	"context"
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

// accept stores snapshots. One that is malformed is shown as such, and holds up no other.
func (c *channel) accept(ctx context.Context, all []order.Snapshot, state platform.Poll) (err error) {
	var snapshots []order.Snapshot
	cut := order.CutOver{Time: c.Settings.CutOver, CaughtUp: state.CaughtUp, ReturnsFrom: state.ReturnsFrom, Lateness: c.shop.Limits().Lateness}
	for _, s := range all {
		switch {
		case !wire.IsUsable(s.ID):
			c.noteError(ctx, "fetch orders", fmt.Errorf("an order was left out, since its id %q is not usable", s.ID))
		default:
			s, err = c.prepare(ctx, s, cut)
			snapshots = append(snapshots, s)
		}
		if err != nil {
			return err
		}
	}
	if err := c.noteFulfillers(ctx, snapshots); err != nil {
		return err
	}
	if err := c.noteOpenings(ctx, snapshots, cut); err != nil {
		return err
	}
	if err := c.askForListings(ctx, snapshots); err != nil {
		return err
	}
	err = c.noteOrdered(ctx, snapshots, cut)
	if err != nil {
		return err
	}
	err = c.Store.Accept(ctx, c.Channel, snapshots, cut)
	if err != nil {
		return err
	}
	return c.awaitReturns(ctx, snapshots)
}

// prepare keeps what can be trusted of a snapshot, and adds what its platform cannot know.
func (c *channel) prepare(ctx context.Context, s order.Snapshot, cut order.CutOver) (order.Snapshot, error) {
	fault := s.Fault()
	if fault != nil {
		s = s.Salvage(c.session.Describe(fault), cut)
	}
	s.Listed = c.Settings.LocationIDs()
	err := c.tellGoods(ctx, &s)
	if err != nil {
		return s, err
	}
	return s, c.noteReserved(ctx, s, cut)
}

// noteReserved looks for a reservation of an order that may have shipped before the cut-over.
func (c *channel) noteReserved(ctx context.Context, s order.Snapshot, cut order.CutOver) error {
	if !s.Created.Before(cut.Time) || !slices.ContainsFunc(s.Lines, func(l order.Line) bool { return l.Shipped > 0 }) {
		return nil
	}
	_, held, err := c.reservation(ctx, s.ID)
	for i, line := range s.Lines {
		s.Lines[i].Reserved = held[line.Listing]
	}
	return err
}

// noteFulfillers goes by the listings, for a platform whose orders do not say who ships them.
func (c *channel) noteFulfillers(ctx context.Context, snapshots []order.Snapshot) error {
	if c.shop.Limits().NamesFulfiller {
		return nil
	}
	var names []sku.Listing
	for _, s := range snapshots {
		names = append(names, s.Listings()...)
	}
	known, err := c.Store.Listings(ctx, c.Channel, names)
	theirs := map[sku.Listing]bool{}
	for _, l := range known {
		theirs[l.SKU] = l.PlatformFulfilled
	}
	for _, s := range snapshots {
		for i, line := range s.Lines {
			s.Lines[i].PlatformFulfilled = theirs[line.Listing]
		}
	}
	return err
}
