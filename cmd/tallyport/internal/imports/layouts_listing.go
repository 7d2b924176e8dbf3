package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

var listingLayouts = []table.Layout{{
	Name: "Amazon All Listings",
	Columns: columns{
		fieldListing: amazonSKU, fieldTitle: {"item-name", "商品名", "商品名称"}, fieldASIN: {"asin1"}, fieldBarcode: {"product-id", "商品ID"}, fieldPlatform: amazonFulfilment,
	},
	Required: required{{fieldListing}, {fieldPlatform}},
	Words:    words{fieldPlatform: byAmazon},
	Unquoted: true,
}, {
	Name: "Shopify products or inventory",
	Columns: columns{
		fieldHandle: shopifyHandle, fieldListing: shopifySKU, fieldVariation: shopifyOption, fieldTitle: {"Title"},
		fieldBarcode: {"Variant Barcode", "Barcode", "Variant Barcodes", "Barcodes"},
	},
	Required: required{{fieldHandle}, {fieldListing}},
	Content:  fields{fieldListing, fieldVariation},
	Group:    fieldHandle, Shared: fields{fieldTitle},
}, {
	Name: "Shopee sales info",
	Columns: columns{
		fieldItem: shopeeItem, fieldModel: {"et_title_variation_id"}, fieldListing: shopeeSKU, fieldParent: shopeeParent, fieldVariation: shopeeVariation,
		fieldTitle: {"et_title_product_name"}, fieldBarcode: {"ps_gtin_code"},
	},
	Required:   required{{fieldItem}, {fieldListing, fieldParent}},
	DataStarts: fields{fieldItem},
	Group:      fieldItem, Shared: fields{fieldTitle},
}, {
	Name: "TikTok Shop products",
	Columns: columns{
		fieldListing: {"seller_sku"}, fieldTitle: {"product_name"}, fieldItem: {"product_id"}, fieldModel: {"sku_id"}, fieldBarcode: {"gtin_code"},
		fieldPrice: {"price"},
	},
	Required:   required{{fieldListing}, {fieldTitle}, {fieldItem, fieldPrice}},
	DataStarts: fields{fieldItem, fieldPrice},
	Example:    tikTokExample,
}, {
	Name: "Tallyport listings",
	Columns: columns{
		fieldListing: {"listing", "listing sku"}, fieldChannel: {"channel", "channel id"}, fieldPart: {"part"}, fieldSKU: {"sku", "master sku"},
		fieldComponent: {"component listing"}, fieldComponentChannel: {"component channel"}, fieldQuantity: {"quantity", "qty"}, fieldByRule: {"by rule"},
		fieldPromotion: {"promotion"}, fieldStart: {"promotion start"}, fieldEnd: {"promotion end"},
		fieldTitle: {"title"}, fieldGTIN: {"gtin"}, fieldPlatform: {"platform fulfilled"},
		fieldASIN: {"asin"}, fieldItem: {"item id"}, fieldModel: {"model id"}, fieldInventoryItem: {"inventory item id"},
	},
	Required: required{{fieldListing}, {fieldSKU, fieldComponent}},
	Words:    words{fieldPlatform: yesOrNo},
}}
