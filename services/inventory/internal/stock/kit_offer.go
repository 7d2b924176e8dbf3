package stock

import (
	"math"
	"slices"
	"sort"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Reach returns every master SKU that could go into the line.
func (l Line) Reach() []sku.Item { return Lines{l}.inEitherForm(l.Parts()) }

// withPacked is how many of a listing there is room for, packed and loose together. It is at least
// loose, the number that the components alone make.
func (l Line) withPacked(loose int64, room func(sku.Master) int64) int64 {
	packed := func(k kit.Kit) int64 { return min(room(k.SKU), sku.MaxQuantity) }
	if !slices.ContainsFunc(l.Kits, func(k kit.Kit) bool { return packed(k) > 0 }) {
		return loose
	}
	inKits := sku.Totals{}
	for _, k := range l.Kits {
		kit.Add(inKits, k.Recipe, packed(k))
	}
	// No more than if all were taken apart, and fewer where the listing cannot use them as they are.
	most := int64(math.MaxInt64)
	for _, part := range l.Recipe {
		most = min(most, (room(part.SKU)+inKits[part.SKU])/part.Quantity)
	}
	fits := func(n int64) bool {
		units := sku.Totals{}
		kit.Add(units, l.Recipe, n)
		l.Kits.Pack(units, l.Kits.Quota(n), packed)
		return !slices.ContainsFunc(l.Recipe, func(part sku.Item) bool { return units[part.SKU] > room(part.SKU) })
	}
	if fits(most) {
		return most
	}
	return loose + int64(sort.Search(int(most-loose), func(more int) bool { return !fits(loose + int64(more) + 1) }))
}

// LikelyDemand is the order with the packed kits that room gives. It is Demand itself if there are none.
func (c *Reserve) LikelyDemand(room func(sku.Master) int64) []sku.Item {
	inStock := func(k kit.Kit) bool { return room(k.SKU) > 0 }
	if c.Unexpanded != nil || !slices.ContainsFunc(c.Lines, func(line Line) bool { return slices.ContainsFunc(line.Kits, inStock) }) {
		return c.Demand
	}
	kits, units := c.Lines.Kits(), c.Lines.asOrdered()
	kits.Pack(units, kits.Quota(1), func(k kit.Kit) int64 { return room(k.SKU) })
	return units.Items()
}
