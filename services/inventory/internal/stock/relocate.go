package stock

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Relocate moves an order to a warehouse, to its placements or, with neither, out of a shortfall to
// where its channel has the units.
type Relocate struct {
	Order      OrderKey    `json:"order"`
	To         WarehouseID `json:"to,omitzero"`
	Placements []Placement `json:"placements,omitzero"`
}

func (c Relocate) Target() Target { return Target{Order: c.Order} }
func (Relocate) method() string   { return "RelocateReservation" }

func (c Relocate) needs(b *Book, n *Needs) {
	r := b.Reservations[c.Order]
	if r == nil {
		return
	}
	n.addAllocated(r)
	if len(c.Placements) > 0 {
		n.addPlacements(b, r, c.Placements)
		n.addLotsOf(r, nil)
		return
	}
	wanted := *r
	wanted.Pinned = cmp.Or(c.To, r.Pinned)
	n.addCandidates(b, &wanted, r.items(reserved))
}

func (c Relocate) apply(s *step) error {
	r, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	if c.To != "" {
		return c.move(s, r)
	}
	if len(c.Placements) > 0 {
		return c.follow(s, r)
	}
	if !s.holdsAny(r, Row.short) {
		return &NotShortError{Order: c.Order}
	}
	r = s.change(r, CauseRelocated)
	held, heldIn := r.items(reserved), s.heldByCountry(r)
	for i := range r.Allocations {
		if a := &r.Allocations[i]; a.Reserved > 0 {
			s.vacate(r, a, a.Reserved)
		}
	}
	if s.Channels[r.Channel].AllowCrossBorderRelocation {
		return s.place(r, held)
	}
	for _, country := range slices.Sorted(maps.Keys(heldIn)) {
		if err := s.placeIn(country, r, heldIn[country].Items()); err != nil {
			return err
		}
	}
	return nil
}

// move takes all that the order holds elsewhere to the warehouse. Whoever names one has weighed the
// channel's lists and the border, so neither stands in the way.
func (c Relocate) move(s *step, r *Reservation) error {
	err := cmp.Or(s.checkSellable(c.To, "warehouse_id"), s.checkSource(r.Channel, c.To))
	if err != nil {
		return err
	}
	if !r.State.open() {
		return &EndedError{Order: c.Order, State: r.State}
	}
	heldElsewhere := func(a *Allocation) int64 {
		if a.Warehouse == c.To {
			return 0
		}
		return a.Reserved
	}
	moving := r.items(heldElsewhere)
	if len(moving) == 0 {
		return nil
	}
	before := r
	r = s.change(r, CauseRelocated)
	if r.Pinned != "" {
		r.FirstPin = cmp.Or(r.FirstPin, r.Pinned)
		r.Pinned = c.To
	}
	for i := range r.Allocations {
		a := &r.Allocations[i]
		if heldElsewhere(a) > 0 {
			s.vacate(r, a, a.Reserved)
		}
	}
	err = s.placeAmong(r, []WarehouseID{c.To}, moving)
	if err != nil {
		return err
	}
	return checkStillIn(before, r)
}

// checkStillIn refuses a move that would make a pre-order wait again for units that it had.
func checkStillIn(before, after *Reservation) error {
	waited := before.unitsBy(waiting)
	for _, waits := range after.items(waiting) {
		if waits.Quantity > waited[waits.SKU] {
			return &InsufficientError{
				SKU: waits.SKU, Requested: after.unitsBy(reserved)[waits.SKU], Available: after.unitsBy(onShelf)[waits.SKU],
				Hint: "the pre-order would have to wait there for units that it has now",
			}
		}
	}
	return nil
}

func (n Network) heldByCountry(r *Reservation) map[string]sku.Totals {
	held := map[string]sku.Totals{}
	for _, p := range r.everything(reserved) {
		country := n.Warehouses[p.Warehouse].Country
		if held[country] == nil {
			held[country] = sku.Totals{}
		}
		held[country][p.SKU] += p.quantity
	}
	return held
}

// placeIn is place within one country.
func (s *step) placeIn(country string, r *Reservation, demand []sku.Item) error {
	sources, err := s.sourcesInScope(r, s.Channels[r.Channel], demand)
	if err != nil {
		return err
	}
	sources = slices.DeleteFunc(sources, func(id WarehouseID) bool { return s.Warehouses[id].Country != country })
	if len(sources) == 0 {
		return &InsufficientError{SKU: demand[0].SKU, Requested: demand[0].Quantity, Hint: "the order has no warehouse to move to in " + country}
	}
	return s.placeAmong(r, sources, demand)
}
