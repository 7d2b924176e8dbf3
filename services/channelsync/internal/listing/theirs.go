package listing

import "time"

// FoundTheirs ends a visit that found the platform to fulfil the listing. It has no figures then.
// Its next mark gives it new ones, which are read before they are written, so a move back is noticed.
func (l *Listing) FoundTheirs(now time.Time) {
	l.Want(nil, now)
	l.Visited, l.Slots, l.Unwritable = now, nil, true
}

// IsTheirs reports whether SKU mapping says that the platform fulfils it, or its last visit found so.
func (l *Listing) IsTheirs() bool {
	return l.PlatformFulfilled || l.Unwritable && len(l.Figures) == 0
}

// FoundTheirs notes that the platform fulfils the slot's listing, which then sells none of our stock.
func (s *Slot) FoundTheirs() {
	*s = Slot{IDs: s.IDs, Location: s.Location, Care: Left, Cause: s.Cause, Since: s.Since, Known: true}
}
