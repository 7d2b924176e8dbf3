package listing

import (
	"cmp"
	"slices"
	"time"
)

// Scope is what a connection's settings say about its listings' slots.
type Scope struct {
	Addressing Addressing
	Locations  []LocationID
	// Live means that figures are written, and Readable that the platform can be asked for them.
	Live, Readable bool
	// KeepUnmanaged leaves the figure of a slot that is no longer managed as it is.
	KeepUnmanaged bool
}

// Track brings the slots in line with the figures, after Want. A slot that has lost its figure is
// zeroed, unless only a dry run ever had it: until then the figure was the seller's own.
func (l *Listing) Track(scope Scope, now time.Time) {
	former := l.Slots
	l.Slots, l.Addresses = nil, nil
	for _, ids := range l.AllIDs() {
		if address := scope.Addressing.Address(ids); address != "" {
			l.Addresses = append(l.Addresses, address)
		}
	}
	if l.PlatformFulfilled {
		return
	}
	current := l.currentSlots(scope)
	for _, s := range current {
		i := slices.IndexFunc(former, func(was Slot) bool { return scope.sameItem(was, s) && was.Location.same(s.Location) })
		if i >= 0 {
			former[i].IDs, former[i].Location = s.IDs, s.Location
			s = former[i]
			former = slices.Delete(former, i, i+1)
		}
		switch {
		case len(l.Figures) > 0:
			l.Slots = append(l.Slots, s.managed(scope))
		case !l.Deleted && !l.Gone:
			l.Slots = append(l.Slots, s.released(NoMapping, scope, now))
		case i >= 0:
			l.Slots = append(l.Slots, s.released(Deletion, scope, now))
		}
	}
	for _, s := range former {
		replaced := len(l.Figures) > 0 && slices.ContainsFunc(current, func(next Slot) bool {
			return scope.sameItem(s, next) && s.Location.overlaps(next.Location)
		})
		neverOurs := (s.Care == Tried && !scope.Live) || (s.Care == Left && s.Cause == NoMapping)
		switch {
		case replaced, neverOurs, scope.Addressing.lacks(s.IDs):
		case slices.ContainsFunc(scope.Locations, s.Location.overlaps):
			l.Slots = append(l.Slots, s.released(FormerIDs, scope, now))
		default:
			l.Slots = append(l.Slots, s.released(FormerLocation, scope, now))
		}
	}
	l.FollowSlots()
}

func (l *Listing) currentSlots(scope Scope) (slots []Slot) {
	for _, ids := range l.AllIDs() {
		for _, location := range scope.Locations {
			slots = append(slots, Slot{IDs: ids, Location: location})
		}
	}
	return slots
}

func (scope Scope) sameItem(a, b Slot) bool {
	return scope.Addressing.Address(a.IDs) == scope.Addressing.Address(b.IDs)
}

func (s Slot) managed(scope Scope) Slot {
	care := Tried
	if scope.Live || s.Care == Managed || s.Care == Zeroing {
		care = Managed
	}
	return Slot{IDs: s.IDs, Location: s.Location, Care: care}
}

func (s Slot) released(cause Cause, scope Scope, now time.Time) Slot {
	if !s.Unmanaged() {
		wasManaged := s.Care == Managed || (s.Care == Tried && scope.Live)
		s.Care, s.Since, s.Due = Left, now, now
		if wasManaged {
			s.Care = Zeroing
		}
	}
	s.Cause = cause
	if scope.KeepUnmanaged {
		s.Care = Left
	}
	switch {
	case s.Care == Zeroing && scope.Live:
		s.Due = cmp.Or(s.Due, now)
	case !scope.Readable:
		s.Due = time.Time{}
	}
	return s
}

// Yield gives up the slots at the addresses that another listing has taken over, as after a SKU was
// renamed on the platform. A location that the connection no longer lists is nobody's.
func (l *Listing) Yield(addressing Addressing, addresses []string, platformFulfilled bool) {
	l.yield(func(s Slot) bool {
		return slices.Contains(addresses, addressing.Address(s.IDs)) && (s.Cause != FormerLocation || platformFulfilled)
	})
}

// YieldAll gives up every slot that is not managed here.
func (l *Listing) YieldAll() { l.yield(func(Slot) bool { return true }) }

// yield keeps an eye on an unmapped listing, whose orders still wait for a mapping.
func (l *Listing) yield(taken func(Slot) bool) {
	var kept []Slot
	for _, s := range l.Slots {
		switch {
		case !s.Unmanaged() || !taken(s):
			kept = append(kept, s)
		case s.Cause == NoMapping:
			s.Care = Left
			kept = append(kept, s)
		}
	}
	l.Slots = kept
}

// RecheckSlots has the slots that are not managed read again.
func (l *Listing) RecheckSlots(now time.Time) {
	for i, s := range l.Slots {
		if s.Unmanaged() {
			l.Slots[i].Due = now
		}
	}
	l.FollowSlots()
}

// FollowSlots forgets the slots that are over, and adds the work that the others need to the
// listing's own. It comes after whatever sets the listing's schedule anew.
func (l *Listing) FollowSlots() {
	l.Slots = slices.DeleteFunc(l.Slots, Slot.over)
	if len(l.Slots) == 0 {
		l.Slots = nil
	}
	for _, s := range l.Slots {
		if s.NeedsWrite() {
			l.Unsent, l.Error = earlier(l.Unsent, s.Since), cmp.Or(l.Error, s.Error)
		}
		if len(l.Figures) == 0 {
			l.Failures = max(l.Failures, s.Failures)
		}
		switch {
		case s.Due.IsZero():
		case s.Care == Zeroing:
			l.visitBy(s.Due, BulkZero)
		default:
			l.visitBy(s.Due, Watch)
		}
	}
}

func (l *Listing) visitBy(due time.Time, priority Priority) {
	l.Due, l.Priority = earlier(l.Due, due), min(cmp.Or(l.Priority, priority), priority)
}

// over is false for a deleted listing that the platform still has, which may be put on sale again.
func (s Slot) over() bool {
	switch {
	case s.Care != Left || s.Cause == NoMapping:
		return false
	case s.Cause == Deletion:
		return s.unreadable()
	default:
		return !s.maySell()
	}
}

// SellsUnmanaged reports whether the platform may be selling from a figure that nothing keeps right.
func (l *Listing) SellsUnmanaged() bool { return slices.ContainsFunc(l.Slots, Slot.maySell) }
