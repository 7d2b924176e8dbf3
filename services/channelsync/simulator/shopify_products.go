package simulator

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

const variantPrefix = "gid://shopify/ProductVariant/"

// shopifyVariant is a variant's id, which is not its inventory item's.
func shopifyVariant(model int64) int64 { return model + 1<<40 }

// variantID is nil for a custom item.
func (l Line) variantID() *int64 {
	if l.sold.model == 0 {
		return nil
	}
	return new(shopifyVariant(l.sold.model))
}

func (m *Market) shopifyVariantOf(l Line) object {
	if l.SKU == "" {
		return nil
	}
	return object{"id": fmt.Sprint(variantPrefix, shopifyVariant(l.sold.model)), "sku": orNull(l.shownSKU()), "inventoryItem": object{"tracked": m.tracks(l.SKU)}}
}

func (m *Market) shopifyChanged(r shopifyRequest, size int) (listings []*listing, next string) {
	_, since, _ := strings.Cut(r.Variables.Search, "updated_at:>=")
	from, err := time.Parse(time.RFC3339, cmp.Or(strings.Trim(since, "'"), iso(time.Time{})))
	if err != nil {
		m.breach("the search %q is malformed", r.Variables.Search)
	}
	all := slices.DeleteFunc(slices.Clone(m.listings), func(l *listing) bool { return l.updated.Before(from) })
	return page(all, r.Variables.After, size)
}

func (m *Market) shopifyVariants(r shopifyRequest) (data object, cost int) {
	listings, next := m.shopifyChanged(r, 100)
	return object{"productVariants": m.ifGranted(ProductsScope, object{"pageInfo": pageInfo(next), "nodes": each(listings, func(l *listing) object {
		return object{
			"id": fmt.Sprint(variantPrefix, shopifyVariant(l.model)), "sku": orNull(l.shownSKU()),
			"displayName": l.title + " - Default Title", "barcode": orNull(l.barcode),
			"inventoryItem": object{"id": fmt.Sprint(itemPrefix, l.model), "requiresShipping": true},
		}
	})})}, 2 + 2*len(listings)
}

func (m *Market) shopifyInventoryItems(r shopifyRequest) (data object, cost int) {
	listings, next := m.shopifyChanged(r, 200)
	return object{"inventoryItems": object{"pageInfo": pageInfo(next), "nodes": each(listings, func(l *listing) object {
		return object{"id": fmt.Sprint(itemPrefix, l.model), "sku": orNull(l.shownSKU())}
	})}}, 2 + len(listings)
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
