package worker

import (
	"context"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// noteOrdered comes before the orders are reserved, so that no unit counts both as reserved and as sold without an order.
func (c *channel) noteOrdered(ctx context.Context, snapshots []order.Snapshot, cut order.CutOver) error {
	if cut.Lateness == 0 {
		return nil
	}
	now := time.Now()
	recent := slices.DeleteFunc(slices.Clone(snapshots), func(s order.Snapshot) bool { return now.Sub(s.Created) > listing.OrderMemory })
	return c.Store.SaveOrdered(ctx, c.Settings.Account(), recent, func(s order.Snapshot) time.Time {
		if cut.CaughtUp.IsZero() { // the first import's orders had lowered the figures before any was read
			return s.Created
		}
		return now
	})
}

// leaveOutLateSales takes off each listing's wanted figures what its platform has sold without showing the order.
// It comes after the stock has been read.
func (c *channel) leaveOutLateSales(ctx context.Context, listings []*listing.Listing, wanted [][]listing.Figure, ordersIn time.Time) error {
	fallen := slices.DeleteFunc(slices.Clone(listings), func(l *listing.Listing) bool { return !l.HasOwnFalls() })
	ordered, err := c.Store.Ordered(ctx, c.Settings.Account(), names(fallen))
	if err != nil {
		return err
	}
	for i, l := range listings {
		sold := l.SoldWithoutOrder(ordered[l.SKU], ordersIn, time.Now(), c.shop.Limits().Lateness)
		for j, f := range wanted[i] {
			wanted[i][j].Wanted, wanted[i][j].WithoutOrder = max(0, f.Wanted-sold), sold
		}
	}
	return nil
}
