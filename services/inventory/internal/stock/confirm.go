package stock

import "time"

// Confirm takes the deadline off a hold.
type Confirm struct {
	Order           OrderKey
	AcceptShortfall bool
}

func (c Confirm) Target() Target { return Target{Order: c.Order} }

func (c Confirm) needs(b *Book, n *Needs) {
	if r := b.Reservations[c.Order]; r != nil && r.State == StateExpired {
		n.addCandidates(b, r, r.items(lapsed))
	}
}

func (c Confirm) apply(s *step) error {
	r, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	switch r.State {
	case StateConfirmed, StateShipped:
		s.outcome.Replayed = true
	case StateReleased:
		return &EndedError{Order: c.Order, State: r.State}
	case StateHeld: // even past its deadline: until it is swept it still has its units
		r = s.change(r, CauseConfirmed)
		r.State, r.ExpireTime = StateConfirmed, time.Time{}
	case StateExpired:
		return c.revive(s, r)
	}
	return nil
}

// revive decides a late payment once and for all. A refusal that could turn into a success after
// a restock would ship an order that has been refunded.
func (c Confirm) revive(s *step, expired *Reservation) error {
	s.fact = c.AcceptShortfall
	r := s.change(expired, CauseConfirmed)
	r.State, r.ExpireTime = StateConfirmed, time.Time{}
	wanted := expired.items(lapsed)
	revived := s.place(r, wanted) == nil
	if !revived {
		// The stock may be there, where this caller cannot take it. That must not end the order.
		for _, id := range s.sources(r, s.Channels[r.Channel], wanted) {
			if err := s.checkSource(r.Channel, id); err != nil {
				return err
			}
		}
	}
	for i := range r.Allocations {
		a := &r.Allocations[i]
		if revived {
			a.Released -= a.Lapsed
		}
		a.Lapsed = 0
	}
	if !revived {
		r.State, s.cause, s.refusal = StateReleased, CauseConfirmedTooLate, &EndedError{Order: c.Order, State: StateReleased}
	}
	return nil
}
