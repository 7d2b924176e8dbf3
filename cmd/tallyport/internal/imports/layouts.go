package imports

import (
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// The fields, under the names that --columns takes.
const (
	fieldWarehouse table.Field = "warehouse"
	fieldQuantity  table.Field = "quantity"
	// In a stock file, fieldSKU may hold master SKUs or the warehouse's item codes.
	fieldSKU         table.Field = "sku"
	fieldMaster      table.Field = "master_sku"
	fieldItemCode    table.Field = "item_code"
	fieldNewQuantity table.Field = "new_quantity"
	fieldShortfall   table.Field = "shortfall"

	fieldListing   table.Field = "listing"
	fieldParent    table.Field = "parent"
	fieldVariation table.Field = "variation"
	fieldHandle    table.Field = "handle"
	fieldPrice     table.Field = "price"
	fieldPlatform  table.Field = "platform_fulfilled"

	fieldChannel          table.Field = "channel"
	fieldPart             table.Field = "part"
	fieldComponent        table.Field = "component_listing"
	fieldComponentChannel table.Field = "component_channel"
	fieldByRule           table.Field = "by_rule"
	fieldPromotion        table.Field = "promotion"
	fieldStart            table.Field = "promotion_start"
	fieldEnd              table.Field = "promotion_end"
	fieldTitle            table.Field = "title"
	fieldGTIN             table.Field = "gtin"
	// fieldBarcode is a GTIN where it is a valid one: platforms let sellers put anything there.
	fieldBarcode       table.Field = "barcode"
	fieldASIN          table.Field = "asin"
	fieldItem          table.Field = "item_id"
	fieldModel         table.Field = "model_id"
	fieldInventoryItem table.Field = "inventory_item_id"

	fieldCarton   table.Field = "carton"
	fieldValue    table.Field = "unit_value"
	fieldType     table.Field = "type"
	fieldAmount   table.Field = "amount"
	fieldCurrency table.Field = "currency"

	fieldOrder     table.Field = "order"
	fieldOrderName table.Field = "order_name"
	fieldTime      table.Field = "time"
	// These say yes for a row that needs no stock.
	fieldStatus     table.Field = "status"
	fieldLineStatus table.Field = "line_status"
	fieldPayment    table.Field = "payment_status"
	fieldCancelled  table.Field = "cancelled"
	fieldShipping   table.Field = "requires_shipping"
)

type (
	fields   = []table.Field
	columns  = map[table.Field][]string
	required = [][]table.Field
	words    = map[table.Field]table.Words
)

// What several layouts of one platform share.
var (
	amazonSKU        = []string{"seller-sku", "出品者SKU", "卖家 SKU"}
	amazonFulfilment = []string{"fulfillment-channel", "fulfilment-channel", "フルフィルメント・チャンネル", "配送渠道"}
	byAmazon         = table.Words{No: []string{"", "DEFAULT", "Merchant", "MFN"}, Yes: []string{"AMAZON*", "AFN"}}

	shopifyHandle = []string{"Handle", "URL handle"}
	shopifySKU    = []string{"Variant SKU", "SKU"}
	shopifyOption = []string{"Option1 Value"}

	shopeeItem      = []string{"et_title_product_id"}
	shopeeSKU       = []string{"et_title_variation_sku"}
	shopeeParent    = []string{"et_title_parent_sku"}
	shopeeVariation = []string{"et_title_variation_name"}

	yesOrNo = table.Words{No: []string{"", "no", "n", "false", "0"}, Yes: []string{"yes", "y", "true", "1"}}

	// closed is an order's status in any platform's words.
	closed = table.Words{
		No: []string{
			"", "Pending", "Pending Availability", "Unshipped", "Partially Shipped", "Unpaid", "Paid", "To ship", "Ready to ship", "Processed",
			"Awaiting shipment", "Awaiting collection", "On hold", "In cancel", "Open", "New", "Confirmed", "Processing", "Unfulfilled", "Partial",
			"Belum Bayar", "Belum dibayar", "Perlu Dikirim", "待付款", "待发货", "待出货", "待出貨",
		},
		Yes: []string{
			"Cancelled", "Canceled", "Shipped*", "Shipping", "In transit", "Delivered", "Completed", "Order received*", "To confirm receive",
			"Unfulfillable", "Fulfilled", "Restocked", "Refunded", "Returned", "Not eligible",
			"Batal", "Dibatalkan", "Dikirim", "Sedang Dikirim", "Telah Dikirim", "Selesai", "已取消", "已发货", "运送中", "已完成",
		},
	}
)

// In each table a platform's layout comes before Tallyport's own, which asks for less.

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

var packingLayouts = []table.Layout{{
	Name: "Tallyport packing list",
	Columns: columns{
		fieldSKU: {"sku", "master sku"}, fieldQuantity: {"quantity", "qty"}, fieldCarton: {"carton", "carton id", "carton no"},
		fieldValue: {"unit value", "declared value"}, fieldCurrency: {"currency"},
	},
	Required: required{{fieldSKU}, {fieldQuantity}},
}}

var (
	statementLayouts = []table.Layout{{
		Name: "Tallyport statement",
		Columns: columns{
			fieldChannel: {"channel", "channel id"}, fieldOrder: {"order", "order id"}, fieldType: {"type"}, fieldAmount: {"amount"}, fieldCurrency: {"currency"},
		},
		Required: required{{fieldOrder}, {fieldType}, {fieldAmount}},
		Words:    words{fieldType: {No: []string{"refund*", "退款"}, Yes: []string{"coupon*", "voucher*", "优惠券"}}},
	}}
	// otherEntries are the types of a statement's rows that pay no buyer.
	otherEntries = []string{"sale", "order", "payment", "charge", "fee*", "payout", "transfer"}
)

// orderLayouts know some more words for the status than those above.
func orderLayouts(open, ended []string) []table.Layout {
	status := table.Words{No: slices.Concat(open, closed.No), Yes: slices.Concat(ended, closed.Yes)}
	status.No = slices.DeleteFunc(status.No, func(word string) bool { return table.Among(word, ended) })
	return []table.Layout{{
		Name:     "Amazon Unshipped Orders",
		Columns:  columns{fieldOrder: {"order-id"}, fieldListing: {"sku"}, fieldQuantity: {"quantity-to-ship"}, fieldTime: {"purchase-date"}},
		Required: required{{fieldOrder}, {fieldListing}, {fieldQuantity}, {fieldTime}},
		Unquoted: true,
	}, {
		Name: "Amazon All Orders",
		Columns: columns{
			fieldOrder: {"amazon-order-id"}, fieldListing: {"sku"}, fieldQuantity: {"quantity"}, fieldTime: {"purchase-date"},
			fieldStatus: {"order-status"}, fieldLineStatus: {"item-status"}, fieldPlatform: amazonFulfilment,
		},
		Required: required{{fieldOrder}, {fieldListing}, {fieldQuantity}, {fieldStatus}, {fieldPlatform}},
		Words:    words{fieldStatus: status, fieldLineStatus: status, fieldPlatform: byAmazon},
		Unquoted: true,
	}, {
		Name: "Shopify orders",
		Columns: columns{
			fieldOrder: {"Id"}, fieldOrderName: {"Name"}, fieldListing: {"Lineitem sku"}, fieldQuantity: {"Lineitem quantity"}, fieldTime: {"Created at"},
			fieldStatus: {"Fulfillment Status"}, fieldLineStatus: {"Lineitem fulfillment status"}, fieldPayment: {"Financial Status"},
			fieldCancelled: {"Cancelled at"}, fieldShipping: {"Lineitem requires shipping"},
		},
		Required: required{{fieldOrder}, {fieldOrderName}, {fieldListing}, {fieldQuantity}},
		Words: words{
			fieldStatus: status, fieldLineStatus: status,
			fieldPayment:   {No: []string{"", "paid", "pending", "authorized", "unpaid", "due", "partially*"}, Yes: []string{"refunded", "voided", "expired"}},
			fieldCancelled: {No: []string{""}, Yes: []string{"*"}},
			fieldShipping:  {No: []string{"", "true"}, Yes: []string{"false"}},
		},
		Group: fieldOrderName, Shared: fields{fieldOrder, fieldTime, fieldStatus, fieldPayment, fieldCancelled},
	}, {
		Name: "Shopee orders",
		Columns: columns{
			fieldOrder: {"Order ID", "No. Pesanan"}, fieldStatus: {"Order Status", "Status Pesanan"}, fieldTime: {"Order Creation Date", "Waktu Pesanan Dibuat"},
			fieldListing: {"SKU Reference No.", "Nomor Referensi SKU"}, fieldParent: {"Parent SKU Reference No.", "SKU Induk"},
			fieldVariation: {"Variation Name", "Nama Variasi"}, fieldQuantity: {"Quantity", "Jumlah"},
		},
		Required: required{{fieldOrder}, {fieldStatus}, {fieldListing}, {fieldQuantity}},
		Words:    words{fieldStatus: status},
	}, {
		Name: "TikTok Shop orders",
		Columns: columns{
			fieldOrder: {"Order ID"}, fieldStatus: {"Order Status"}, fieldListing: {"Seller SKU"}, fieldQuantity: {"Quantity"}, fieldTime: {"Created Time"},
			fieldPlatform: {"Fulfillment Type"},
		},
		Required:   required{{fieldOrder}, {fieldStatus}, {fieldListing}, {fieldQuantity}},
		Words:      words{fieldStatus: status, fieldPlatform: {No: []string{"", "Fulfillment by seller"}, Yes: []string{"Fulfillment by TikTok*", "Fulfilled by TikTok*"}}},
		DataStarts: fields{fieldOrder, fieldQuantity},
	}, {
		Name: "Tallyport orders",
		Columns: columns{
			fieldOrder: {"order", "order id"}, fieldSKU: {"sku"}, fieldListing: {"listing", "listing sku"}, fieldQuantity: {"quantity", "qty"},
			fieldTime: {"order time"}, fieldStatus: {"order status", "status"},
		},
		Required: required{{fieldOrder}, {fieldSKU, fieldListing}, {fieldQuantity}},
		Words:    words{fieldStatus: status},
	}}
}
