package stock

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Placement is a part of an order that its marketplace has at one location, and the warehouses that
// stand behind that location.
type Placement struct {
	Warehouses []WarehouseID `json:"warehouses"`
	// Lines include Shipped.
	Lines   []PartialLine `json:"lines,omitzero"`
	Shipped []PartialLine `json:"shipped,omitzero"`
}

func (p Placement) has(a *Allocation) bool { return slices.Contains(p.Warehouses, a.Warehouse) }

// addPlacements asks for every row that the placements could choose.
func (n *Needs) addPlacements(b *Book, r *Reservation, placements []Placement) {
	demand, _ := r.Lines.Demand() // apply reports the error
	for _, a := range r.Allocations {
		demand = append(demand, sku.Item{SKU: a.SKU})
	}
	n.addCandidates(b, r.unplaced(), demand)
	demand = r.Lines.inEitherForm(demand)
	for _, p := range placements {
		for _, warehouse := range p.Warehouses {
			for _, item := range demand {
				n.Rows = append(n.Rows, RowKey{warehouse, item.SKU})
			}
		}
	}
}

// unplaced is the order as if it were in no warehouse yet.
func (r *Reservation) unplaced() *Reservation {
	return &Reservation{OrderKey: r.OrderKey, ShipToCountry: r.ShipToCountry, Lines: r.Lines}
}

func (s *step) checkPlacements(r *Reservation, placements []Placement) error {
	for _, p := range placements {
		for _, id := range p.Warehouses {
			err := cmp.Or(s.checkSellable(id, "placements"), s.checkSource(r.Channel, id))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// sourcesIn returns a placement's warehouses as the channel would choose among them. If it would
// choose none, the marketplace has the last word.
func (s *step) sourcesIn(p Placement, r *Reservation, demand []sku.Item) []WarehouseID {
	sources := s.sources(r.unplaced(), s.Channels[r.Channel], demand)
	sources = slices.DeleteFunc(sources, func(id WarehouseID) bool { return !slices.Contains(p.Warehouses, id) })
	if len(sources) == 0 {
		return slices.Clone(p.Warehouses)
	}
	return sources
}

// placeAsTold holds a new order's demand where its placements say, and the rest as for any order.
func (s *step) placeAsTold(r *Reservation, demand []sku.Item, placements []Placement) error {
	if len(placements) == 0 {
		return s.place(r, demand)
	}
	err := s.checkPlacements(r, placements)
	if err != nil {
		return err
	}
	rest := sku.Totals{}
	rest.Add(demand, 1)
	for _, p := range placements {
		portions, err := s.portions(r, p.Lines, "placements")
		if err != nil {
			return err
		}
		var part []sku.Item
		for _, wanted := range portions {
			share := min(wanted.quantity, rest[wanted.SKU])
			rest[wanted.SKU] -= share
			part = appendSome(part, wanted.SKU, share)
		}
		err = s.holdIn(p, r, part)
		if err != nil {
			return err
		}
	}
	unplaced := slices.DeleteFunc(rest.Items(), func(item sku.Item) bool { return item.Quantity == 0 })
	return s.holdIn(Placement{Warehouses: s.Channels[r.Channel].Warehouses}, r, unplaced)
}

func appendSome(items []sku.Item, master sku.Master, quantity int64) []sku.Item {
	if quantity == 0 {
		return items
	}
	return append(items, sku.Item{SKU: master, Quantity: quantity})
}

func (s *step) holdIn(p Placement, r *Reservation, demand []sku.Item) error {
	if len(demand) == 0 {
		return nil
	}
	return s.placeAmong(r, s.sourcesIn(p, r, demand), demand)
}

// misfit is how an order differs from its placements.
type misfit struct {
	// lacking is what each placement should have and does not.
	lacking [][]sku.Item
	// spare is the units of each allocation that no placement has a claim to.
	spare map[RowKey]int64
}

// misfit holds some lines of each placement against the sum of some figures of the order.
func (s *step) misfit(r *Reservation, placements []Placement, linesOf func(Placement) []PartialLine, figures ...measure) (misfit, error) {
	m := misfit{lacking: make([][]sku.Item, len(placements)), spare: map[RowKey]int64{}}
	for _, of := range figures {
		for _, has := range r.everything(of) {
			m.spare[has.RowKey] += has.quantity
		}
	}
	index, reader := r.index(), r.kitReader(figures...)
	for i, p := range placements {
		portions, err := s.portions(r, reader.read(p.inItsWarehouse(r, linesOf(p))), "placements")
		if err != nil {
			return m, err
		}
		for _, wanted := range portions {
			own := slices.DeleteFunc(index.matching(RowKey{SKU: wanted.SKU}), func(a *Allocation) bool { return !p.has(a) })
			rest := spread(own, wanted.quantity, m.spareOf, func(a *Allocation, share int64) { m.spare[a.RowKey] -= share })
			m.lacking[i] = appendSome(m.lacking[i], wanted.SKU, rest)
		}
	}
	return m, nil
}

func (m misfit) spareOf(a *Allocation) int64 { return m.spare[a.RowKey] }

// take offers the spare units of an item, as far as a figure has them, and returns how many it gave.
func (m misfit) take(allocations []*Allocation, item sku.Item, of measure, give func(*Allocation, int64)) int64 {
	movable := func(a *Allocation) int64 { return min(m.spareOf(a), of(a)) }
	rest := spread(allocations, item.Quantity, movable, func(a *Allocation, share int64) {
		m.spare[a.RowKey] -= share
		give(a, share)
	})
	return item.Quantity - rest
}

// inItsWarehouse has the lines name the placement's warehouse that the order is in, so that kits are
// read in the form in which it has them there.
func (p Placement) inItsWarehouse(r *Reservation, lines []PartialLine) []PartialLine {
	warehouse := p.Warehouses[0]
	for i := range r.Allocations {
		a := &r.Allocations[i]
		if p.has(a) && a.Reserved+a.Shipped > 0 {
			warehouse = a.Warehouse
		}
	}
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i].Warehouse = warehouse
	}
	return lines
}
