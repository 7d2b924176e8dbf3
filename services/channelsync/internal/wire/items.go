package wire

import (
	"cmp"
	"strings"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// Items reads a listing's ids as SKU mapping has them.
func Items(ids *skumappingv1.PlatformIds) listing.Items {
	items := listing.Items{IDs: listing.IDs{Item: ids.GetItemId(), Model: ids.GetModelId(), InventoryItem: ids.GetInventoryItemId()}}
	for _, more := range ids.GetMoreItems() {
		items.More = append(items.More, listing.IDs{Item: more.GetItemId(), Model: more.GetModelId(), InventoryItem: more.GetInventoryItemId()})
	}
	return items
}

// itemID is empty for a listing that is on one item.
func itemID(l *listing.Listing, f listing.Figure) string {
	if len(l.MoreIDs) == 0 {
		return ""
	}
	ids := l.IDsOf(f)
	return cmp.Or(strings.Trim(ids.Item+"-"+ids.Model, "-"), ids.InventoryItem)
}
