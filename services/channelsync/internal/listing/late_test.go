package listing

import (
	"testing"
	"time"
)

// Each case begins with a figure that was set to 9, and that is then read once a minute.
func TestAFallThatNoOrderExplainsIsASaleForADay(t *testing.T) {
	start := time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)
	at := func(minute int) time.Time { return start.Add(time.Duration(minute) * time.Minute) }
	type read struct{ shown, submitted, thenWritten int64 }
	sold3 := []read{{shown: 6, submitted: 9}}
	for name, c := range map[string]struct {
		reads    []read
		orders   []Ordered
		ordersIn int
		want     int64
	}{
		"no order shows":                {reads: sold3, ordersIn: 5, want: 3},
		"its order is not due yet":      {reads: sold3},
		"its order shows":               {reads: sold3, orders: []Ordered{{at(1), at(4), 3}}, ordersIn: 5},
		"its order shows hours late":    {reads: sold3, orders: []Ordered{{at(1), at(300), 3}}, ordersIn: 301},
		"one of two orders shows":       {reads: sold3, orders: []Ordered{{at(1), at(4), 1}}, ordersIn: 5, want: 2},
		"an order was in before it":     {reads: sold3, orders: []Ordered{{at(-9), at(-5), 3}}, ordersIn: 5, want: 3},
		"an order was placed after it":  {reads: sold3, orders: []Ordered{{at(9), at(12), 3}}, ordersIn: 15, want: 3},
		"one order and two falls":       {reads: []read{{6, 9, 0}, {3, 9, 0}}, orders: []Ordered{{at(1), at(4), 3}}, ordersIn: 5, want: 3},
		"a day has passed":              {reads: sold3, ordersIn: 24*60 + 2},
		"the seller has lowered it":     {reads: []read{{6, 6, 0}}, ordersIn: 5},
		"and then it sells":             {reads: []read{{6, 6, 0}, {5, 6, 0}}, ordersIn: 5, want: 1},
		"the order is cancelled":        {reads: []read{{6, 9, 0}, {9, 9, 0}}, ordersIn: 5},
		"it is written meanwhile":       {reads: []read{{6, 9, 4}, {4, 4, 0}}, ordersIn: 5, want: 3},
		"a raise is not live yet":       {reads: []read{{9, 9, 20}, {9, 20, 0}}, ordersIn: 5},
		"a raise is live, and sells":    {reads: []read{{9, 9, 20}, {18, 20, 0}}, ordersIn: 5, want: 2},
		"a lower figure goes live late": {reads: []read{{9, 9, 4}, {9, 4, 0}, {4, 4, 0}}, ordersIn: 5},
	} {
		l := &Listing{Figures: make([]Figure, 1)}
		f := &l.Figures[0]
		for minute, r := range append([]read{{shown: 9, submitted: 9}}, c.reads...) {
			f.NoteSubmitted(r.shown, &r.submitted, at(minute))
			f.Observe(r.shown, at(minute))
			if r.thenWritten > 0 {
				f.Wrote(r.thenWritten)
			}
		}
		got := l.SoldWithoutOrder(c.orders, at(c.ordersIn), at(c.ordersIn+2), 24*time.Hour)
		if got != c.want || l.Verify.IsZero() != (c.want == 0) {
			t.Errorf("%s: got %d, want %d; it is looked at again at %s", name, got, c.want, l.Verify)
		}
	}
}
