package stock

// Freeze sets or lifts the freeze on a reservation.
type Freeze struct {
	Order       OrderKey `json:"order"`
	Frozen      bool     `json:"frozen"`
	Reason      string   `json:"reason,omitzero"`
	OnlyIfShort bool     `json:"only_if_short,omitzero"`
}

func (c Freeze) Target() Target          { return Target{Order: c.Order} }
func (Freeze) method() string            { return "FreezeReservation" }
func (c Freeze) needs(b *Book, n *Needs) { n.addAllocated(b.Reservations[c.Order]) }

func (c Freeze) apply(s *step) error {
	r, err := s.existing(c.Order)
	if err == nil && c.OnlyIfShort && (r.Frozen || !s.holdsAny(r, Row.uncovered)) {
		return &NotShortError{Order: c.Order}
	}
	if err != nil || r.Frozen == c.Frozen {
		return err
	}
	if !r.State.open() {
		return &EndedError{Order: c.Order, State: r.State}
	}
	cause := CauseUnfrozen
	if c.Frozen {
		cause = CauseFrozen
	}
	s.reason = c.Reason
	s.change(r, cause).Frozen = c.Frozen
	return nil
}
