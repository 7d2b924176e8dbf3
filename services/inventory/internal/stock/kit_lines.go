package stock

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// An order's lines always count its kits as loose components. Its allocations have what it really
// took, which may be packed kits in their place. The kit_ files convert between the two.

// maxKitItems bounds the master SKUs that an order's kits name.
const maxKitItems = 2 * maxExpandedLines

// HaveKits reports whether packed kits could fill some of the order.
func (l Lines) HaveKits() bool {
	return slices.ContainsFunc(l, func(line Line) bool { return len(line.Kits) > 0 })
}

// Kits returns the kits of the whole order.
func (l Lines) Kits() kit.List {
	return kit.Sum(l, func(line Line) (kit.List, int64) { return line.Kits, line.Quantity })
}

// AgreeOnKits makes each kit mean one thing in an order. A listing that is added after a kit's
// components have changed, and so contradicts the order, is filled from loose components alone.
func (l Lines) AgreeOnKits(earlier Lines) {
	if len(l) < 2 || !l.HaveKits() {
		return
	}
	known, kept := meanings{kits: map[sku.Master]kit.Kit{}, parts: map[sku.Master]bool{}}, earlier.byListing()
	for _, old := range []bool{true, false} {
		for i := range l {
			if _, had := kept[l[i].Listing]; had != old {
				continue
			}
			if !known.admit(l[i].Kits) {
				l[i].Kits = nil
			}
			known.add(l[i].Kits)
		}
	}
}

// meanings are the kits of an order's lines so far, and the SKUs that those are made of.
type meanings struct {
	kits  map[sku.Master]kit.Kit
	parts map[sku.Master]bool
	size  int
}

func (m *meanings) admit(kits kit.List) bool {
	isKit := func(part sku.Item) bool { return m.kits[part.SKU].SKU != "" }
	for _, k := range kits {
		first, seen := m.kits[k.SKU]
		differs := seen && (!slices.Equal(first.Recipe, k.Recipe) || !slices.Equal(first.Inner, k.Inner))
		if differs || m.parts[k.SKU] || slices.ContainsFunc(k.Recipe, isKit) {
			return false
		}
	}
	return m.size+kits.Size() <= maxKitItems
}

func (m *meanings) add(kits kit.List) {
	m.size += kits.Size()
	for _, k := range kits {
		m.kits[k.SKU] = k
		for _, part := range k.Recipe {
			m.parts[part.SKU] = true
		}
	}
}

// asOrdered is the order with no listing packed. A kit in it was ordered by its master SKU, and
// only a packed one will do.
func (l Lines) asOrdered() sku.Totals {
	units := sku.Totals{}
	for _, line := range l {
		kit.Add(units, line.Parts(), line.Quantity)
	}
	return units
}

// inEitherForm returns demand with every SKU that could take the place of some of it. Its quantities mean nothing.
func (l Lines) inEitherForm(demand []sku.Item) []sku.Item {
	demand = slices.Clip(demand)
	for _, line := range l {
		for _, k := range line.Kits {
			demand = append(demand, sku.Item{SKU: k.SKU})
			demand = append(demand, k.Recipe...)
		}
	}
	return demand
}

// unitsBy adds up a figure of the order over its warehouses.
func (r *Reservation) unitsBy(of measure) sku.Totals {
	units := sku.Totals{}
	for i := range r.Allocations {
		units[r.Allocations[i].SKU] += of(&r.Allocations[i])
	}
	return units
}

// PackedKits returns, for each line, those of its kits that the order has allocations of. It is nil
// if there are none.
func (r *Reservation) PackedKits() (byLine []kit.List) {
	if !r.Lines.HaveKits() {
		return nil
	}
	allocated := r.unitsBy(reserved)
	for i, line := range r.Lines {
		for _, k := range line.Kits {
			if _, packed := allocated[k.SKU]; !packed {
				continue
			}
			if byLine == nil {
				byLine = make([]kit.List, len(r.Lines))
			}
			byLine[i] = append(byLine[i], k)
		}
	}
	return byLine
}
