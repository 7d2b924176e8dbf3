package listing

import (
	"slices"
	"time"
)

const (
	// OrderMemory is how long an order is kept to explain falls with.
	OrderMemory = 72 * time.Hour
	// orderSlack allows for a figure that trails its order, and for the platform's clock.
	orderSlack = time.Minute
	// maxOwnFalls bounds what is stored for a listing that sells all day. The oldest are forgotten.
	maxOwnFalls = 100
	// lateRecheck is how often a listing is worked out again while it has sold units that no order explains.
	lateRecheck = 10 * time.Minute
)

// OwnFalls is for a platform that may show an order hours after it has lowered the figure. It has the falls that
// the platform made by itself, which are sales whether or not their orders are in. Its JSON form is stored.
type OwnFalls struct {
	// Submitted is the figure as it was last set, by anyone. It is nil if the platform does not say.
	Submitted *int64 `json:"submitted,omitzero"`
	// Falls are oldest first.
	Falls []Fall `json:"falls,omitzero"`
}

// Ordered is what one order has of a listing.
type Ordered struct {
	// Placed is by the platform's clock, and Seen is when the units were first heard of.
	Placed, Seen time.Time
	Units        int64
}

// NoteSubmitted comes before Observe. A figure that has moved while nobody has set it has sold, or had an order cancelled.
func (f *Figure) NoteSubmitted(shown int64, submitted *int64, now time.Time) {
	before := f.Own.Submitted
	f.Own.Submitted = submitted
	if !f.Known || before == nil || submitted == nil || *before != *submitted {
		return
	}
	// More than was submitted is an older figure, whose replacement is no sale. Nor is a raise that is not live yet.
	was, is := min(f.Shown, *submitted), min(shown, *submitted)
	if from := f.Falls.RaisedFrom; from != nil && is <= *from {
		was = *from
	}
	if is < was {
		f.Own.add(Fall{From: f.Falls.Read, Until: now, Units: was - is})
	} else {
		f.Own.takeBack(is - was)
	}
}

func (own *OwnFalls) add(fall Fall) {
	own.Falls = append(slices.Clone(own.Falls), fall)
	own.Falls = own.Falls[max(0, len(own.Falls)-maxOwnFalls):]
}

// takeBack undoes the latest falls.
func (own *OwnFalls) takeBack(units int64) {
	falls := slices.Clone(own.Falls)
	for i, fall := range slices.Backward(falls) {
		undone := min(units, fall.Units)
		falls[i].Units -= undone
		units -= undone
	}
	own.Falls = slices.DeleteFunc(falls, func(fall Fall) bool { return fall.Units == 0 })
}

// HasOwnFalls reports whether SoldWithoutOrder needs the listing's orders.
func (l *Listing) HasOwnFalls() bool {
	return slices.ContainsFunc(l.Figures, func(f Figure) bool { return len(f.Own.Falls) > 0 })
}

// SoldWithoutOrder counts the units whose orders should be in by now, and are not. It forgets the falls that are
// older than the platform's lateness, and has the listing looked at again while any are left. orders are oldest first.
func (l *Listing) SoldWithoutOrder(orders []Ordered, ordersIn, now time.Time, lateness time.Duration) (units int64) {
	orders = slices.Clone(orders)
	for i := range l.Figures {
		own := &l.Figures[i].Own
		own.Falls = slices.DeleteFunc(slices.Clone(own.Falls), func(fall Fall) bool {
			return now.Sub(fall.Until) > lateness || now.Sub(fall.From) > OrderMemory-orderSlack
		})
		for _, fall := range own.Falls {
			if !fall.Until.After(ordersIn) {
				units += fall.unexplainedBy(orders)
			}
		}
	}
	if units > 0 {
		l.Verify = earlier(l.Verify, now.Add(lateRecheck))
	}
	return units
}

// unexplainedBy uses up the orders that can have caused the fall, and returns what is left of it.
func (fall Fall) unexplainedBy(orders []Ordered) int64 {
	left := fall.Units
	for i, o := range orders {
		if o.Placed.After(fall.Until.Add(orderSlack)) || o.Seen.Before(fall.From.Add(-orderSlack)) {
			continue
		}
		explained := min(left, o.Units)
		orders[i].Units -= explained
		left -= explained
	}
	return left
}
