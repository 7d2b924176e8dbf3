package stock

// Expire ends a hold whose deadline has passed. The sweep that proposes it took no lock, so the
// deadline is checked again here.
type Expire struct {
	Order OrderKey
}

func (c Expire) Target() Target { return Target{Order: c.Order} }

func (c Expire) needs(b *Book, n *Needs) { n.addAllocated(b.Reservations[c.Order]) }

func (c Expire) apply(s *step) error {
	r, err := s.existing(c.Order)
	if err != nil || r.State != StateHeld || r.keptFromExpiring() || r.ExpireTime.IsZero() || r.ExpireTime.After(s.Now) {
		return err
	}
	r = s.change(r, CauseExpired)
	r.State = StateExpired
	r.setFreezes(nil)
	for i := range r.Allocations {
		if a := &r.Allocations[i]; a.Reserved > 0 {
			a.Lapsed = a.Reserved
			s.free(r, a, a.Reserved)
		}
	}
	return nil
}
