package stock

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// holdsAny reports whether the order holds units of a row that is short in some sense.
func (s *step) holdsAny(r *Reservation, short func(Row) bool) bool {
	return slices.ContainsFunc(r.Allocations, func(a Allocation) bool { return a.Reserved > 0 && short(s.Row(a.RowKey)) })
}

func (r Row) short() bool { return r.missing() > 0 }

// uncovered reports whether orders that may still ship are promised units that are not there.
func (r Row) uncovered() bool { return r.missing() > r.Frozen }

// countFrozen keeps the rows' frozen units in step with a reservation's change.
func (s *step) countFrozen(before, after *Reservation) {
	if !after.Frozen && (before == nil || !before.Frozen) {
		return
	}
	change := map[RowKey]int64{}
	for sign, r := range map[int64]*Reservation{-1: before, 1: after} {
		if r != nil && r.Frozen {
			for _, a := range r.Allocations {
				change[a.RowKey] += sign * a.Reserved
			}
		}
	}
	for _, a := range after.Allocations { // which never loses one
		if change[a.RowKey] != 0 {
			s.edit(a.RowKey).Frozen += change[a.RowKey]
		}
	}
}

// Relocate takes an order out of a shortfall, to where its channel has the units.
type Relocate struct {
	Order OrderKey `json:"order"`
}

func (c Relocate) Target() Target { return Target{Order: c.Order} }
func (Relocate) method() string   { return "RelocateReservation" }

func (c Relocate) needs(b *Book, n *Needs) {
	if r := b.Reservations[c.Order]; r != nil {
		n.addAllocated(r)
		n.addCandidates(b, r, r.held())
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
	held := r.held()
	for i := range r.Allocations {
		if a := &r.Allocations[i]; a.Reserved > 0 {
			released := a.Released
			s.free(r, a, a.Reserved)
			a.Released = released // the order has given nothing up
		}
	}
	return s.place(r, held)
}

// held is the order's open units by SKU.
func (r *Reservation) held() []sku.Item {
	totals := sku.Totals{}
	for _, p := range r.everything(reserved) {
		totals[p.SKU] += p.quantity
	}
	return totals.Items()
}
