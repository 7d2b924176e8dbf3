package worker

import (
	"cmp"
	"context"
	"errors"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// visit brings some listings' figures on the platform towards what is wanted.
type visit struct {
	*channel
	listings []*listing.Listing
	ordersIn time.Time
	failed   map[*listing.Listing]error
	events   []*channelsyncv1.Event
	// unreadable has the refusal of one of a listing's locations, which holds up no other.
	unreadable map[*listing.Listing]error
	// written means that the platform has taken a write, and unanswered are the listings that it failed.
	written    bool
	unanswered []sku.Listing
	feeding
}

func (v *visit) make(ctx context.Context) error {
	if err := v.prepare(ctx); err != nil {
		return err
	}
	dryRun := v.Settings.Mode != connection.Live
	reads := v.market != nil && (dryRun || v.readInBulk != nil || !v.listings[0].SkipsRead())
	if reads {
		floors := v.read(ctx)
		// After the read, so that a sale which the platform's figure shows is not counted as stock.
		if err := v.want(ctx, v.listings, v.ordersIn); err != nil {
			return err
		}
		for _, floor := range floors {
			floor.listing.SetFloor(floor.item, floor.total)
		}
	}
	if err := v.leaveToElders(ctx); err != nil {
		return err
	}
	if err := v.leaveToFeeds(ctx); err != nil {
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
	slotTrouble := v.visitUnmanaged(ctx, dryRun)
	trouble := v.conclude(reads, dryRun)
	for _, l := range v.listings {
		v.followUp(l, dryRun)
	}
	return cmp.Or(v.Store.SaveVisits(ctx, v.Channel, v.listings, v.events), trouble, slotTrouble)
}

// floor is the least that the platform takes for the locations of one of a listing's items together.
type floor struct {
	listing *listing.Listing
	item    listing.IDs
	total   int64
}

// read has each figure observe what the platform shows, and returns the listings' floors.
func (v *visit) read(ctx context.Context) (floors []floor) {
	v.unreadable = map[*listing.Listing]error{}
	everything := func(*listing.Figure, *platform.Entry) bool { return true }
	v.exchange(ctx, v.readFigures, everything, func(l *listing.Listing, f *listing.Figure, entry *platform.Entry) {
		switch {
		case entry.Err == nil:
			if v.shop.Limits().Restocks {
				f.NoteRise(entry.Quantity, time.Now())
			}
			f.NoteSubmitted(entry.Quantity, entry.Submitted, time.Now())
			f.Observe(entry.Quantity, time.Now())
			f.Unlimited = entry.Unlimited
			floors = append(floors, floor{l, entry.IDs, entry.Floor})
		case isRefusal(entry.Err):
			f.Lost = f.Lost || f.Known
			f.Shown, f.Known, f.Floor = 0, false, 0
			f.Unlimited = entry.Unlimited
			v.unreadable[l] = cmp.Or(v.unreadable[l], entry.Err)
		default:
			v.failed[l] = cmp.Or(v.failed[l], entry.Err)
		}
	})
	return floors
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[platform.Refusal](err)
	return refused
}

// exchange makes a call for the figures that fill accepts, and gives done each one's answer.
func (v *visit) exchange(
	ctx context.Context, call func(context.Context, []*platform.Entry),
	fill func(*listing.Figure, *platform.Entry) bool, done func(*listing.Listing, *listing.Figure, *platform.Entry),
) {
	var entries []*platform.Entry
	var settle []func()
	for _, l := range v.listings {
		for i := range l.Figures {
			f, entry := &l.Figures[i], &platform.Entry{Listing: l.SKU, IDs: l.IDsOf(l.Figures[i]), Location: l.Figures[i].Location, Owner: l}
			if v.failed[l] != nil || l.PlatformFulfilled || !fill(f, entry) {
				continue
			}
			entries = append(entries, entry)
			settle = append(settle, func() { done(l, f, entry) })
		}
	}
	if len(entries) > 0 {
		call(ctx, entries)
	}
	for _, each := range settle {
		each()
	}
}

func (v *visit) wrote(l *listing.Listing, f *listing.Figure, entry *platform.Entry) {
	if entry.Err != nil {
		v.failed[l] = cmp.Or(v.failed[l], entry.Err)
		return
	}
	v.written = true
	v.noteDrift(l, f)
	f.Wrote(entry.Quantity)
	if v.market != nil {
		l.ReadBack(time.Now())
	}
}

// noteDrift comes before a figure is corrected.
func (v *visit) noteDrift(l *listing.Listing, f *listing.Figure) {
	if f.Strayed {
		l.Drifted = time.Now()
		v.events = append(v.events, &channelsyncv1.Event{Payload: &channelsyncv1.Event_DriftCorrected{DriftCorrected: &channelsyncv1.DriftCorrected{
			ListingSku: string(l.SKU), LocationId: string(f.Location), Expected: f.Wanted, Found: f.Shown,
		}}})
	}
}

// conclude schedules each listing, and returns what should make the whole channel pause.
func (v *visit) conclude(wasRead, dryRun bool) (trouble error) {
	now := time.Now()
	for _, l := range v.listings {
		err := v.failed[l]
		_, throttled := errors.AsType[*platform.Throttled](err)
		switch {
		case err == nil && v.unreadable[l] != nil:
			cause := v.session.Describe(v.unreadable[l])
			v.noteRefusal(l, cause)
			l.PartlyRefused(now, cause)
		case err == nil:
			l.Done(now, wasRead, dryRun)
		case errors.Is(err, platform.ErrTheirs):
			l.FoundTheirs(now)
		case throttled:
			trouble = err
		case errors.Is(err, platform.ErrAgain):
			l.Again(now)
		case isRefusal(err) && !wasRead && v.market != nil:
			l.ReadFirst()
		case isRefusal(err):
			cause := v.session.Describe(err)
			v.noteRefusal(l, cause)
			l.Refused(now, cause)
		default:
			// A listing that keeps failing is left to its own back-off, so that it slows no other.
			if l.Failures <= suspectAfter {
				trouble = cmp.Or(trouble, err)
			}
			l.Unanswered(now, v.session.Describe(err), v.market != nil)
			v.unanswered = append(v.unanswered, l.SKU)
		}
	}
	return trouble
}

// noteRefusal comes before the listing is given its error.
func (v *visit) noteRefusal(l *listing.Listing, cause string) {
	if cause != l.Error {
		v.events = append(v.events, &channelsyncv1.Event{Payload: &channelsyncv1.Event_ListingRefused{
			ListingRefused: &channelsyncv1.ListingRefused{ListingSku: string(l.SKU), Error: cause},
		}})
	}
}

// followUp adds to a listing's schedule what its slots and its floors need.
func (v *visit) followUp(l *listing.Listing, dryRun bool) {
	l.FollowSlots()
	if dryRun {
		return
	}
	turned := l.FollowFloor(time.Now())
	if turned {
		v.events = append(v.events, &channelsyncv1.Event{Payload: &channelsyncv1.Event_ListingExposed{
			ListingExposed: &channelsyncv1.ListingExposed{ListingSku: string(l.SKU), Units: l.Exposure()},
		}})
	}
}
