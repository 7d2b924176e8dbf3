// Package fba brings what Amazon holds of a seller's listings into the warehouse that stands for it.
// Channel sync reads that from the API and the stock import from a file, and both go through here.
package fba

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Units are what Amazon holds, by state. See inventory's PlatformCount.
type Units struct {
	Fulfillable, Reserved, Unfulfillable, Researching int64
	// Inbound have been shipped to it, and not received.
	Inbound int64
}

// OnHand leaves out what is on its way.
func (u Units) OnHand() int64 { return u.Fulfillable + u.Reserved + u.Unfulfillable + u.Researching }

// plus adds some times more. One unit too many is still refused by inventory, and overflows no sum.
func (u Units) plus(more Units, times int64) Units {
	add := func(to, units int64) int64 {
		return min(to+min(max(0, units), sku.MaxQuantity+1)*times, sku.MaxQuantity+1)
	}
	return Units{
		Fulfillable:   add(u.Fulfillable, more.Fulfillable),
		Reserved:      add(u.Reserved, more.Reserved),
		Unfulfillable: add(u.Unfulfillable, more.Unfulfillable),
		Researching:   add(u.Researching, more.Researching),
		Inbound:       add(u.Inbound, more.Inbound),
	}
}

// Holding is what Amazon reports for one seller SKU.
type Holding struct {
	Listing sku.Listing
	// FNSKU names the stock itself. Holdings that share it are the same units, reported for several
	// listings or in several marketplaces.
	FNSKU string
	Units
}

// Booked is what inventory has of a SKU in the warehouse.
type Booked struct {
	Units
	// Counted is false for a row that only transfers and adjustments have filled.
	Counted bool
}

// Recipes say what one unit of each mapped listing is in the warehouse.
type Recipes map[sku.Listing][]sku.Item

// Count is what a master SKU's row is to be set to.
type Count struct {
	SKU sku.Master
	Units
	Before Booked
}

// Changes reports whether the count differs from the books.
func (c Count) Changes() bool {
	c.Inbound = 0
	return c.Units != c.Before.Units
}

// Plan is what some holdings mean for the warehouse.
type Plan struct {
	// Counts are by SKU.
	Counts []Count
	// Unmapped are the listings whose units are left out until they are mapped.
	Unmapped []sku.Listing
}

// NewPlan takes the holdings for all that Amazon has, so a SKU that they lack goes to 0.
func NewPlan(holdings []Holding, recipes Recipes, books map[sku.Master]Booked) Plan {
	var plan Plan
	held := map[sku.Master]Units{}
	for _, h := range distinct(holdings, recipes) {
		if len(recipes[h.Listing]) == 0 && h.OnHand() > 0 {
			plan.Unmapped = append(plan.Unmapped, h.Listing)
		}
		for _, item := range recipes[h.Listing] {
			held[item.SKU] = held[item.SKU].plus(h.Units, item.Quantity)
		}
	}
	for master, booked := range books {
		_, reported := held[master]
		// What a transfer has brought may be the very units of a listing that is not mapped yet.
		if !reported && (booked.Counted || len(plan.Unmapped) == 0) {
			held[master] = Units{}
		}
	}
	for _, master := range slices.Sorted(maps.Keys(held)) {
		if held[master].OnHand() > 0 || books[master].OnHand() > 0 {
			plan.Counts = append(plan.Counts, Count{SKU: master, Units: held[master], Before: books[master]})
		}
	}
	slices.Sort(plan.Unmapped)
	plan.Unmapped = slices.Compact(plan.Unmapped)
	return plan
}

// distinct keeps one holding of each stock: a mapped one if there is any, and of those the largest.
func distinct(holdings []Holding, recipes Recipes) []Holding {
	type stock struct {
		fnsku   string
		listing sku.Listing
	}
	mapped := func(h Holding) int { return min(1, len(recipes[h.Listing])) }
	best := map[stock]Holding{}
	for _, h := range holdings {
		key := stock{fnsku: h.FNSKU}
		if h.FNSKU == "" {
			key.listing = h.Listing
		}
		other, seen := best[key]
		if !seen || cmp.Or(mapped(h)-mapped(other), cmp.Compare(h.OnHand(), other.OnHand()), cmp.Compare(other.Listing, h.Listing)) > 0 {
			best[key] = h
		}
	}
	return slices.Collect(maps.Values(best))
}
