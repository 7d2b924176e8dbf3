package stock

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// An order is shipped and returned by SKU. The lots that a report names are laid over that.

// namedUnits is a quantity of one lot, in one warehouse or, with none named, in any.
type namedUnits struct {
	warehouse WarehouseID
	lot       lot.ID
	quantity  int64
}

// namedLots are the lots of a report that are not yet booked. Those that name a warehouse come first.
type namedLots map[sku.Master][]namedUnits

// partOf returns what one unit of a line is. It fails unless that is of one master SKU.
func partOf(line PartialLine, ordered map[sku.Listing]Line) (part sku.Item, ok bool) {
	parts := Line{Item: line.Item, Recipe: ordered[line.Listing].Recipe}.Parts()
	if len(parts) != 1 {
		return sku.Item{}, false
	}
	return parts[0], true
}

// addLotsOf asks for the lots that an order has got, and those that a report about it names.
func (n *Needs) addLotsOf(r *Reservation, lines []PartialLine) {
	n.WithLots = true
	for _, a := range r.Allocations {
		for _, share := range a.Lots {
			n.addLot(a.SKU, share.Lot)
		}
	}
	if !slices.ContainsFunc(lines, PartialLine.NamesLot) {
		return
	}
	ordered := r.Lines.byListing()
	for _, line := range lines {
		part, ok := partOf(line, ordered)
		if ok {
			n.addLot(part.SKU, line.Lot)
		}
		for _, k := range ordered[line.Listing].Kits {
			n.addLot(k.SKU, line.Lot)
		}
	}
}

// NamesLot reports whether the line has a lot.
func (l PartialLine) NamesLot() bool { return l.Lot != "" }

func (s *step) lotsNamedIn(r *Reservation, lines []PartialLine, field string) (namedLots, error) {
	if !slices.ContainsFunc(lines, PartialLine.NamesLot) {
		return nil, nil
	}
	named, ordered := namedLots{}, r.Lines.byListing()
	for _, line := range lines {
		if !line.NamesLot() {
			continue
		}
		part, ok := partOf(line, ordered)
		if !ok {
			return nil, apierr.Invalid(field, "give lot %s to listing %q, which is not one master SKU of order %s: name the master SKU", line.Lot, line.Listing, r.OrderKey)
		}
		id, err := s.identify(part.SKU, line.Label)
		if err != nil {
			return nil, err
		}
		quantity := min(line.Quantity, sku.MaxQuantity) * part.Quantity
		named[part.SKU] = append(named[part.SKU], namedUnits{line.Warehouse, id, quantity})
		if len(named[part.SKU]) > maxRowLots {
			return nil, tooManyLots(field, part.SKU)
		}
	}
	for _, units := range named {
		slices.SortStableFunc(units, func(a, b namedUnits) int { return cmp.Compare(b.warehouse, a.warehouse) })
	}
	return named, nil
}

// take divides units of a row among the lots that were named for it. The last part may have no lot.
func (named namedLots) take(key RowKey, quantity int64) (parts []namedUnits) {
	for i := range named[key.SKU] {
		units := &named[key.SKU][i]
		share := min(quantity, units.quantity)
		if share > 0 && (units.warehouse == "" || units.warehouse == key.Warehouse) {
			parts = append(parts, namedUnits{key.Warehouse, units.lot, share})
			units.quantity -= share
			quantity -= share
		}
	}
	if quantity > 0 {
		parts = append(parts, namedUnits{warehouse: key.Warehouse, quantity: quantity})
	}
	return parts
}

// shippedShares is all that an allocation has shipped, the units with no lot included.
func (a *Allocation) shippedShares() []Share {
	noLot := a.Shipped - unitsOf(a.Lots)
	if noLot == 0 {
		return a.Lots
	}
	return append(slices.Clip(a.Lots), Share{Quantity: noLot})
}

func (a *Allocation) addShipped(shares ...Share) {
	for _, share := range shares {
		if share.Lot != "" {
			a.Lots = addShare(a.Lots, share)
		}
	}
}

// tally is a report's totals, held against what an order has shipped of one SKU.
type tally struct {
	// borneOut is the shipped units that a total agrees with, and open the others.
	borneOut, open map[*Allocation][]Share
	// unmet is what the totals have beyond the record.
	unmet []namedUnits
}

func (p *parcel) allocationsFor(master sku.Master, units namedUnits) []*Allocation {
	found := p.index.matching(RowKey{units.warehouse, master})
	return slices.DeleteFunc(found, func(a *Allocation) bool { return !p.ownWarehouse(a.Warehouse) })
}

func (p *parcel) tallyLots(master sku.Master, totals []namedUnits) tally {
	t := tally{borneOut: map[*Allocation][]Share{}, open: map[*Allocation][]Share{}}
	for _, a := range p.index.matching(RowKey{SKU: master}) {
		t.open[a] = a.shippedShares()
	}
	for _, total := range totals {
		certain := func(s Share) bool { return s.Lot == total.lot && !s.Assumed }
		for _, a := range p.allocationsFor(master, total) {
			var agreed []Share
			agreed, t.open[a] = takeInTurn(t.open[a], total.quantity, certain, ofLot(total.lot))
			t.borneOut[a] = append(t.borneOut[a], agreed...)
			total.quantity -= unitsOf(agreed)
		}
		t.unmet = append(t.unmet, total)
	}
	return t
}

// lotsBeyondRecord turns totals into what they add to the lots on record.
func (p *parcel) lotsBeyondRecord(totals namedLots) namedLots {
	added := namedLots{}
	for master, units := range totals {
		added[master] = p.tallyLots(master, units).unmet
	}
	return added
}

// agreeWithLots makes the record agree with totals whose units are all booked.
func (p *parcel) agreeWithLots(totals namedLots) {
	for _, master := range slices.Sorted(maps.Keys(totals)) {
		t := p.tallyLots(master, totals[master])
		for _, total := range t.unmet {
			p.correctShipped(master, total, t)
		}
		for a, open := range t.open {
			lots := a.Lots
			a.Lots = nil
			for _, share := range t.borneOut[a] {
				share.Assumed = false
				a.addShipped(share)
			}
			a.addShipped(open...)
			if sameShares(lots, a.Lots) {
				a.Lots = lots
			}
		}
	}
}

// correctShipped gives a lot to shipped units: first those whose lot was only assumed, or unknown.
func (p *parcel) correctShipped(master sku.Master, right namedUnits, t tally) {
	for _, doubtful := range []func(Share) bool{isAssumed, ofLot(""), anyShare} {
		for _, a := range p.allocationsFor(master, right) {
			var wrong []Share
			wrong, t.open[a] = takeShares(t.open[a], right.quantity, doubtful)
			for _, share := range wrong {
				p.correctShare(share, right.lot, Entry{SKU: master, From: Place{a.Warehouse, Shipped}, Owner: Owner{Order: p.r.OrderKey}})
				share.Lot = right.lot
				t.borneOut[a] = append(t.borneOut[a], share)
			}
			right.quantity -= unitsOf(wrong)
		}
	}
}

// sameShares reports whether two lists differ at most in their order.
func sameShares(a, b []Share) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(s Share) bool { return !slices.Contains(b, s) })
}

// takeBack returns the lots of units that come back: the one that was named, or else those that the order still has.
func (a *Allocation) takeBack(units namedUnits) []Share {
	back := []Share{{Lot: units.lot, Quantity: units.quantity}}
	if units.lot == "" {
		out := a.shippedShares()
		for _, earlier := range a.ReturnedLots {
			_, out = takeShares(out, earlier.Quantity, ofLot(earlier.Lot))
		}
		back, _ = chooseShares(out, units.quantity)
	}
	for _, share := range back {
		if share.Lot != "" {
			a.ReturnedLots = addShare(a.ReturnedLots, Share{Lot: share.Lot, Quantity: share.Quantity})
		}
	}
	return back
}
