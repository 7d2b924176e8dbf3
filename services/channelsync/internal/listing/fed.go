package listing

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// FeedState is how far a feed of figures has come. Its values are stored.
type FeedState string

const (
	// Staged figures are being gathered for a feed.
	Staged FeedState = "staged"
	// Sending is stored before the platform is asked, which may take the feed without its answer being heard.
	Sending FeedState = "sending"
	Sent    FeedState = "sent"
	// Overdue is no longer waited for, but may still land.
	Overdue FeedState = "overdue"
	// Processed has landed, but for the figures that were rejected.
	Processed FeedState = "processed"
	// Void will land no more than it has.
	Void FeedState = "void"
)

// Fed is a listing's figure in a feed. A feed lands minutes after it was made, over whatever the
// platform shows by then, so the listing is followed until it has.
type Fed struct {
	Listing sku.Listing
	State   FeedState
	// Quantity is what the feed says, and Wanted what was wanted when it was staged.
	Quantity, Wanted int64
	// Sold is what the platform has been seen to sell since.
	Sold int64
	// Awaited means that the figure is left to the feed. Otherwise it is written as any other.
	Awaited bool
	// Risky means that the feed's landing would put too many on sale.
	Risky bool
	// Rejection is the platform's reason for not taking it.
	Rejection string

	// buried means that the last read found the feed landed on top of sales.
	buried bool
}

// NeedsWrite reports whether a visit would write a figure that it has just read.
func (l *Listing) NeedsWrite(now, ordersIn time.Time) bool {
	for _, f := range l.Figures {
		_, write := f.Next(now, ordersIn) // on a copy
		if write {
			return true
		}
	}
	return false
}

// fewUnits is up to where one buried sale may well mean one unit oversold.
const fewUnits = 5

// CanBeFed is false for a listing whose last units are shared, since its figure cannot wait. Nor may a
// feed bury a sale that matters: one made just before it lands shows in no read, only in its order.
// So a listing that has had orders lately is not fed.
func (l *Listing) CanBeFed(ordersIn time.Time, hasOrders bool) bool {
	if len(l.Figures) != 1 || l.Figures[0].Share != nil {
		return false
	}
	f := l.Figures[0]
	if f.Shown == 0 || f.Wanted == 0 { // it sells nothing before the feed, or nothing after it
		return true
	}
	isSelling := hasOrders || len(f.Falls.After(ordersIn)) > 0
	return f.Wanted > fewUnits && !isSelling
}

// Stage ends a visit by leaving its write to a feed.
func (l *Listing) Stage(now, ordersIn time.Time) *Fed {
	f := &l.Figures[0]
	quantity, _ := f.Next(now, ordersIn)
	f.Strayed = false
	l.await(now)
	return &Fed{Listing: l.SKU, State: Staged, Quantity: quantity, Wanted: f.Wanted, Awaited: true}
}

func (l *Listing) await(now time.Time) {
	l.Visited, l.Due, l.Raise, l.Priority = now, time.Time{}, time.Time{}, Bulk
	l.Unsent, l.Failures, l.Error = cmp.Or(l.Unsent, now), 0, ""
}

// Observe takes a read before the figure does, and tells the feed's landing from a sale.
func (fed *Fed) Observe(f *Figure, shown int64) {
	if f.Known && shown == f.Shown {
		return
	}
	fed.Awaited = fed.Awaited && fed.Rejection != ""
	if !f.Known {
		return
	}
	if fed.explains(f.Shown, shown) {
		fed.buried = fed.Sold > 0
		f.Wrote(fed.Quantity)
		f.Traded = true
	}
	fed.Sold += max(0, f.Shown-shown)
}

// explains reports whether a change looks like the feed's landing, perhaps with some sales after it.
func (fed *Fed) explains(was, shown int64) bool {
	sent := fed.State != Staged && fed.Rejection == ""
	return sent && shown <= fed.Quantity && (shown > was || was > fed.Quantity)
}

// Heed comes once the listing's figure has been worked out. It reports whether that ends the visit.
func (fed *Fed) Heed(l *Listing, now time.Time) (over bool) {
	if len(l.Figures) == 0 {
		fed.Awaited, fed.Risky = false, true
		l.zeroAgain()
		return false
	}
	f := &l.Figures[0]
	if fed.buried { // the sales' orders may not be in, so Wanted may still count their units
		f.Wanted = min(f.Wanted, max(0, fed.Quantity-fed.Sold))
	}
	fed.Risky = fed.Quantity > f.Wanted || fed.Sold > 0
	overtaken := f.Wanted != fed.Wanted || l.Priority <= Changed
	if !fed.Awaited || overtaken {
		fed.Awaited = false
		return false
	}
	fed.Awaited = fed.State == Staged || fed.State == Sending || fed.State == Sent
	switch {
	case fed.Awaited:
		l.await(now)
	case fed.State != Processed:
		return false
	case fed.Rejection != "":
		l.Refused(now, fed.Rejection)
	default: // it is taken, and not live yet
		f.Wrote(fed.Quantity)
		l.ReadBack(now)
		l.Done(now, true, false)
	}
	return true
}

// zeroAgain keeps at zero what was zeroed when the listing stopped being managed.
func (l *Listing) zeroAgain() {
	for i, s := range l.Slots {
		if s.Care == Left && s.Written {
			l.Slots[i].Care = Zeroing
		}
	}
}
