package listing

import (
	"slices"
	"time"
)

// DoubtWithdrawn is for after Want. If a change is taken back before its visit is on record, all
// seems to be in order. But a replica that has died since may have written it, or its write may yet land.
func (l *Listing) DoubtWithdrawn(now time.Time, readable bool) {
	isOpen := func(f Figure) bool { return !f.settled() }
	if l.Unsent.IsZero() || slices.ContainsFunc(l.Figures, isOpen) {
		return
	}
	if readable {
		l.ReadBack(now)
		return
	}
	for i := range l.Figures {
		l.Figures[i].Known = false
	}
}
