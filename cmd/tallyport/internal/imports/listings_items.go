package imports

import (
	"cmp"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

// maxItems is how many of a platform's items SKU mapping takes for one listing.
const maxItems = 50

// platformItem is one thing that a platform sells under a listing's SKU.
type platformItem struct{ item, model, inventoryItem string }

// joined fills in what each of the two lacks. It reports false if they are different items.
func (p platformItem) joined(other platformItem) (platformItem, bool) {
	ours := platformItem{cmp.Or(p.item, other.item), cmp.Or(p.model, other.model), cmp.Or(p.inventoryItem, other.inventoryItem)}
	theirs := platformItem{cmp.Or(other.item, p.item), cmp.Or(other.model, p.model), cmp.Or(other.inventoryItem, p.inventoryItem)}
	return ours, ours == theirs
}

// addItem takes a row with other ids for one more item with the same SKU.
func (l *listing) addItem(row *table.Row) {
	given := platformItem{row.Code(fieldItem), row.Code(fieldModel), row.Code(fieldInventoryItem)}
	if given == (platformItem{}) {
		return
	}
	for i, known := range l.items {
		both, same := known.joined(given)
		if same {
			l.items[i] = both
			return
		}
		if known.item == given.item && row.Layout() == shopeeSalesInfo && !row.Filled(fieldListing) {
			row.Fail("the item %s has several variations, and this one has neither a name nor a SKU: its parent's SKU %q stands for other goods too", given.item, l.code)
			return
		}
	}
	if len(l.items) == maxItems {
		row.Fail("listing %q is on more than %d items: give different goods different SKUs", l.code, maxItems)
		return
	}
	l.items = append(l.items, given)
}

func (l *listing) platformIDs() *skumappingv1.PlatformIds {
	ids := &skumappingv1.PlatformIds{Asin: l.asin}
	for i, p := range l.items {
		if i == 0 {
			ids.ItemId, ids.ModelId, ids.InventoryItemId = p.item, p.model, p.inventoryItem
		} else {
			ids.MoreItems = append(ids.MoreItems, &skumappingv1.PlatformItem{ItemId: p.item, ModelId: p.model, InventoryItemId: p.inventoryItem})
		}
	}
	return ids
}
