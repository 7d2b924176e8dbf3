package imports

import (
	"maps"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
)

// packedKits has the components of each kit that an order has had packed.
type packedKits map[sku.Master][]sku.Item

func packedKitsOf(r *inventoryv1.Reservation) packedKits {
	kits := packedKits{}
	for _, line := range r.GetLines() {
		for _, kit := range line.GetKits() {
			kits[sku.Master(kit.GetSku())] = sale.Parts(kit.GetRecipe())
		}
	}
	return kits
}

// unpacked returns some units with their kits taken apart.
func (kits packedKits) unpacked(units sku.Totals) sku.Totals {
	loose := maps.Clone(units)
	for master, recipe := range kits {
		delete(loose, master)
		for _, part := range recipe {
			loose[part.SKU] += units[master] * part.Quantity
		}
	}
	return loose
}

// fit reports whether some units, added to others, are within a limit.
func fit(units, others, limit sku.Totals) bool {
	return !slices.ContainsFunc(units.Items(), func(item sku.Item) bool { return item.Quantity > 0 && others[item.SKU]+item.Quantity > limit[item.SKU] })
}

// inOtherForm is the plan for a parcel that has loose what its order has packed, or the other way round.
// Inventory settles the one with the other, so the totals are of all that the order's parcels had.
func (rec record) inOtherForm(contents []content, kits packedKits) (_ plan, is bool) {
	units := totalsOf(contents)
	loose := kits.unpacked(units)
	if fit(units, rec.others, rec.ordered) || !fit(loose, kits.unpacked(rec.others), kits.unpacked(rec.ordered)) {
		return plan{}, false
	}
	totals := slices.Clone(contents)
	for _, item := range rec.others.Items() {
		totals = append(totals, content{master: item.SKU, quantity: item.Quantity})
	}
	result := plan{contents: contents, totals: totals, tracked: totals, known: fit(loose, nil, kits.unpacked(rec.own))}
	for master, quantity := range kits.unpacked(totalsOf(totals)) {
		result.deducts += max(0, quantity-kits.unpacked(rec.shipped)[master])
	}
	return result, true
}
