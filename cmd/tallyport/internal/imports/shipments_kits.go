package imports

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// fit reports whether some units, added to others, are within a limit.
func fit(units, others, limit sku.Totals) bool {
	return !slices.ContainsFunc(units.Items(), func(item sku.Item) bool { return item.Quantity > 0 && others[item.SKU]+item.Quantity > limit[item.SKU] })
}

// inOtherForm is the plan for a parcel that has loose what its order has packed, or the other way round.
// Inventory settles the one with the other, so the totals are of all that the order's parcels had.
func (rec record) inOtherForm(contents []content, kits kit.List) (_ plan, is bool) {
	units := totalsOf(contents)
	loose := kits.Unpack(units)
	if fit(units, rec.others, rec.ordered) || !fit(loose, kits.Unpack(rec.others), kits.Unpack(rec.ordered)) {
		return plan{}, false
	}
	totals := slices.Clone(contents)
	for _, item := range rec.others.Items() {
		totals = append(totals, content{master: item.SKU, quantity: item.Quantity})
	}
	result := plan{contents: contents, totals: totals, tracked: totals, known: fit(loose, nil, kits.Unpack(rec.own))}
	for master, quantity := range kits.Unpack(totalsOf(totals)) {
		result.deducts += max(0, quantity-kits.Unpack(rec.shipped)[master])
	}
	return result, true
}
