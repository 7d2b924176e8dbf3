package stock

// Relocate takes an order out of a shortfall, to where its channel has the units.
type Relocate struct {
	Order OrderKey `json:"order"`
}

func (c Relocate) Target() Target { return Target{Order: c.Order} }
func (Relocate) method() string   { return "RelocateReservation" }

func (c Relocate) needs(b *Book, n *Needs) {
	if r := b.Reservations[c.Order]; r != nil {
		n.addAllocated(r)
		n.addCandidates(b, r, r.items(reserved))
	}
}

func (c Relocate) apply(s *step) error {
	r, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	if !s.holdsAny(r, Row.short) {
		return &NotShortError{Order: c.Order}
	}
	r = s.change(r, CauseRelocated)
	held := r.items(reserved)
	for i := range r.Allocations {
		if a := &r.Allocations[i]; a.Reserved > 0 {
			s.vacate(r, a, a.Reserved)
		}
	}
	return s.place(r, held)
}
