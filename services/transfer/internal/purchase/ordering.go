package purchase

import (
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxChangesNoted is how many of an amendment's lines its note names.
const maxChangesNoted = 10

func (p *planner) create(c Command) error {
	p.order.Supplier, p.order.Warehouse, p.order.ETA = c.Supplier, c.Warehouse, c.ETA
	var units int64
	for _, item := range c.Items {
		err := p.setLine(item)
		if err != nil {
			return err
		}
		units += item.Quantity
	}
	p.note("ordered %d", units)
	p.note("ETA %s", shown(c.ETA))
	return nil
}

func (p *planner) amend(c Command) error {
	if c.Supplier == "" && c.ETA.IsZero() && len(c.Items) == 0 && !c.prices() {
		return apierr.Invalid("lines", "are needed, unless supplier or eta, exchange_rate or reprice_received is given")
	}
	if p.order.State.ended() {
		return p.priceClosed(c)
	}
	if c.Supplier != "" && c.Supplier != p.order.Supplier {
		p.note("supplier %s, was %s", c.Supplier, p.order.Supplier)
		p.order.Supplier = c.Supplier
	}
	if !c.ETA.IsZero() && !c.ETA.Equal(p.order.ETA) {
		p.note("ETA %s, was %s", shown(c.ETA), shown(p.order.ETA))
		p.order.ETA = c.ETA
	}
	if len(c.Items) == 0 {
		return nil
	}
	return p.replaceLines(c.Items)
}

// replaceLines orders the items, and nothing else.
func (p *planner) replaceLines(items []Item) error {
	changes := 0
	for _, item := range p.withDropped(items) {
		before := p.line(item.SKU)
		err := p.setLine(item)
		if err != nil {
			return err
		}
		after := p.line(item.SKU)
		if after == before {
			continue
		}
		changes++
		switch {
		case changes > maxChangesNoted:
		case after.Ordered != before.Ordered:
			p.note("%s %d, was %d", item.SKU, after.Ordered, before.Ordered)
		default:
			p.note("%s has a new unit cost", item.SKU)
		}
	}
	if changes > maxChangesNoted {
		p.note("other lines changed: %d", changes-maxChangesNoted)
	}
	return nil
}

// withDropped adds an item of no units for each line that items leave out.
func (p *planner) withDropped(items []Item) []Item {
	var all []Item
	kept := make(map[sku.Master]bool, len(items))
	for _, item := range items {
		kept[item.SKU] = true
		all = append(all, item)
	}
	for _, l := range p.order.Lines {
		if !kept[l.SKU] {
			all = append(all, Item{SKU: l.SKU})
		}
	}
	return all
}

// setLine orders an item in place of what was ordered of its SKU.
func (p *planner) setLine(item Item) error {
	before := p.line(item.SKU)
	// Whoever asks for fewer than have come most likely means the units that are left.
	if item.Quantity < min(before.Ordered, before.Received) {
		return apierr.Invalid("lines", "order %d of %s, but %d have come: give the whole order, with what has been received", item.Quantity, item.SKU, before.Received)
	}
	after := before
	after.Ordered = item.Quantity
	if item.Cost.Currency != "" && !item.Cost.Same(before.Cost) {
		after.Cost = item.Cost
		p.pricing = true
	}
	more := after.undelivered() - before.undelivered()
	p.move(outside, onOrder, Units{SKU: item.SKU, Quantity: more})
	p.move(onOrder, outside, Units{SKU: item.SKU, Quantity: -more})
	p.keep(after)
	return nil
}

// close gives up what has not come. Those units were never the seller's, so they are not lost.
func (p *planner) close() {
	var short int64
	for _, l := range p.order.Lines {
		p.move(onOrder, outside, Units{SKU: l.SKU, Quantity: l.undelivered()})
		short += l.undelivered()
	}
	if short > 0 {
		p.note("short %d", short)
	}
}
