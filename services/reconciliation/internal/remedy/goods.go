package remedy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Hold is a number of units in one pool.
type Hold struct {
	Pool
	Units int64 `json:"units"`
}

// Goods is an order as inventory has it.
type Goods struct {
	Holds   []Hold     `json:"holds,omitzero"`
	Shipped sku.Totals `json:"shipped,omitzero"`
	Lines   []Line     `json:"lines,omitzero"`
	// Unpaid means that it is only held.
	Unpaid bool `json:"unpaid,omitzero"`
}

// Line is a line of a reservation, and what one unit of it takes from stock.
type Line struct {
	order.Line
	Parts []sku.Item `json:"parts"`
	// Kits are those that the order may hold packed, in the place of some of the parts.
	Kits kit.List `json:"kits,omitzero"`
}

func totalOf(holds []Hold) sku.Totals {
	totals := sku.Totals{}
	for _, h := range holds {
		totals[h.SKU] += h.Units
	}
	return totals
}

// remaining is what the buyer gets if some units are released, in loose units.
func (g Goods) remaining(released sku.Totals) sku.Totals {
	totals := totalOf(g.Holds)
	totals.Add(g.Shipped.Items(), 1)
	totals = g.loose(totals)
	for master, units := range g.loose(released) {
		totals[master] -= units
		if totals[master] <= 0 {
			delete(totals, master)
		}
	}
	return totals
}

// after leaves only the lines that the order still has. A release changes none of a reservation's
// lines, so those of each loss are taken off, back to the last edit.
func (g Goods) after(losses []order.Loss) Goods {
	left := g
	left.Lines = slices.Clone(g.Lines)
	for _, loss := range slices.Backward(losses) {
		if left.linesAddUp() {
			break
		}
		for _, lost := range loss.Lines {
			if i := slices.IndexFunc(left.Lines, func(l Line) bool { return l.Item == lost.Item }); i >= 0 {
				left.Lines[i].Quantity -= lost.Quantity
			}
		}
	}
	if left.linesAddUp() {
		return left
	}
	// Someone else has released units, and there is no telling from which of two lines.
	if g.sharesSKU() {
		g.Lines = nil
	}
	return g
}

// linesAddUp reports whether the lines take just what the order holds or has shipped.
func (g Goods) linesAddUp() bool {
	taken := sku.Totals{}
	for _, line := range g.Lines {
		if line.Quantity > 0 {
			taken.Add(line.Parts, line.Quantity)
		}
	}
	return maps.Equal(g.loose(taken), g.remaining(nil))
}

// sharesSKU reports whether some SKU is in two lines.
func (g Goods) sharesSKU() bool {
	return slices.ContainsFunc(g.loose(totalOf(g.Holds)).Items(), func(held sku.Item) bool { return len(g.smallestFirst(held.SKU)) > 1 })
}

// cut returns the fewest whole lines whose release frees the missing units, and the units that they
// take. It is false if that would leave nothing to ship, or would break up a kit that has begun to.
func (g Goods) cut(missing []Hold) (lines []order.Line, released []Hold, possible bool) {
	g.Lines = g.asHeld()
	open, freed, taken := totalOf(g.Holds), sku.Totals{}, make([]int64, len(g.Lines))
	for _, wanted := range totalOf(missing).Items() {
		for _, i := range g.smallestFirst(wanted.SKU) {
			line := g.Lines[i]
			each := quantityOf(line.Parts, wanted.SKU)
			n := min(line.Quantity-taken[i], (wanted.Quantity-freed[wanted.SKU]+each-1)/each)
			for _, part := range line.Parts {
				n = min(n, (open[part.SKU]-freed[part.SKU])/part.Quantity)
			}
			if n > 0 {
				taken[i] += n
				freed.Add(line.Parts, n)
			}
		}
		if freed[wanted.SKU] < wanted.Quantity {
			return nil, nil, false
		}
	}
	for i, n := range taken {
		switch last := len(lines) - 1; {
		case n == 0:
		case last >= 0 && lines[last].Item == g.Lines[i].Item: // its packed and its loose units
			lines[last].Quantity += n
		default:
			lines = append(lines, order.Line{Item: g.Lines[i].Item, Quantity: n})
		}
	}
	released = g.place(freed, missing)
	return lines, released, len(released) > 0 && unitsOf(released) < unitsOf(g.Holds)
}

// smallestFirst returns the positions of the lines that have a SKU, loose units before packs and kits.
func (g Goods) smallestFirst(master sku.Master) (positions []int) {
	size := func(i int) (units int64) {
		for _, part := range g.Lines[i].Parts {
			units += part.Quantity
		}
		return units
	}
	for i, line := range g.Lines {
		if quantityOf(line.Parts, master) > 0 {
			positions = append(positions, i)
		}
	}
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(size(a), size(b)) })
	return positions
}

// place takes units from the rows that miss them, and the rest wherever the order holds them.
func (g Goods) place(units sku.Totals, missing []Hold) (released []Hold) {
	beyond := sku.Totals{}
	beyond.Add(units.Items(), 1)
	for _, h := range missing {
		beyond[h.SKU] -= h.Units
	}
	for _, h := range g.Holds {
		short := unitsIn(missing, h.Pool)
		more := min(beyond[h.SKU], h.Units-short)
		beyond[h.SKU] -= more
		if short+more > 0 {
			released = append(released, Hold{h.Pool, short + more})
		}
	}
	return released
}

func quantityOf(parts []sku.Item, master sku.Master) int64 {
	if i := slices.IndexFunc(parts, func(part sku.Item) bool { return part.SKU == master }); i >= 0 {
		return parts[i].Quantity
	}
	return 0
}

func unitsOf(holds []Hold) (units int64) {
	for _, h := range holds {
		units += h.Units
	}
	return units
}

func warehousesOf(holds []Hold) (ids []finding.WarehouseID) {
	for _, h := range holds {
		ids = append(ids, h.Warehouse)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
