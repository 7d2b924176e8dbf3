// Package variation names what a platform sells without a SKU. Orders, fetched listings and files
// must all come to the same name, so it is made of the platform's ids, which never change.
package variation

import (
	"cmp"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Shopee names a model of an item. An item without variations has the model 0.
func Shopee(item, model string) sku.Listing { return sku.Listing(item + "-" + cmp.Or(model, "0")) }

// TikTok names a SKU by TikTok Shop's own id for it.
func TikTok(id string) sku.Listing { return sku.Listing(id) }

// Shopify names a variant.
func Shopify(id string) sku.Listing { return sku.Listing("variant-" + id) }
