package listing

import "time"

// maxRiseWait is the longest that a figure stays too high for orders that do not come in.
const maxRiseWait = 15 * time.Second

// NoteRise comes before Observe, on a platform that restocks returns by itself. A figure that has risen
// there is not written back until the orders are in that may explain it.
func (f *Figure) NoteRise(shown int64, now time.Time) {
	if f.settled() && shown > f.Shown {
		f.Risen = now
	}
}

// awaitsRestock reports whether that wait goes on.
func (f Figure) awaitsRestock(now, ordersIn time.Time) bool {
	return f.Shown > f.Wanted && f.Risen.After(ordersIn) && now.Sub(f.Risen) < maxRiseWait
}
