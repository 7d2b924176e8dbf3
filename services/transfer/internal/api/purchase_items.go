package api

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
)

func orderedItems(fields *apierr.Fields, lines []*transferv1.PurchaseItem) []purchase.Item {
	parsed := make([]purchase.Item, len(lines))
	for i, line := range lines {
		parsed[i] = purchase.Item{SKU: fields.Master(line.GetSku(), "lines[%d].sku", i), Quantity: line.GetQuantity()}
		parsed[i].Cost = parsePrice(fields, line, fmt.Sprintf("lines[%d].", i))
	}
	return addUp(fields, parsed)
}

func receivedItems(fields *apierr.Fields, lines []*transferv1.ReceiptItem) []purchase.Item {
	parsed := make([]purchase.Item, len(lines))
	for i, line := range lines {
		parsed[i] = purchase.Item{
			SKU: fields.Master(line.GetSku(), "lines[%d].sku", i), Label: fields.Label(line, "lines[%d].", i),
			Quantity: line.GetQuantity(), Damaged: line.GetDamaged(),
		}
		if line.GetDamaged() > line.GetQuantity() {
			fields.Fail(fmt.Sprintf("lines[%d].damaged", i), "must be part of quantity, which is all that came")
		}
	}
	return addUp(fields, parsed)
}

// addUp joins the items of each SKU and label, and sorts them, so that a request's hash does not
// depend on how they were written.
func addUp(fields *apierr.Fields, parsed []purchase.Item) []purchase.Item {
	sums := make(map[purchase.Item]purchase.Item, len(parsed))
	for _, item := range parsed {
		key := purchase.Item{SKU: item.SKU, Label: item.Label}
		earlier, again := sums[key]
		if again && !earlier.Cost.Same(item.Cost) {
			fields.Fail("lines", "give %s two unit costs: give it one, or make two orders", item.SKU)
		}
		item.Quantity += earlier.Quantity
		item.Damaged += earlier.Damaged
		if item.Quantity > sku.MaxQuantity {
			fields.Fail("lines", "come to more than %d of %s", sku.MaxQuantity, item.SKU)
		}
		sums[key] = item
	}
	return slices.SortedFunc(maps.Values(sums), func(a, b purchase.Item) int {
		return cmp.Or(cmp.Compare(a.SKU, b.SKU), cmp.Compare(a.Lot, b.Lot), cmp.Compare(a.Expiry, b.Expiry))
	})
}
