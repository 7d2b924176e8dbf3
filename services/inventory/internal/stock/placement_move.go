package stock

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// follow brings an order to its placements. It only moves units: none is added, freed or shipped.
func (c Relocate) follow(s *step, before *Reservation) error {
	err := s.checkPlacements(before, c.Placements)
	if err != nil {
		return err
	}
	s.fact = true
	r := s.change(before, CauseRelocated)
	err = s.rebookParcels(r, c.Placements)
	if err != nil {
		return err
	}
	err = s.moveHolds(r, c.Placements)
	if err != nil {
		return err
	}
	if slices.EqualFunc(before.Allocations, r.Allocations, Allocation.equal) {
		s.reservation = nil
		return nil
	}
	r.repin()
	return nil
}

// rebookParcels moves only what was assumed, and leaves it assumed: a warehouse knows better than a
// marketplace what has left it, whichever of them reports first.
func (s *step) rebookParcels(r *Reservation, placements []Placement) error {
	m, err := s.misfit(r, placements, func(p Placement) []PartialLine { return p.Shipped }, shipped)
	if err != nil {
		return err
	}
	parcel := &parcel{step: s, r: r, index: r.index(), hasLeft: true}
	for i, p := range placements {
		for _, item := range m.lacking[i] {
			movable := func(a *Allocation) int64 { return min(m.spareOf(a), assumed(a)) }
			if sum(parcel.index.matching(RowKey{SKU: item.SKU}), movable) == 0 {
				continue
			}
			to := parcel.index.at(RowKey{s.likeliestIn(p, r, item), item.SKU})
			m.take(parcel.index.matching(RowKey{SKU: item.SKU}), item, assumed, func(from *Allocation, share int64) {
				for _, wrong := range from.retract(share) {
					wrong.Unbooked = parcel.rebook(wrong, from, to)
					to.assume(wrong)
				}
			})
		}
	}
	return nil
}

// likeliestIn is which of a placement's warehouses an item left: one that holds it for the order, or
// else the best that has it.
func (s *step) likeliestIn(p Placement, r *Reservation, item sku.Item) WarehouseID {
	for _, a := range r.index().matching(RowKey{SKU: item.SKU}) {
		if p.has(a) && a.Reserved > 0 {
			return a.Warehouse
		}
	}
	demand := []sku.Item{item}
	_, best, _ := s.choose(r, s.sourcesIn(p, r, demand), demand, s.room) // it has left, even if none has enough
	return best
}

func (s *step) moveHolds(r *Reservation, placements []Placement) error {
	m, err := s.misfit(r, placements, func(p Placement) []PartialLine { return p.Lines }, shipped, reserved)
	if err != nil {
		return err
	}
	// All are given up before any is taken, so that two parts can swap warehouses.
	index, moving := r.index(), make([][]sku.Item, len(placements))
	for i := range placements {
		for _, item := range m.lacking[i] {
			freed := m.take(index.matching(RowKey{SKU: item.SKU}), item, reserved, func(a *Allocation, share int64) { s.vacate(r, a, share) })
			moving[i] = appendSome(moving[i], item.SKU, freed)
		}
	}
	for i, p := range placements {
		err = s.holdIn(p, r, moving[i])
		if err != nil {
			return err
		}
	}
	return nil
}

// repin has a pin follow the order's open units, and drops it if they are in several warehouses.
func (r *Reservation) repin() {
	held := r.everything(reserved)
	if r.Pinned == "" || len(held) == 0 {
		return
	}
	r.FirstPin, r.Pinned = cmp.Or(r.FirstPin, r.Pinned), held[0].Warehouse
	if slices.ContainsFunc(held, func(p portion) bool { return p.Warehouse != r.Pinned }) {
		r.Pinned = ""
	}
}
