// Package wire gives the catalog's values their public form, for answers and events alike.
package wire

import (
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

func Product(p catalog.Product) *skumappingv1.Product {
	product := &skumappingv1.Product{Sku: string(p.SKU), Name: p.Name, Etag: p.Revision.Etag()}
	for _, c := range p.Components {
		product.Components = append(product.Components, &skumappingv1.Item{Sku: c.Code, Quantity: c.Quantity})
	}
	return product
}

func Listing(l catalog.Listing) *skumappingv1.Listing {
	return &skumappingv1.Listing{
		ChannelId:  string(l.Channel),
		ListingSku: string(l.SKU),
		Title:      l.Title,
		Components: components(l.Components),
		Etag:       l.Revision.Etag(),
	}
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

// Items multiplies items by times.
func Items(items []sku.Item, times int64) []*skumappingv1.Item {
	messages := make([]*skumappingv1.Item, len(items))
	for i, item := range items {
		messages[i] = &skumappingv1.Item{Sku: string(item.SKU), Quantity: item.Quantity * times}
	}
	return messages
}
