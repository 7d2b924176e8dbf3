package stock

import (
	"cmp"
	"time"
)

// UndoShipment gives an order back units that were reported as shipped, and never left.
type UndoShipment struct {
	Order OrderKey      `json:"order"`
	Lines []PartialLine `json:"lines"`
	// ShippedAt is when they were said to have left.
	ShippedAt time.Time `json:"shipped_at,omitzero"`
	Reason    string    `json:"reason,omitzero"`
}

func (c UndoShipment) Target() Target { return Target{Order: c.Order} }
func (UndoShipment) method() string   { return "UndoShipment" }

func (c UndoShipment) needs(b *Book, n *Needs) {
	r := b.Reservations[c.Order]
	n.addAllocated(r)
	if r != nil {
		n.addLotsOf(r, nil)
	}
}

func (c UndoShipment) apply(s *step) error {
	before, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	at, atErr := s.past(c.ShippedAt, "shipped_at")
	undoable := before.undoable()
	portions, linesErr := s.portions(before, before.kitReader(undoable).read(c.Lines), "lines")
	err = cmp.Or(atErr, linesErr)
	if err != nil {
		return err
	}

	s.reason, s.fact = c.Reason, true // a shortfall that the deduction hid comes back
	r := s.change(before, CauseShipmentUndone)
	p := &parcel{step: s, r: r, index: r.index(), at: at}
	for _, wanted := range portions {
		spread(p.index.matching(wanted.RowKey), wanted.quantity, undoable, p.unship)
	}
	if r.total(shipped) == before.total(shipped) {
		s.reservation = nil
		return nil
	}
	if r.State != StateShipped && !r.State.open() {
		return nil
	}
	r.State = StateConfirmed
	demand, _ := r.Lines.Demand() // they were checked when they were stored
	_, err = s.trimTo(r, r.keepingPacked(demand))
	r.closeIfDone()
	return err
}

// undoable leaves out what has come back, and the parcels that a warehouse or a carrier is known to have had.
func (r *Reservation) undoable() measure {
	tracked := newShipmentList(r.Shipments)
	return func(a *Allocation) int64 {
		if !tracked.complete {
			return 0
		}
		return max(0, min(assumed(a), a.Shipped-a.Returned, a.Shipped-tracked.units[a.RowKey]))
	}
}

// unship puts units back on the shelf. An order that has not ended holds them again.
func (p *parcel) unship(a *Allocation, quantity int64) {
	for _, each := range a.retract(quantity) {
		each.At = cmp.Or(p.at, each.At)
		p.undoDeduction(each, a, CauseShipmentUndone)
	}
	if p.r.State == StateShipped || p.r.State.open() {
		p.hold(p.r, a, quantity)
	} else {
		a.Released += quantity
	}
}
