package stock

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
)

// maxFreezes is how many freezes one order may have at a time.
const maxFreezes = 50

// FreezeOwner is the party that alone lifts a freeze. Requests need not name one.
type FreezeOwner string

// ShortfallOwner owns the freezes that cover a shortfall.
const ShortfallOwner FreezeOwner = "shortfall"

// OwnedFreeze is one party's stop on an order.
type OwnedFreeze struct {
	Owner  FreezeOwner `json:"owner,omitzero"`
	Reason string      `json:"reason,omitzero"`
	Caller caller.ID   `json:"caller,omitzero"`
	Time   time.Time   `json:"time"`
}

// repeats reports whether two freezes are one. With no owner, only caller and reason tell them apart.
func (f OwnedFreeze) repeats(other OwnedFreeze) bool {
	if f.Owner != "" || other.Owner != "" {
		return f.Owner == other.Owner
	}
	return f.Caller == other.Caller && f.Reason == other.Reason
}

// Freeze sets or lifts one freeze on a reservation.
type Freeze struct {
	Order       OrderKey    `json:"order"`
	Frozen      bool        `json:"frozen"`
	Reason      string      `json:"reason,omitzero"`
	OnlyIfShort bool        `json:"only_if_short,omitzero"`
	Owner       FreezeOwner `json:"owner,omitzero"`
}

func (c Freeze) Target() Target          { return Target{Order: c.Order} }
func (Freeze) method() string            { return "FreezeReservation" }
func (c Freeze) needs(b *Book, n *Needs) { n.addAllocated(b.Reservations[c.Order]) }

func (c Freeze) apply(s *step) error {
	r, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	s.reason = c.Reason
	if c.Frozen {
		return c.set(s, r)
	}
	c.lift(s, r)
	return nil
}

func (c Freeze) set(s *step, r *Reservation) error {
	freeze := OwnedFreeze{Owner: c.Owner, Reason: c.Reason, Caller: s.caller, Time: s.Now}
	if c.OnlyIfShort && c.Owner == "" {
		freeze.Owner = ShortfallOwner
	}
	switch {
	case c.OnlyIfShort && (r.Frozen || !s.holdsAny(r, Row.uncovered)):
		return &NotShortError{Order: c.Order}
	case !r.State.open():
		return &EndedError{Order: c.Order, State: r.State}
	case slices.ContainsFunc(r.Freezes, freeze.repeats):
		return nil
	case len(r.Freezes) >= maxFreezes:
		return apierr.Invalid("owner", "order %s has %d freezes already, and can have no more: lift one first", c.Order, maxFreezes)
	}
	r = s.change(r, CauseFrozen)
	r.setFreezes(append(slices.Clip(r.Freezes), freeze))
	return nil
}

// lift takes off at most one freeze. Among those with no owner it cannot always tell which is meant,
// since one caller may freeze and another unfreeze, but two of them always take two calls.
func (c Freeze) lift(s *step, r *Reservation) {
	byPreference := []func(OwnedFreeze) bool{
		func(f OwnedFreeze) bool { return f.Reason == c.Reason && f.Caller == s.caller },
		func(f OwnedFreeze) bool { return f.Reason == c.Reason && c.Reason != "" },
		func(f OwnedFreeze) bool { return f.Caller == s.caller },
		func(OwnedFreeze) bool { return true },
	}
	for _, meant := range byPreference {
		i := slices.IndexFunc(r.Freezes, func(f OwnedFreeze) bool { return f.Owner == c.Owner && meant(f) })
		if i >= 0 {
			r = s.change(r, CauseUnfrozen)
			r.setFreezes(slices.Concat(r.Freezes[:i], r.Freezes[i+1:]))
			return
		}
	}
}

func (r *Reservation) setFreezes(freezes []OwnedFreeze) {
	r.Freezes = freezes
	r.Frozen = len(freezes) > 0
}

func (r *Reservation) frozenForShortfall() bool {
	return slices.ContainsFunc(r.Freezes, func(f OwnedFreeze) bool { return f.Owner == ShortfallOwner })
}

// keptFromExpiring reports whether a freeze holds up the deadline. A shortfall's does not: expiry
// frees the very units that are missing.
func (r *Reservation) keptFromExpiring() bool {
	return slices.ContainsFunc(r.Freezes, func(f OwnedFreeze) bool { return f.Owner != ShortfallOwner })
}
