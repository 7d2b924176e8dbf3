package worker

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

const (
	// maxItems keeps a visit to a few calls, so that a sell-out never waits long behind one.
	maxItems = 5
	// suspectAfter is how many failures are put down to the platform.
	suspectAfter = 1
)

// push plans what is marked, then makes one visit to the platform.
func (c *channel) push(ctx context.Context) (bool, error) {
	progress, err := c.Store.Progress(ctx, c.Channel)
	if err == nil {
		progress.OrdersIn, err = c.accountOrdersIn(ctx, c.Settings, progress.OrdersIn)
	}
	if err == nil {
		err = c.Store.Wake(ctx, c.Channel, progress.OrdersIn)
	}
	if err != nil {
		return false, err
	}
	planned, planErr := c.plan(ctx, progress.OrdersIn) // what is due already can go out all the same
	if (c.market != nil && progress.OrdersIn.IsZero()) || time.Now().Before(c.Settings.CutOver) {
		return planned, planErr
	}
	due, err := c.Store.Due(ctx, c.Channel, c.shop.Limits().Batch)
	if len(due) == 0 || err != nil {
		return planned, cmp.Or(err, planErr, c.proof(nil))
	}
	v := &visit{channel: c, listings: c.together(due), failed: map[*listing.Listing]error{}, ordersIn: progress.OrdersIn}
	err = v.make(ctx)
	c.outage.note(v)
	return true, cmp.Or(err, c.proof(planErr))
}

// proof is nil if a round of pushing that has not failed shows that pushing works.
func (c *channel) proof(planErr error) error {
	if planErr != nil || len(c.outage) > 0 {
		return errUnproven
	}
	return nil
}

// together returns the first listing, and the others that can share its visit.
func (c *channel) together(due []*listing.Listing) []*listing.Listing {
	// One that keeps failing goes alone, in case it is what fails the call.
	suspect := func(l *listing.Listing) bool { return l.Failures > suspectAfter && c.market != nil }
	first, items := due[0], map[string]bool{}
	if suspect(first) {
		return due[:1]
	}
	room := c.shop.Limits().Batch // a listing takes a place for each of its items
	return slices.DeleteFunc(due, func(l *listing.Listing) bool {
		if suspect(l) || (c.market != nil && l.SkipsRead() != first.SkipsRead()) || (len(items) == maxItems && !items[l.IDs.Item]) {
			return true
		}
		if l != first && len(l.AllIDs()) > room {
			return true
		}
		room -= len(l.AllIDs())
		if c.shop.Limits().CallPerItem {
			items[l.IDs.Item] = true
		}
		return false
	})
}
