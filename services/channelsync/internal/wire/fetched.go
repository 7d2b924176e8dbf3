package wire

import (
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/catalogue"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// FetchedListing is a verdict as an edit of SKU mapping: a listing, and the paths of its mask.
func FetchedListing(channel listing.ChannelID, name sku.Listing, v catalogue.Verdict) (m *skumappingv1.Listing, paths []string) {
	ids := &skumappingv1.PlatformIds{Asin: v.Details.ASIN}
	m = &skumappingv1.Listing{ChannelId: string(channel), ListingSku: string(name), Title: v.Details.Title, Gtin: v.Details.Barcode, PlatformIds: ids}
	paths = []string{"listing_sku"} // an empty mask would mean the populated fields
	if v.Details.Title != "" {
		paths = append(paths, "title")
	}
	if v.Details.Barcode != "" {
		paths = append(paths, "gtin")
	}
	if v.Details.ASIN != "" {
		paths = append(paths, "platform_ids.asin")
	}
	if v.Fulfilled != nil {
		m.PlatformFulfilled = *v.Fulfilled
		paths = append(paths, "platform_fulfilled")
	}
	if v.Items != nil {
		ids.ItemId, ids.ModelId, ids.InventoryItemId = v.Items.Item, v.Items.Model, v.Items.InventoryItem
		for _, more := range v.Items.More {
			ids.MoreItems = append(ids.MoreItems, &skumappingv1.PlatformItem{ItemId: more.Item, ModelId: more.Model, InventoryItemId: more.InventoryItem})
		}
		paths = append(paths, "platform_ids.item_id", "platform_ids.model_id", "platform_ids.inventory_item_id", "platform_ids.more_items")
	}
	return m, paths
}
