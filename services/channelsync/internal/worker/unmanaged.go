package worker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

// slotCall is a slot that is not managed, on its way through a visit.
type slotCall struct {
	listing *listing.Listing
	slot    *listing.Slot
	entry   *platform.Entry
}

// visitUnmanaged reads the slots that are not managed, and zeroes those that are to be. Their
// failures are their own, and hold up none of the listing's figures. It returns what should make
// the whole channel pause.
func (v *visit) visitUnmanaged(ctx context.Context, dryRun bool) error {
	if len(v.dueSlots()) == 0 {
		return nil
	}
	trouble := errors.Join(v.checkSettings(ctx), v.yieldTaken(ctx), v.yieldToSiblings(ctx))
	if trouble != nil {
		return trouble
	}
	due := v.dueSlots()
	if v.market != nil {
		due, trouble = v.readSlots(ctx, due)
	}
	if dryRun {
		return trouble
	}
	return cmp.Or(v.zeroSlots(ctx, due), trouble)
}

// checkSettings fails if the connection has changed, and its new worker is about to take over. A
// seller who sets keep_unmanaged may delete a listing in the next moment.
func (v *visit) checkSettings(ctx context.Context) error {
	stored, err := v.Store.Connection(ctx, v.Channel)
	if err == nil && stored.Version != v.Version {
		return store.ErrOvertaken
	}
	return err
}

func (v *visit) dueSlots() (due []slotCall) {
	now := time.Now()
	for _, l := range v.listings {
		for i, s := range l.Slots {
			if s.IsDue(now) {
				entry := &platform.Entry{Listing: l.SKU, IDs: s.IDs, Location: s.Location, Owner: l}
				due = append(due, slotCall{listing: l, slot: &l.Slots[i], entry: entry})
			}
		}
	}
	return due
}

// yieldTaken keeps a zero from a quantity that is now another listing's.
func (v *visit) yieldTaken(ctx context.Context) error {
	addressing := v.Settings.Scope().Addressing
	var addresses []string
	for _, call := range v.dueSlots() {
		if address := addressing.Address(call.slot.IDs); address != "" {
			addresses = append(addresses, address)
		}
	}
	owners, err := v.Store.Owners(ctx, v.Channel, addresses)
	if err != nil {
		return err
	}
	for _, owner := range owners {
		for _, l := range v.listings {
			if l.SKU != owner.Listing {
				l.Yield(addressing, owner.Addresses, owner.PlatformFulfilled)
			}
		}
	}
	return nil
}

// yieldToSiblings keeps a zero from a SKU that another channel of the same Amazon account manages.
func (v *visit) yieldToSiblings(ctx context.Context) error {
	theirs, err := v.Store.KeptListings(ctx, v.Settings.Part().Live, names(v.listings))
	for _, l := range v.listings {
		if slices.Contains(theirs, l.SKU) {
			l.YieldAll()
		}
	}
	return err
}

// readSlots returns those that could be read.
func (v *visit) readSlots(ctx context.Context, calls []slotCall) (read []slotCall, trouble error) {
	exchangeSlots(ctx, v.market.Read, calls)
	kept := map[listing.IDs]int64{} // a floor is for a listing's locations together
	for _, call := range calls {
		if call.entry.Err != nil {
			trouble = cmp.Or(v.slotFailed(call, call.slot.ReadRefused), trouble)
			continue
		}
		call.slot.Observe(call.entry.Quantity, call.entry.Floor-kept[call.slot.IDs], time.Now())
		kept[call.slot.IDs] += call.slot.Floor
		call.entry.From = new(call.entry.Quantity)
		read = append(read, call)
	}
	return read, trouble
}

func (v *visit) zeroSlots(ctx context.Context, calls []slotCall) (trouble error) {
	var writes []slotCall
	for _, call := range calls {
		if v.Settings.KeepUnmanaged { // it may have been planned under the settings before
			call.slot.Leave()
		}
		if call.slot.NeedsWrite() {
			call.entry.Quantity = call.slot.Floor
			writes = append(writes, call)
		}
	}
	exchangeSlots(ctx, v.shop.Write, writes)
	for _, call := range writes {
		if call.entry.Err == nil {
			call.slot.Wrote(time.Now(), v.market != nil)
			v.written = true
			continue
		}
		if isRefusal(call.entry.Err) {
			v.noteRefusal(call.listing, v.session.Describe(call.entry.Err))
		}
		trouble = cmp.Or(v.slotFailed(call, call.slot.WriteRefused), trouble)
	}
	return trouble
}

func exchangeSlots(ctx context.Context, exchange func(context.Context, []*platform.Entry), calls []slotCall) {
	var entries []*platform.Entry
	for _, call := range calls {
		entries = append(entries, call.entry)
	}
	if len(entries) > 0 {
		exchange(ctx, entries)
	}
}

// slotFailed schedules the next attempt, and returns what should make the whole channel pause.
func (v *visit) slotFailed(call slotCall, refused func(time.Time, string)) error {
	err, now := call.entry.Err, time.Now()
	_, throttled := errors.AsType[*platform.Throttled](err)
	switch {
	case throttled:
		call.slot.Again(now)
		return err
	case errors.Is(err, platform.ErrAgain):
		call.slot.Again(now)
	case errors.Is(err, platform.ErrTheirs):
		call.slot.FoundTheirs()
	case isRefusal(err):
		refused(now, v.session.Describe(err))
	default:
		suspect := call.slot.Failures > suspectAfter
		call.slot.Unanswered(now, v.session.Describe(err))
		v.unanswered = append(v.unanswered, call.listing.SKU)
		if !suspect {
			return err
		}
	}
	return nil
}
