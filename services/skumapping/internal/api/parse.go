package api

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

var (
	hsCode      = regexp.MustCompile(`^(\d{6,10})?$`)
	hsSeparator = strings.NewReplacer(".", "", " ", "")
)

func parseProduct(message *skumappingv1.Product) (catalog.Product, error) {
	var fields apierr.Fields
	product := catalog.Product{
		SKU:           fields.Master(message.GetSku(), "product.sku"),
		Name:          strings.TrimSpace(message.GetName()),
		GTIN:          fields.GTIN(message.GetGtin(), "product.gtin"),
		HSCode:        hsSeparator.Replace(message.GetHsCode()),
		DeclaredValue: money.Of(message.GetDeclaredValue()),
		WeightGrams:   message.GetWeightGrams(),
		Size:          parseSize(message.GetSize()),
	}
	if !hsCode.MatchString(product.HSCode) {
		fields.Fail("product.hs_code", "must be 6 to 10 digits")
	}
	for i, item := range message.GetComponents() {
		part := catalog.ProductRef(fields.Master(item.GetSku(), "product.components[%d].sku", i))
		product.Components = append(product.Components, catalog.Component{Ref: part, Quantity: item.GetQuantity()})
	}
	for i, item := range message.GetWarehouseItems() {
		field, warehouse := fmt.Sprintf("product.warehouse_items[%d]", i), catalog.WarehouseID(item.GetWarehouseId())
		if product.In(warehouse).Warehouse != "" {
			fields.Fail(field+".warehouse_id", "comes twice")
		}
		product.Warehouses = append(product.Warehouses, catalog.WarehouseItem{
			Warehouse: warehouse, Code: fields.OptionalMaster(item.GetItemCode(), field+".item_code"), Bin: item.GetBin(),
		})
	}
	return product, fields.Err()
}

func parseSize(message *skumappingv1.Size) catalog.Size {
	return catalog.Size{Length: message.GetLengthMm(), Width: message.GetWidthMm(), Height: message.GetHeightMm()}
}

// namesListing is the fields that several generated messages share.
type namesListing interface {
	GetChannelId() string
	GetListingSku() string
}

func parseListingRef(message namesListing, field string) (catalog.Ref, error) {
	var fields apierr.Fields
	ref := catalog.ListingRef(catalog.ChannelID(message.GetChannelId()), fields.Listing(message.GetListingSku(), field))
	return ref, fields.Err()
}

func parseListing(message *skumappingv1.Listing) (catalog.Listing, error) {
	fields := new(apierr.Fields)
	listing := catalog.Listing{
		Channel:           catalog.ChannelID(message.GetChannelId()),
		SKU:               fields.Listing(message.GetListingSku(), "listing.listing_sku"),
		Title:             strings.TrimSpace(message.GetTitle()),
		PlatformIDs:       parsePlatformIDs(fields, message.GetPlatformIds()),
		PlatformFulfilled: message.GetPlatformFulfilled(),
		GTIN:              fields.GTIN(message.GetGtin(), "listing.gtin"),
	}
	if len(message.GetComponents())+len(message.GetPromotions()) > 0 {
		listing.Components = parseComponents(fields, message.GetComponents(), listing.Channel, "listing.components")
		listing.Promotions = parsePromotions(fields, message.GetPromotions(), listing.Channel)
	}
	return listing, fields.Err()
}

func parsePlatformIDs(fields *apierr.Fields, message *skumappingv1.PlatformIds) catalog.PlatformIDs {
	ids := catalog.PlatformIDs{
		ASIN:         message.GetAsin(),
		PlatformItem: catalog.PlatformItem{ItemID: message.GetItemId(), ModelID: message.GetModelId(), InventoryItemID: message.GetInventoryItemId()},
	}
	for i, more := range message.GetMoreItems() {
		item := catalog.PlatformItem{ItemID: more.GetItemId(), ModelID: more.GetModelId(), InventoryItemID: more.GetInventoryItemId()}
		if item.ItemID == "" && item.InventoryItemID == "" {
			fields.Fail(fmt.Sprintf("listing.platform_ids.more_items[%d]", i), "needs an item_id or an inventory_item_id")
		}
		// An edit of the first item's ids alone may name one of the others.
		if item != ids.PlatformItem && !slices.Contains(ids.More, item) {
			ids.More = append(ids.More, item)
		}
	}
	return ids
}

func parsePromotions(fields *apierr.Fields, messages []*skumappingv1.Promotion, channel catalog.ChannelID) (promotions []catalog.Promotion) {
	for i, message := range messages {
		field := fmt.Sprintf("listing.promotions[%d]", i)
		span := catalog.Span{From: fields.Time(message.GetStartTime(), field+".start_time"), Until: fields.Time(message.GetEndTime(), field+".end_time")}
		if !span.Until.After(span.From) {
			fields.Fail(field+".end_time", "must be after start_time")
		}
		if j := slices.IndexFunc(promotions, func(p catalog.Promotion) bool { return p.From.Before(span.Until) && span.From.Before(p.Until) }); j >= 0 {
			fields.Fail(field, "overlaps promotions[%d]", j)
		}
		promotions = append(promotions, catalog.Promotion{
			Name: strings.TrimSpace(message.GetName()), Span: span, Components: parseComponents(fields, message.GetComponents(), channel, field+".components"),
		})
	}
	slices.SortFunc(promotions, func(a, b catalog.Promotion) int { return a.From.Compare(b.From) })
	return promotions
}

func parseComponents(fields *apierr.Fields, messages []*skumappingv1.Component, channel catalog.ChannelID, field string) []catalog.Component {
	if len(messages) == 0 {
		fields.Fail(field, "must have at least one component")
	}
	components := make([]catalog.Component, len(messages))
	for i, message := range messages {
		components[i].Quantity = message.GetQuantity()
		if key := message.GetListing(); key != nil {
			listing := fields.Listing(key.GetListingSku(), field+"[%d].listing.listing_sku", i)
			components[i].Ref = catalog.ListingRef(cmp.Or(catalog.ChannelID(key.GetChannelId()), channel), listing)
		} else {
			components[i].Ref = catalog.ProductRef(fields.Master(message.GetSku(), field+"[%d].sku", i))
		}
	}
	return components
}
