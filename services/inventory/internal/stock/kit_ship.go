package stock

import "slices"

// asHeld reads a parcel's lines in the form in which the order has its kits.
func (p *parcel) asHeld(lines []PartialLine, totals bool) []PartialLine {
	if !p.r.Lines.HaveKits() {
		return lines
	}
	claimed := func(a *Allocation) int64 { return onShelf(a) + a.Lapsed }
	if p.r.State == StateReleased {
		claimed = released
	}
	reader := p.r.kitReader(claimed, waiting)
	if totals {
		reader.shipped = p.r.figure(shipped)
		reader.figures = slices.Insert(reader.figures, 0, reader.shipped)
	}
	if p.hasLeft {
		reader.free = p.freeAtSource
	}
	return reader.read(lines)
}

// freeAtSource is what is available of a SKU where it would be deducted. It is 0 if that is only a
// guess, of a warehouse that the order has nothing to do with.
func (p *parcel) freeAtSource(key RowKey) int64 {
	source := p.likelySource(p.r, portion{RowKey: key})
	isThere := func(a Allocation) bool { return a.Warehouse == source.Warehouse }
	if _, known := p.Warehouses[source.Warehouse]; !known || key.Warehouse == "" && !slices.ContainsFunc(p.r.Allocations, isThere) {
		return 0
	}
	return p.Row(source).Available()
}

// needsKitSources asks for both forms of the order's kits, wherever the parcel may have left.
func (c Ship) needsKitSources(b *Book, r *Reservation, n *Needs) {
	if !r.Lines.HaveKits() {
		return
	}
	var sources []WarehouseID
	for _, line := range c.Lines {
		sources = append(sources, b.likelySource(r, portion{RowKey: RowKey{Warehouse: line.Warehouse}}).Warehouse)
	}
	slices.Sort(sources)
	masters := r.Lines.inEitherForm(r.Lines.asOrdered().Items())
	for _, warehouse := range slices.Compact(sources) {
		for _, item := range masters {
			n.Rows = append(n.Rows, RowKey{warehouse, item.SKU})
		}
	}
}

// inFull is all of an order as the lines of a total.
func (l Lines) inFull() []PartialLine {
	lines := make([]PartialLine, len(l))
	for i, line := range l {
		lines[i] = PartialLine{Item: line.Item, Quantity: line.Quantity}
	}
	return lines
}

// dropOtherForm frees the components of a kit that has left packed, and a packed kit once all its
// components have left loose.
func (p *parcel) dropOtherForm() {
	if !p.hasLeft || !p.r.Lines.HaveKits() {
		return
	}
	kits := p.r.Lines.Kits()
	surplus := kits.Unpack(p.r.unitsBy(func(a *Allocation) int64 { return a.Reserved + a.Lapsed + a.Shipped }))
	for master, quantity := range kits.Unpack(p.r.Lines.asOrdered()) {
		surplus[master] -= quantity
	}
	for _, item := range surplus.Items() {
		surplus[item.SKU] = p.drop(item.SKU, item.Quantity)
	}
	for _, k := range kits {
		n := k.Fit(surplus)
		k.Pack(surplus, n-p.drop(k.SKU, n))
	}
}
