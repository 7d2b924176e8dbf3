package listing

import "time"

// FoundTheirs ends a visit that found the platform to fulfil the listing. It has no figures then.
// Its next mark gives it new ones, which are read before they are written, so a move back is noticed.
func (l *Listing) FoundTheirs(now time.Time) {
	l.Want(nil, now)
	l.Visited = now
}
