package stock

import (
	"cmp"
	"math"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// addCandidates asks for every row that place could choose for the demand.
func (n *Needs) addCandidates(b *Book, r *Reservation, demand []sku.Item) {
	warehouses := b.Channels[r.Channel].Serving(r.ShipToCountry)
	if r.Pinned != "" {
		warehouses = []WarehouseID{r.Pinned}
	}
	for _, a := range r.Allocations {
		if !slices.Contains(warehouses, a.Warehouse) {
			warehouses = append(slices.Clip(warehouses), a.Warehouse)
		}
	}
	demand = r.Lines.inEitherForm(demand)
	for _, warehouse := range warehouses {
		for _, item := range demand {
			n.Rows = append(n.Rows, RowKey{warehouse, item.SKU})
		}
	}
}

// place holds all of demand for r, or none. One warehouse that has everything is better than a
// split, even if it is not the first choice: a split is a second parcel.
func (s *step) place(r *Reservation, demand []sku.Item) error {
	sources, err := s.sourcesInScope(r, s.Channels[r.Channel], demand)
	if err != nil {
		return err
	}
	return s.placeAmong(r, s.keepHome(r, sources, demand), demand)
}

// placeAmong is place with at least one warehouse given, best first. A pre-order waits only if the
// shelves cannot fill it, and only for what they lack.
func (s *step) placeAmong(r *Reservation, sources []WarehouseID, demand []sku.Item) error {
	sources, demand = s.preferPacked(r, sources, demand)
	chosen, best, err := s.choose(r, sources, demand, s.room)
	if err != nil && r.PreOrder {
		chosen, best, err = s.choose(r, sources, demand, s.roomToPreOrder)
	}
	if err != nil && !s.fact {
		return err
	}
	r.Allocations = slices.Grow(r.Allocations, len(demand))
	index := r.index()
	for _, item := range demand {
		item.Quantity = draw(r, index, chosen, item, s.room, s.hold)
		take := s.hold
		if r.PreOrder {
			take = s.await
			item.Quantity = draw(r, index, chosen, item, s.roomToWait, take)
		}
		if item.Quantity > 0 { // it was sold all the same
			take(r, index.at(RowKey{best, item.SKU}), item.Quantity)
		}
	}
	return nil
}

// A capacity is how many units of a row an order could have.
type capacity func(*Reservation, RowKey) int64

// choose returns the warehouses to draw on and the best single one, also if they have too few units.
func (s *step) choose(r *Reservation, sources []WarehouseID, demand []sku.Item, roomIn capacity) (chosen []WarehouseID, best WarehouseID, err error) {
	at, leastMissing := 0, int64(math.MaxInt64)
	for i, warehouse := range sources {
		var missing int64
		for _, item := range demand {
			missing += max(0, item.Quantity-roomIn(r, RowKey{warehouse, item.SKU}))
		}
		if missing < leastMissing {
			at, leastMissing = i, missing
		}
	}
	chosen, best = sources[at:at+1], sources[at]
	if leastMissing == 0 {
		return chosen, best, nil
	}
	if s.Channels[r.Channel].AllowSplit {
		chosen = sources
	}
	for _, item := range demand {
		var room int64
		for _, warehouse := range chosen {
			room += roomIn(r, RowKey{warehouse, item.SKU})
		}
		if room < item.Quantity {
			return chosen, best, &InsufficientError{SKU: item.SKU, Requested: item.Quantity, Available: room, Hint: "nothing was reserved"}
		}
	}
	return chosen, best, nil
}

// draw takes an item from the warehouses in turn, and returns how many units they lacked.
func draw(r *Reservation, index *bySKU, warehouses []WarehouseID, item sku.Item, roomIn capacity, take func(*Reservation, *Allocation, int64)) int64 {
	wanted := item.Quantity
	for _, warehouse := range warehouses {
		key := RowKey{warehouse, item.SKU}
		share := min(wanted, roomIn(r, key))
		if share > 0 {
			take(r, index.at(key), share)
			wanted -= share
		}
	}
	return wanted
}

// sourcesInScope leaves out the sources that the caller may not take from, and fails if none is left.
func (s *step) sourcesInScope(r *Reservation, channel Channel, demand []sku.Item) ([]WarehouseID, error) {
	sources := s.sources(r, channel, demand)
	firstRefusal := s.checkSource(channel.ID, sources[0])
	sources = slices.DeleteFunc(sources, func(id WarehouseID) bool { return s.checkSource(channel.ID, id) != nil })
	if len(sources) == 0 {
		return nil, firstRefusal
	}
	return sources, nil
}

// sources returns the warehouses that r may take from, best first: those it is already in, those in
// the buyer's country, those where its channel has an allotment for it, then the channel's order of preference.
func (s *step) sources(r *Reservation, channel Channel, demand []sku.Item) []WarehouseID {
	if r.Pinned != "" {
		return []WarehouseID{r.Pinned}
	}
	var inUse []WarehouseID
	for _, a := range r.Allocations {
		// One parcel from a warehouse that the channel does not sell from gives it no right to more.
		used := a.Reserved > 0 || a.Shipped > 0 && slices.Contains(channel.Warehouses, a.Warehouse)
		if used && !slices.Contains(inUse, a.Warehouse) {
			inUse = append(inUse, a.Warehouse)
		}
	}
	if len(inUse) > 0 && !channel.AllowSplit {
		return inUse
	}
	if len(inUse) == 0 && len(channel.Warehouses) == 1 {
		return slices.Clone(channel.Warehouses)
	}
	demand = r.Lines.inEitherForm(demand)
	var allotted, others []WarehouseID
	for _, warehouse := range channel.Serving(r.ShipToCountry) {
		switch {
		case slices.Contains(inUse, warehouse):
		case slices.ContainsFunc(demand, func(item sku.Item) bool { return s.shelf(RowKey{warehouse, item.SKU}).allottedTo(channel.ID) > 0 }):
			allotted = append(allotted, warehouse)
		default:
			others = append(others, warehouse)
		}
	}
	sources := slices.Concat(inUse, allotted, others)
	if channel.prefersHome(r.ShipToCountry) {
		s.putFirst(r.ShipToCountry, sources[len(inUse):])
	}
	return sources
}

// room is how many units an order could take from a shelf. They include any that its own command has
// just freed, which go to pre-orders only when it ends.
func (s *step) room(r *Reservation, key RowKey) int64 {
	if s.leftOutOfFigure(r, key) {
		return sku.MaxQuantity
	}
	row := s.shelf(key)
	return max(0, row.unheld()) + row.allottedTo(r.Channel)
}

// hold reserves units for an order, drawing on its channel's allotment first.
func (s *step) hold(r *Reservation, a *Allocation, quantity int64) {
	sale := s.edit(a.RowKey).activeAllotment(r.Channel)
	if s.leftOutOfFigure(r, a.RowKey) {
		s.addToFigure(r, a.RowKey, quantity)
	} else if sale != nil && sale.Remaining > 0 {
		drawn := min(quantity, sale.Remaining)
		s.reallot(sale, -drawn, s.cause)
		sale.Sold += drawn
		if a.Allotment != sale.ID {
			a.Allotment, a.Drawn = sale.ID, 0
		}
		a.Drawn += drawn
	}
	s.move(within(a.RowKey, Free, Reserved, quantity, Owner{Order: r.OrderKey}))
	a.Reserved += quantity
}

// free gives up units that an order no longer wants.
func (s *step) free(r *Reservation, a *Allocation, quantity int64) {
	s.vacate(r, a, quantity)
	a.Released += quantity
}

// vacate gives an order's units back: to a shortfall first, then to the allotment they came from.
func (s *step) vacate(r *Reservation, a *Allocation, quantity int64) {
	s.move(within(a.RowKey, Reserved, Free, quantity, Owner{Order: r.OrderKey}))
	awaited := s.waitingPart(a, quantity)
	s.stopWaiting(a, awaited)
	undrawn := min(quantity-awaited, a.Drawn)
	a.Reserved -= quantity
	a.Drawn -= undrawn

	row := s.edit(a.RowKey)
	if sale := row.allotment(a.Allotment); sale != nil && sale.Active {
		sale.Sold -= undrawn
		s.reallot(sale, min(undrawn, row.Available()), s.cause)
	}
}

// worstFirst orders allocations for giving up: those in a shortfall, then the latest added.
func (s *step) worstFirst(allocations []*Allocation) []*Allocation {
	slices.Reverse(allocations)
	slices.SortStableFunc(allocations, func(a, b *Allocation) int {
		return cmp.Compare(s.Row(b.RowKey).missing(), s.Row(a.RowKey).missing())
	})
	return allocations
}
