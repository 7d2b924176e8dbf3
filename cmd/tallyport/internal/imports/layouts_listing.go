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
	Name: shopeeSalesInfo,
	Columns: columns{
		fieldItem: shopeeItem, fieldModel: shopeeModel, fieldListing: shopeeSKU, fieldParent: shopeeParent, fieldVariation: shopeeVariation,
		fieldTitle: {"et_title_product_name"}, fieldBarcode: {"ps_gtin_code"},
	},
	Required:   required{{fieldItem}, {fieldListing, fieldParent}},
	DataStarts: fields{fieldItem},
	Group:      fieldItem, Shared: fields{fieldTitle},
}, {
	Name: tikTokProducts,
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
		fieldListing: {
			"listing", "listing sku",
			"MSKU | platform sku | 平台SKU | 店铺SKU | 卖家SKU | 在线SKU | 线上SKU | 销售SKU | 渠道SKU | 线上商品编码 | 平台商品编码 | 店铺商品编码 | 平台规格编码 | 平台商家编码",
		},
		fieldSKU:      {"sku", "master sku", masterSKUInChinese, "主SKU"},
		fieldQuantity: {"quantity", "qty", "组合数量 | 配对数量 | 对应数量 | 关联数量 | 映射数量 | 捆绑数量 | 单品数量", "数量"},
		fieldChannel:  {"channel", "channel id"}, fieldShop: shopHeaders,

		fieldPart: {"part", "组件序号 | 子件序号"}, fieldByRule: {"by rule"},
		fieldComponent: {"component listing"}, fieldComponentChannel: {"component channel"},

		fieldPromotion: {"promotion", "促销名称 | 活动名称"},
		fieldStart:     {"promotion start", "促销开始时间 | 活动开始时间"},
		fieldEnd:       {"promotion end", "促销结束时间 | 活动结束时间"},

		fieldTitle: {"title", "标题", "商品标题", "产品标题", "平台商品名称", "线上商品名称", "商品名称", "产品名称", "品名"},
		fieldGTIN:  {"gtin"}, fieldPlatform: {"platform fulfilled", "平台发货 | 是否平台发货"},
		fieldASIN: {"asin"}, fieldItem: {"item id"}, fieldModel: {"model id"}, fieldInventoryItem: {"inventory item id"},
	},
	Required: required{{fieldListing}, {fieldSKU, fieldComponent}},
	Words:    words{fieldPlatform: yesOrNo},
}}
