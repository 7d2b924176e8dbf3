package purchase

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// arrival is units that have come, and the bucket that they belong in.
type arrival struct {
	Units
	to Bucket
}

// arrivalsOf has the good units first. They fill the order, since buyers may be waiting for those on order.
func arrivalsOf(items []Item) []arrival {
	var good, broken []arrival
	for _, item := range items {
		good = append(good, arrival{Units{item.SKU, item.Label, item.Quantity - item.Damaged}, free})
		broken = append(broken, arrival{Units{item.SKU, item.Label, item.Damaged}, damaged})
	}
	return slices.Concat(good, broken)
}

// receive books a delivery, in place of any items that were booked for it before.
func (p *planner) receive(c Command, replaced Entry) error {
	if len(c.Items) == 0 && c.Replaces == "" {
		return apierr.Invalid("lines", "are needed, unless replaces names a receipt to take back")
	}
	p.receipt, p.number = c.Items, replaced.Number
	if c.Replaces == "" {
		p.order.Receipts++
		p.number = p.order.Receipts
	}
	var units, damagedUnits int64
	for _, item := range c.Items {
		units += item.Quantity
		damagedUnits += item.Damaged
	}

	overBefore := p.over()
	came, booked := arrivalsOf(c.Items), arrivalsOf(replaced.Receipt)
	p.takeIn(without(came, booked))
	p.takeBack(without(booked, came))

	p.note("received %d", units)
	if damagedUnits > 0 {
		p.note("damaged %d", damagedUnits)
	}
	if over := p.over() - overBefore; over > 0 {
		p.note("over %d", over)
	}
	switch {
	case c.Replaces != "":
		p.note("in place of the receipt %q", c.Replaces)
	case p.order.State.ended():
		p.note("after closing")
	}
	return nil
}

// takeIn books whatever came, ordered or not.
func (p *planner) takeIn(arrivals []arrival) {
	var unexpected []arrival
	for _, a := range arrivals {
		before := p.line(a.SKU)
		p.count(a)
		expected := min(a.Quantity, p.order.Incoming(before))
		p.move(onOrder, a.to, Units{a.SKU, a.Label, expected})
		a.Quantity -= expected
		unexpected = append(unexpected, a)
	}

	// Inventory moves only units that the order holds, so it takes hold of the others first.
	for _, a := range unexpected {
		p.move(outside, receiving, a.Units)
	}
	for _, a := range unexpected {
		p.move(receiving, a.to, a.Units)
	}
}

// count adds an arrival to its line.
func (p *planner) count(a arrival) {
	l := p.line(a.SKU)
	l.Received += a.Quantity
	if a.to == damaged {
		l.Damaged += a.Quantity
	}
	p.keep(l)
}

// over is how many units of all lines came beyond those ordered.
func (p *planner) over() (units int64) {
	for _, l := range p.lines {
		units += l.Over()
	}
	return units
}
