package worker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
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
		progress.OrdersIn, err = c.accountOrdersIn(ctx, progress.OrdersIn)
	}
	if err == nil {
		err = c.Store.Wake(ctx, c.Channel, progress.OrdersIn)
	}
	if err != nil {
		return false, err
	}
	planned, planErr := c.plan(ctx) // what is due already can go out all the same
	if (c.market != nil && progress.OrdersIn.IsZero()) || time.Now().Before(c.Settings.CutOver) {
		return planned, planErr
	}
	due, err := c.Store.Due(ctx, c.Channel, c.shop.Limits().Batch)
	if len(due) == 0 || err != nil {
		return planned, cmp.Or(err, planErr)
	}
	v := &visit{channel: c, listings: c.together(due), failed: map[*listing.Listing]error{}, ordersIn: progress.OrdersIn}
	return true, v.make(ctx)
}

// together returns the first listing, and the others that can share its visit.
func (c *channel) together(due []*listing.Listing) []*listing.Listing {
	// One that keeps failing goes alone, in case it is what fails the call.
	suspect := func(l *listing.Listing) bool { return l.Failures > suspectAfter && c.market != nil }
	first, items := due[0], map[string]bool{}
	if suspect(first) {
		return due[:1]
	}
	return slices.DeleteFunc(due, func(l *listing.Listing) bool {
		if suspect(l) || (c.market != nil && l.SkipsRead() != first.SkipsRead()) || (len(items) == maxItems && !items[l.IDs.Item]) {
			return true
		}
		if c.shop.Limits().CallPerItem {
			items[l.IDs.Item] = true
		}
		return false
	})
}

// visit brings some listings' figures on the platform towards what is wanted.
type visit struct {
	*channel
	listings []*listing.Listing
	ordersIn time.Time
	failed   map[*listing.Listing]error
	events   []*channelsyncv1.Event
}

func (v *visit) make(ctx context.Context) error {
	dryRun := v.Settings.Mode != connection.Live
	reads := v.market != nil && (dryRun || !v.listings[0].SkipsRead())
	if reads {
		everything := func(*listing.Figure, *platform.Entry) bool { return true }
		v.exchange(ctx, v.market.Read, everything, func(_ *listing.Listing, f *listing.Figure, quantity int64) { f.Observe(quantity, time.Now()) })
		// After the read, so that a sale which the platform's figure shows is not counted as stock.
		if err := v.want(ctx, v.listings); err != nil {
			return err
		}
	}
	if err := v.leaveToElders(ctx); err != nil {
		return err
	}
	if !dryRun {
		v.exchange(ctx, v.shop.Write, func(f *listing.Figure, entry *platform.Entry) (write bool) {
			if reads && f.Known {
				entry.Quantity, write = f.Next(time.Now(), v.ordersIn)
				entry.From = new(f.Shown)
			} else if !reads {
				entry.Quantity, write = f.Blind(v.market == nil, time.Now())
			}
			return write
		}, v.wrote)
	}
	trouble := v.conclude(reads, dryRun)
	return cmp.Or(v.Store.SaveVisits(ctx, v.Channel, v.listings, v.events), trouble)
}

// exchange makes a call for the figures that fill accepts, and gives done those that succeed.
func (v *visit) exchange(
	ctx context.Context, call func(context.Context, []*platform.Entry),
	fill func(*listing.Figure, *platform.Entry) bool, done func(*listing.Listing, *listing.Figure, int64),
) {
	var entries []*platform.Entry
	var settle []func()
	for _, l := range v.listings {
		for i := range l.Figures {
			f, entry := &l.Figures[i], &platform.Entry{Listing: l.SKU, IDs: l.IDsOf(l.Figures[i]), Location: l.Figures[i].Location}
			if v.failed[l] != nil || l.PlatformFulfilled || !fill(f, entry) {
				continue
			}
			entries, settle = append(entries, entry), append(settle, func() {
				if v.failed[l] = cmp.Or(v.failed[l], entry.Err); entry.Err == nil {
					done(l, f, entry.Quantity)
				}
			})
		}
	}
	if len(entries) > 0 {
		call(ctx, entries)
	}
	for _, each := range settle {
		each()
	}
}

func (v *visit) wrote(l *listing.Listing, f *listing.Figure, quantity int64) {
	if f.Strayed {
		l.Drifted = time.Now()
		v.events = append(v.events, &channelsyncv1.Event{Payload: &channelsyncv1.Event_DriftCorrected{DriftCorrected: &channelsyncv1.DriftCorrected{
			ListingSku: string(l.SKU), LocationId: string(f.Location), Expected: f.Wanted, Found: f.Shown,
		}}})
	}
	if f.Wrote(quantity); v.market != nil {
		l.ReadBack(time.Now())
	}
}

// conclude schedules each listing, and returns what should make the whole channel pause.
func (v *visit) conclude(wasRead, dryRun bool) (trouble error) {
	now := time.Now()
	for _, l := range v.listings {
		err := v.failed[l]
		_, throttled := errors.AsType[*platform.Throttled](err)
		_, refused := errors.AsType[platform.Refusal](err)
		switch {
		case err == nil:
			l.Done(now, wasRead, dryRun)
		case errors.Is(err, platform.ErrTheirs):
			l.FoundTheirs(now)
		case throttled:
			trouble = err
		case errors.Is(err, platform.ErrAgain):
			l.Again(now)
		case refused:
			cause := v.session.Describe(err)
			if cause != l.Error {
				v.events = append(v.events, &channelsyncv1.Event{Payload: &channelsyncv1.Event_ListingRefused{
					ListingRefused: &channelsyncv1.ListingRefused{ListingSku: string(l.SKU), Error: cause},
				}})
			}
			l.Refused(now, cause)
		default:
			// A listing that keeps failing is left to its own back-off, so that it slows no other.
			if l.Failures <= suspectAfter {
				trouble = cmp.Or(trouble, err)
			}
			l.Unanswered(now, v.session.Describe(err), v.market != nil)
		}
	}
	return trouble
}
