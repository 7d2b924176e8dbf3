package purchase

// arrival is units that have come, and the bucket that they belong in.
type arrival struct {
	Units
	to Bucket
}

// receive books a delivery. Whatever came is taken, ordered or not.
func (p *planner) receive(items []Item) {
	var good, broken []arrival
	var units, damagedUnits, over int64
	for _, item := range items {
		good = append(good, arrival{Units{item.SKU, item.Label, item.Quantity - item.Damaged}, free})
		broken = append(broken, arrival{Units{item.SKU, item.Label, item.Damaged}, damaged})
		item.Cost = p.line(item.SKU).Cost
		p.receipt = append(p.receipt, item)
		units += item.Quantity
		damagedUnits += item.Damaged
	}

	// Good units fill the order first, since buyers may be waiting for those on order.
	var unexpected []arrival
	for _, a := range append(good, broken...) {
		before := p.line(a.SKU)
		after := p.count(a)
		expected := min(a.Quantity, p.order.Incoming(before))
		p.move(onOrder, a.to, Units{a.SKU, a.Label, expected})
		a.Quantity -= expected
		unexpected = append(unexpected, a)
		over += after.Over() - before.Over()
	}

	// Inventory moves only units that the order holds, so it takes hold of the others first.
	for _, a := range unexpected {
		p.move(outside, receiving, a.Units)
	}
	for _, a := range unexpected {
		p.move(receiving, a.to, a.Units)
	}

	p.note("received %d", units)
	if damagedUnits > 0 {
		p.note("damaged %d", damagedUnits)
	}
	if over > 0 {
		p.note("over %d", over)
	}
	if p.order.State.ended() {
		p.note("after closing")
	}
}

// count adds an arrival to its line, and returns that.
func (p *planner) count(a arrival) Line {
	l := p.line(a.SKU)
	l.Received += a.Quantity
	if a.to == damaged {
		l.Damaged += a.Quantity
	}
	p.lines[a.SKU] = l
	return l
}
