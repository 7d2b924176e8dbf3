package imports

import (
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/variation"
)

const (
	shopeeSalesInfo = "Shopee sales info"
	tikTokProducts  = "TikTok Shop products"
	tikTokOrders    = "TikTok Shop orders"
)

// listingOf reads a row's listing SKU. A product with no variations may have only a parent SKU. A
// variation with no SKU is named as channel sync names it, since its parent's stands for other goods too.
func listingOf(row *table.Row) sku.Listing {
	layout := row.Layout()
	switch {
	case row.Filled(fieldListing):
	case !isVariation(row) && row.Filled(fieldParent):
		return row.Listing(fieldParent)
	case layout == shopeeSalesInfo && !isVariation(row):
		return variation.Shopee(row.ID(fieldItem), "")
	case layout == shopeeSalesInfo && row.Filled(fieldModel):
		return variation.Shopee(row.ID(fieldItem), row.ID(fieldModel))
	case (layout == tikTokProducts || layout == tikTokOrders) && row.Filled(fieldModel):
		return variation.TikTok(row.ID(fieldModel))
	case isVariation(row):
		row.Fail("%s is blank, and the file has no id for the variation %q: give it a SKU on the platform, or leave it to channel sync, which knows it by its id",
			row.Header(fieldListing), row.Label(fieldVariation))
	}
	return row.Listing(fieldListing)
}

func isVariation(row *table.Row) bool {
	if row.Has(fieldVariation) {
		return row.Filled(fieldVariation)
	}
	return row.Filled(fieldModel) && row.Text(fieldModel) != "0"
}
