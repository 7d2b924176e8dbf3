// Package listing decides what each listing should show on its platform, and when to say so.
package listing

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

const (
	// restTime is the least time between two visits, which turns a run of changes into one write.
	// A fall to zero does not wait for it.
	restTime = time.Second
	// verifyAfter is when a write is read back: a platform may apply one late, or not at all.
	verifyAfter = time.Minute

	maxFailureWait, maxRefusalWait = 30 * time.Second, time.Hour
)

type (
	ChannelID  string
	LocationID string
)

// IDs are a listing's ids on its platform. Their JSON form is stored.
type IDs struct {
	Item          string `json:"item,omitzero"`
	Model         string `json:"model,omitzero"`
	InventoryItem string `json:"inventory_item,omitzero"`
}

// Parts is a number of each master SKU. Its JSON form is stored.
type Parts map[sku.Master]int64

// Priority orders the listings that are due, lowest first. Its values are stored.
type Priority int16

const (
	SoldOut Priority = iota + 1
	Changed
	// The rest is bulk work, such as a first push, which a real change overtakes.
	BulkZero
	Bulk
	// Watch is a read of what is not managed.
	Watch
)

// Mark says that a listing's figures may be out of date.
type Mark struct {
	// Count rises with each mark, so that one made during planning is not lost.
	Count int64
	Time  time.Time
	// Resolve is set if its recipe may have changed, and Recheck if the platform's figure may have.
	Urgent, Resolve, Recheck bool
	// Traded is set if an order explains whatever the next read finds.
	Traded bool
}

// Listing is one listing's part in the sync. It has no figures if it is not ours to set.
type Listing struct {
	SKU sku.Listing
	IDs IDs
	// MoreIDs are the platform's other items with the same SKU.
	MoreIDs           []IDs
	PlatformFulfilled bool
	// Deleted means that SKU mapping had it and no longer does, even if a rule would map its name.
	Deleted bool
	// Gone means that the platform had it and no longer does.
	Gone bool
	Mark Mark
	// Revision rises with each save, which shows when two replicas have both been at work.
	Revision int64

	// Parts is how many of each master SKU it has, and Shares what it may show of their last units.
	Parts  Parts
	Shares []Share

	Figures  []Figure
	Priority Priority
	// Due is when to visit the platform next. Raise is set instead while it waits for orders.
	Due, Raise time.Time
	// Unsent is since when the platform has been behind. Verify asks for a later read.
	Unsent, Visited, Verify, Drifted time.Time
	Failures                         int
	Error                            string
	// Unwritable means that the Error is a refusal or, with no figures, that the platform was found to fulfil it.
	Unwritable bool

	// Slots are its quantities on the platform, managed or not, and Addresses are where its ids lead.
	Slots     []Slot
	Addresses []string
	// Exposed is since when it has had an Exposure.
	Exposed time.Time
}

// Want replaces the wanted figures, and has the platform visited if they have changed.
func (l *Listing) Want(wanted []Figure, now time.Time) {
	previous := l.Figures
	l.Figures = nil
	for _, w := range wanted {
		i := slices.IndexFunc(previous, func(f Figure) bool { return f.Key() == w.Key() })
		w.Available = w.Wanted
		if i < 0 {
			w.Share = l.ShareFor(w)
			w.Wanted = w.withinShare()
			l.Figures = append(l.Figures, w)
			l.schedule(w, Bulk, now)
			continue
		}
		f := previous[i]
		f.Available, f.WithoutOrder = w.Available, w.WithoutOrder
		if f.withinShare() < f.Wanted { // a fall waits for nothing
			f.Risen = time.Time{}
		}
		if f.Wanted != f.withinShare() {
			f.Wanted, f.Strayed = f.withinShare(), false
			l.schedule(f, Changed, now)
		}
		l.Figures = append(l.Figures, f)
	}
	if len(l.Figures) == 0 {
		l.Due, l.Raise, l.Unsent, l.Priority, l.Failures, l.Error = time.Time{}, time.Time{}, time.Time{}, 0, 0, ""
		l.Unwritable = false
	}
}

// Recheck has the platform visited although nothing has changed here.
func (l *Listing) Recheck(now time.Time) {
	priority := Bulk
	if l.Mark.Urgent {
		priority = Changed
	}
	for i, f := range l.Figures {
		l.Figures[i].Traded = f.Traded || l.Mark.Traded
		l.schedule(f, priority, now)
	}
}

func (l *Listing) schedule(f Figure, priority Priority, now time.Time) {
	due := stamp.Latest(now, l.Visited.Add(restTime))
	if f.soldOut() {
		due, priority = now, priority-1
	}
	l.Due, l.Priority = earlier(l.Due, due), min(cmp.Or(l.Priority, Bulk), priority)
	if !f.settled() {
		l.Unsent = cmp.Or(l.Unsent, l.Mark.Time, now)
	}
}

// SkipsRead reports whether the visit is only to write a zero. A listing is read at least once
// first, which is where the platform says that it fulfils it itself. So is one that gives up its
// share of the last units, to see how many of them it has sold, and one with a floor.
func (l *Listing) SkipsRead() bool {
	hasZero := l.Priority == SoldOut && slices.ContainsFunc(l.Figures, Figure.soldOut)
	return hasZero && !slices.ContainsFunc(l.Figures, func(f Figure) bool { return !f.Known || f.heldBack() || f.Floor > 0 })
}

// ReadBack has a write checked later.
func (l *Listing) ReadBack(now time.Time) { l.Verify = now.Add(verifyAfter) }

// Done ends a visit that did not fail.
func (l *Listing) Done(now time.Time, wasRead, dryRun bool) {
	l.Visited, l.Due, l.Raise, l.Failures, l.Error = now, time.Time{}, time.Time{}, 0, ""
	l.Unwritable = false
	open := slices.DeleteFunc(slices.Clone(l.Figures), Figure.settled)
	if len(open) == 0 {
		l.Unsent, l.Priority = time.Time{}, 0
		return
	}
	l.Unsent, l.Priority = cmp.Or(l.Unsent, now), max(l.Priority, Changed)
	for _, f := range open {
		switch {
		case dryRun:
		case wasRead && !f.Risen.IsZero():
			l.Raise, l.Due = earlier(l.Raise, f.Risen), earlier(l.Due, now.Add(restTime))
		case wasRead && !f.Low.IsZero():
			l.Raise = earlier(l.Raise, f.Low)
		default:
			l.Due = now
		}
	}
}

// Again ends a visit that should be made again, from its read.
func (l *Listing) Again(now time.Time) { l.Visited, l.Due = now, now.Add(restTime/4) }

// Refused ends a visit that the platform refused for this listing.
func (l *Listing) Refused(now time.Time, cause string) {
	l.fail(now, cause, RefusalBackoff(l.Failures, maxRefusalWait))
	l.Unwritable = true
}

// PartlyRefused ends a visit in which some locations could not be read. A raise at another still
// waits only for orders.
func (l *Listing) PartlyRefused(now time.Time, cause string) {
	l.Refused(now, cause)
	for _, f := range l.Figures {
		if f.Known && !f.Low.IsZero() {
			l.Raise = earlier(l.Raise, f.Low)
		}
	}
}

// ReadFirst ends a visit whose zero was refused unread. The read may find a floor.
func (l *Listing) ReadFirst() { l.Priority = Changed }

// Unanswered ends a visit whose write may have landed, or may yet.
func (l *Listing) Unanswered(now time.Time, cause string, readable bool) {
	l.fail(now, cause, Backoff(l.Failures, maxFailureWait))
	l.Unwritable = false
	if readable {
		l.ReadBack(now)
	}
	for i := range l.Figures {
		f := &l.Figures[i]
		f.Falls.Missed = now
		f.Sent, f.Known = max(f.Sent, f.Wanted), f.Known && readable
	}
}

func (l *Listing) fail(now time.Time, cause string, wait time.Duration) {
	l.Visited, l.Due, l.Raise, l.Failures, l.Error = now, now.Add(wait), time.Time{}, l.Failures+1, cause
}

// Backoff doubles from half a second with each earlier failure.
func Backoff(failures int, limit time.Duration) time.Duration {
	return min(time.Second/2<<min(failures, 20), limit)
}

// RefusalBackoff starts at eight seconds, since asking again at once would get the same answer.
func RefusalBackoff(refusals int, limit time.Duration) time.Duration {
	return Backoff(refusals+4, limit)
}

// earlier takes the zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || b.Before(a) {
		return b
	}
	return a
}
