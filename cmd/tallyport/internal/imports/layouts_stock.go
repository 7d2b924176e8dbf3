package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

var stockLayouts = []table.Layout{{
	Name:     "Amazon All Listings",
	Columns:  columns{fieldListing: amazonSKU, fieldQuantity: {"quantity", "在庫数", "数量"}, fieldPlatform: amazonFulfilment},
	Required: required{{fieldListing}, {fieldQuantity}, {fieldPlatform}},
	Words:    words{fieldPlatform: byAmazon},
	Unquoted: true,
}, {
	Name: "Shopify products or inventory",
	Columns: columns{
		fieldHandle: shopifyHandle, fieldListing: shopifySKU, fieldVariation: shopifyOption, fieldWarehouse: {"Location"},
		fieldQuantity: {"On hand (current)", "On hand", "Variant Inventory Qty", "Inventory quantity"}, fieldNewQuantity: {"On hand (new)"},
	},
	Required: required{{fieldHandle}, {fieldListing}, {fieldQuantity}},
	Content:  fields{fieldListing, fieldVariation},
}, {
	Name: "Shopee sales info",
	Columns: columns{
		fieldItem: shopeeItem, fieldListing: shopeeSKU, fieldParent: shopeeParent, fieldVariation: shopeeVariation, fieldQuantity: {"et_title_variation_stock*"},
	},
	Required:   required{{fieldItem}, {fieldListing, fieldParent}, {fieldQuantity}},
	DataStarts: fields{fieldItem},
}, {
	Name:       "TikTok Shop products",
	Columns:    columns{fieldListing: {"seller_sku"}, fieldTitle: {"product_name"}, fieldPrice: {"price"}, fieldQuantity: {"warehouse_quantity*", "quantity"}},
	Required:   required{{fieldListing}, {fieldTitle}, {fieldQuantity}},
	DataStarts: fields{fieldPrice, fieldQuantity},
	Example:    tikTokExample,
}, {
	Name:     "Tallyport stock export",
	Columns:  columns{fieldWarehouse: {"warehouse"}, fieldMaster: {"sku"}, fieldQuantity: {"quantity"}, fieldShortfall: {"shortfall"}},
	Required: required{{fieldWarehouse}, {fieldMaster}, {fieldQuantity}, {fieldShortfall}},
}, {
	Name: "Tallyport stock",
	Columns: columns{
		fieldWarehouse: {"warehouse", "warehouse id"}, fieldSKU: {"sku"}, fieldMaster: {"master sku"}, fieldItemCode: {"item code"}, fieldQuantity: {"quantity", "qty"},
	},
	Required: required{{fieldSKU, fieldMaster, fieldItemCode}, {fieldQuantity}},
}}
