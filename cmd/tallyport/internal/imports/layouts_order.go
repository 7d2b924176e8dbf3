package imports

import (
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

var (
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
