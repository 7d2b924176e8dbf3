package stock

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// PartialLine names a part of an existing reservation.
type PartialLine struct {
	Item
	Quantity  int64       `json:"quantity"`
	Warehouse WarehouseID `json:"warehouse,omitzero"`
	lot.Label
}

// NormalisePartialLines sorts the lines and adds up equal ones, so that a request's hash does
// not depend on how they were written.
func NormalisePartialLines(lines []PartialLine) []PartialLine {
	slices.SortFunc(lines, func(a, b PartialLine) int {
		return cmp.Or(a.compare(b.Item), cmp.Compare(a.Warehouse, b.Warehouse), a.Compare(b.Label))
	})
	var merged []PartialLine
	for _, line := range lines {
		if last := len(merged) - 1; last >= 0 && merged[last].Item == line.Item && merged[last].Warehouse == line.Warehouse && merged[last].Label == line.Label {
			merged[last].Quantity += line.Quantity
		} else {
			merged = append(merged, line)
		}
	}
	return merged
}

// portion is a quantity of a master SKU, in one warehouse or, with none named, in any.
type portion struct {
	RowKey
	quantity int64
}

// portions expands lines by the recipes that the order was made with. Those that name a
// warehouse come first, so that the others cannot take their units.
func (n Network) portions(r *Reservation, lines []PartialLine, field string) ([]portion, error) {
	ordered, totals := r.Lines.byListing(), map[WarehouseID]sku.Totals{}
	for _, line := range lines {
		if line.Warehouse != "" {
			if _, err := n.Warehouse(line.Warehouse); err != nil {
				return nil, err
			}
		}
		parts := Line{Item: line.Item, Recipe: ordered[line.Listing].Recipe}.Parts()
		if len(parts) == 0 {
			return nil, apierr.Invalid(field, "order %s has no listing %q: name one of its listings, or a master SKU", r.OrderKey, line.Listing)
		}
		if totals[line.Warehouse] == nil {
			totals[line.Warehouse] = sku.Totals{}
		}
		if master, ok := totals[line.Warehouse].Add(parts, min(line.Quantity, sku.MaxQuantity+1)); !ok {
			return nil, apierr.Invalid(field, "come to more than %d of %s", sku.MaxQuantity, master)
		}
	}
	var portions []portion
	for _, warehouse := range slices.Backward(slices.Sorted(maps.Keys(totals))) {
		for _, item := range totals[warehouse].Items() {
			portions = append(portions, portion{RowKey{warehouse, item.SKU}, item.Quantity})
		}
	}
	return portions, nil
}

// everything is the whole of one figure of a reservation, as portions.
func (r *Reservation) everything(of measure) []portion {
	var portions []portion
	for i := range r.Allocations {
		if a := &r.Allocations[i]; of(a) > 0 {
			portions = append(portions, portion{a.RowKey, of(a)})
		}
	}
	return portions
}

// items is everything, added up over warehouses.
func (r *Reservation) items(of measure) []sku.Item {
	totals := sku.Totals{}
	for _, p := range r.everything(of) {
		totals[p.SKU] += p.quantity
	}
	return totals.Items()
}
