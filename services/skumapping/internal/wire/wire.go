// Package wire gives the catalog's values their public form, for answers and events alike.
package wire

import (
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

func Product(p catalog.Product) *skumappingv1.Product {
	product := &skumappingv1.Product{
		Sku: string(p.SKU), Name: p.Name, Gtin: string(p.GTIN), HsCode: p.HSCode, DeclaredValue: p.DeclaredValue.Proto(), Etag: p.Revision.Etag(),
		WeightGrams: p.WeightGrams, Size: Size(p.Size),
	}
	for _, c := range p.Components {
		product.Components = append(product.Components, &skumappingv1.Item{Sku: c.Code, Quantity: c.Quantity})
	}
	for _, w := range p.Warehouses {
		product.WarehouseItems = append(product.WarehouseItems, &skumappingv1.WarehouseItem{WarehouseId: string(w.Warehouse), ItemCode: string(w.Code), Bin: w.Bin})
	}
	return product
}

// Size is nil for one that is not known.
func Size(s catalog.Size) *skumappingv1.Size {
	if s == (catalog.Size{}) {
		return nil
	}
	return &skumappingv1.Size{LengthMm: s.Length, WidthMm: s.Width, HeightMm: s.Height}
}

func Listing(l catalog.Listing) *skumappingv1.Listing {
	listing := &skumappingv1.Listing{
		ChannelId:         string(l.Channel),
		ListingSku:        string(l.SKU),
		Title:             l.Title,
		Components:        components(l.Components),
		PlatformFulfilled: l.PlatformFulfilled,
		Gtin:              string(l.GTIN),
		ByRule:            Item(l.ByRule),
		Etag:              l.Revision.Etag(),
	}
	for _, p := range l.Promotions {
		listing.Promotions = append(listing.Promotions, &skumappingv1.Promotion{
			Name: p.Name, StartTime: stamp.Proto(p.From), EndTime: stamp.Proto(p.Until), Components: components(p.Components),
		})
	}
	if ids := l.PlatformIDs; !ids.IsZero() {
		listing.PlatformIds = &skumappingv1.PlatformIds{Asin: ids.ASIN, ItemId: ids.ItemID, ModelId: ids.ModelID, InventoryItemId: ids.InventoryItemID}
		for _, item := range ids.More {
			more := &skumappingv1.PlatformItem{ItemId: item.ItemID, ModelId: item.ModelID, InventoryItemId: item.InventoryItemID}
			listing.PlatformIds.MoreItems = append(listing.PlatformIds.MoreItems, more)
		}
	}
	return listing
}

func RuleSet(s catalog.RuleSet) *skumappingv1.RuleSet {
	set := &skumappingv1.RuleSet{ChannelId: string(s.Channel), Etag: s.Revision.Etag()}
	for _, r := range s.Rules {
		rule := new(skumappingv1.Rule)
		switch r.Kind {
		case catalog.StripPrefix:
			rule.Kind = &skumappingv1.Rule_StripPrefix{StripPrefix: r.Text}
		case catalog.StripSuffix:
			rule.Kind = &skumappingv1.Rule_StripSuffix{StripSuffix: r.Text}
		case catalog.Pattern:
			rule.Kind = &skumappingv1.Rule_Pattern{Pattern: r.Text}
		case catalog.SameAsMaster:
			rule.Kind = &skumappingv1.Rule_SameAsMaster{SameAsMaster: true}
		}
		set.Rules = append(set.Rules, rule)
	}
	return set
}

// Item is nil for the zero item.
func Item(item sku.Item) *skumappingv1.Item {
	if item.SKU == "" {
		return nil
	}
	return &skumappingv1.Item{Sku: string(item.SKU), Quantity: item.Quantity}
}

func components(parts []catalog.Component) []*skumappingv1.Component {
	messages := make([]*skumappingv1.Component, len(parts))
	for i, c := range parts {
		messages[i] = &skumappingv1.Component{Quantity: c.Quantity, Part: &skumappingv1.Component_Sku{Sku: c.Code}}
		if c.IsListing() {
			messages[i].Part = &skumappingv1.Component_Listing{Listing: &skumappingv1.ListingKey{ChannelId: string(c.Channel), ListingSku: c.Code}}
		}
	}
	return messages
}

func Kits(kits kit.List) (messages []*skumappingv1.Kit) {
	for _, k := range kits {
		messages = append(messages, &skumappingv1.Kit{Sku: string(k.SKU), Quantity: k.Quantity, Recipe: Items(k.Recipe, 1), InnerKits: Items(k.Inner, 1)})
	}
	return messages
}

// Items multiplies items by times.
func Items(items []sku.Item, times int64) []*skumappingv1.Item {
	messages := make([]*skumappingv1.Item, len(items))
	for i, item := range items {
		messages[i] = &skumappingv1.Item{Sku: string(item.SKU), Quantity: item.Quantity * times}
	}
	return messages
}
