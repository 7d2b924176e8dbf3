package sku

import (
	"cmp"
	"slices"
)

// Item is a quantity of a master SKU. Its JSON form is stored.
type Item struct {
	SKU      Master `json:"sku"`
	Quantity int64  `json:"quantity"`
}

// Totals adds up items by master SKU.
type Totals map[Master]int64

// Add counts items the given number of times. It returns the first SKU that passes MaxQuantity,
// and false. With every factor within that limit, no product overflows.
func (t Totals) Add(items []Item, times int64) (Master, bool) {
	for _, item := range items {
		t[item.SKU] += item.Quantity * times
		if t[item.SKU] > MaxQuantity {
			return item.SKU, false
		}
	}
	return "", true
}

// Items returns the totals sorted by SKU.
func (t Totals) Items() []Item {
	items := make([]Item, 0, len(t))
	for master, quantity := range t {
		items = append(items, Item{SKU: master, Quantity: quantity})
	}
	slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.SKU, b.SKU) })
	return items
}
