package imports

import (
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// The fields that only order files have.
const (
	fieldShipTime   table.Field = "ship_time"
	fieldUpdateTime table.Field = "update_time"
	fieldShipped    table.Field = "shipped_quantity"
	fieldPurchased  table.Field = "purchased_quantity"
	fieldPayMethod  table.Field = "payment_method"
	fieldRefund     table.Field = "refund_status"
	fieldCountry    table.Field = "country"
	// fieldPlatformSKU is a listing, but counts only with no master SKU: beside one, an ERP repeats it for each part of a kit.
	fieldPlatformSKU table.Field = "platform_sku"
)

const (
	amazonUnshipped = "Amazon Unshipped Orders"
	shopifyOrders   = "Shopify orders"
	shopeeOrders    = "Shopee orders"
	ownOrders       = "Tallyport orders"
)

var orderLayouts = []table.Layout{{
	Name: amazonUnshipped,
	Columns: columns{
		fieldOrder: {"order-id"}, fieldListing: {"sku"}, fieldTime: {"purchase-date"}, fieldUpdateTime: {"reporting-date"},
		fieldQuantity: {"quantity-to-ship"}, fieldShipped: {"quantity-shipped"}, fieldPurchased: {"quantity-purchased"}, fieldCountry: {"ship-country"},
	},
	Required: required{{fieldOrder}, {fieldListing}, {fieldQuantity}, {fieldTime}},
	Unquoted: true,
}, {
	Name: "Amazon All Orders",
	Columns: columns{
		fieldOrder: {"amazon-order-id"}, fieldListing: {"sku"}, fieldQuantity: {"quantity"}, fieldTime: {"purchase-date"}, fieldUpdateTime: {"last-updated-date"},
		fieldStatus: {"order-status"}, fieldLineStatus: {"item-status"}, fieldPlatform: amazonFulfilment, fieldCountry: {"ship-country"},
	},
	Required: required{{fieldOrder}, {fieldListing}, {fieldQuantity}, {fieldStatus}, {fieldPlatform}},
	Words:    words{fieldPlatform: byAmazon},
	Unquoted: true,
}, {
	Name: shopifyOrders,
	Columns: columns{
		fieldOrder: {"Id"}, fieldOrderName: {"Name"}, fieldListing: {"Lineitem sku"}, fieldQuantity: {"Lineitem quantity"}, fieldTime: {"Created at"},
		fieldStatus: {"Fulfillment Status"}, fieldLineStatus: {"Lineitem fulfillment status"}, fieldShipTime: {"Fulfilled at"},
		fieldPayment: {"Financial Status"}, fieldPayMethod: {"Payment Method"}, fieldCancelled: {"Cancelled at"}, fieldShipping: {"Lineitem requires shipping"},
		fieldCountry: {"Shipping Country"},
	},
	Required: required{{fieldOrder}, {fieldOrderName}, {fieldListing}, {fieldQuantity}},
	Words:    words{fieldShipping: {No: []string{"", "true"}, Yes: []string{"false"}}},
	Group:    fieldOrderName, Shared: fields{fieldOrder, fieldTime, fieldStatus, fieldShipTime, fieldPayment, fieldPayMethod, fieldCancelled, fieldCountry},
}, {
	Name: shopeeOrders,
	Columns: columns{
		fieldOrder:     {"Order ID", "No. Pesanan", "订单编号"},
		fieldStatus:    {"Order Status", "Status Pesanan", "订单状态"},
		fieldTime:      {"Order Creation Date", "Waktu Pesanan Dibuat", "订单成立日期", "订单成立时间"},
		fieldShipTime:  {"Ship Time", "Waktu Pengiriman Diatur", "实际出货时间"},
		fieldListing:   {"SKU Reference No.", "Nomor Referensi SKU", "商品选项货号"},
		fieldParent:    {"Parent SKU Reference No.", "SKU Induk", "主商品货号"},
		fieldVariation: {"Variation Name", "Nama Variasi", "商品选项名称"},
		fieldQuantity:  {"Quantity", "Jumlah", "数量"},
		fieldCountry:   {"Country", "Negara", "国家", "国家/地区"},
	},
	Required: required{{fieldOrder}, {fieldStatus}, {fieldListing}, {fieldQuantity}},
}, {
	Name: tikTokOrders,
	Columns: columns{
		fieldOrder: {"Order ID"}, fieldStatus: {"Order Status"}, fieldListing: {"Seller SKU"}, fieldModel: {"SKU ID"}, fieldQuantity: {"Quantity"},
		fieldTime: {"Created Time"}, fieldShipTime: {"Shipped Time"}, fieldPlatform: {"Fulfillment Type"},
		fieldPreOrder: {"Normal or Pre-order"}, fieldCountry: {"Country"},
	},
	Required:   required{{fieldOrder}, {fieldStatus}, {fieldListing}, {fieldQuantity}},
	Words:      words{fieldPlatform: {No: []string{"", "Fulfillment by seller"}, Yes: []string{"Fulfillment by TikTok*", "Fulfilled by TikTok*"}}},
	DataStarts: fields{fieldOrder, fieldQuantity},
}, {
	Name: ownOrders,
	Columns: columns{
		// The platform's id comes before an ERP's own, since it is the one that channel sync uses.
		fieldOrder: {"order", "order id", "order no", "order number", "平台订单号", "平台单号", "线上订单号", "原始单号", "订单号", "订单编号", "销售单号"},
		fieldSKU:   skuHeaders, fieldListing: {"listing", "listing sku"}, fieldPlatformSKU: {"平台SKU", "在线SKU", "店铺SKU", "卖家SKU", "MSKU"},
		fieldQuantity:  {"quantity", "qty", "数量", "商品数量", "产品数量", "购买数量", "订购数量", "下单数量", "销售数量", "货品数量"},
		fieldShipped:   {"shipped quantity", "已发货数量", "已发数量", "已出货数量"},
		fieldWarehouse: warehouseHeaders, fieldUnit: unitHeaders, fieldPreOrder: preOrderHeaders,
		fieldCountry: {
			"ship to country", "ship to country code", "shipping country", "shipping country code", "ship country", "delivery country", "destination country", "recipient country",
			"收货国家二字码", "收货国家代码", "收货国家", "收货国家/地区", "收件国家", "收货人国家", "收件人国家", "目的国家", "目的国", "目的地国家",
			"country code", "country", "country/region", "buyer country", "国家二字码", "国家代码", "国家简码", "国家", "国家/地区", "买家国家",
		},

		fieldTime:       {"order time", "order date", "created at", "time", "下单时间", "下单日期", "订单时间", "订单日期", "订购时间", "订单创建时间", "创建时间", "交易时间", "付款时间", "支付时间"},
		fieldShipTime:   {"ship time", "ship date", "shipped at", "shipped time", "发货时间", "发货日期", "出库时间", "出货时间"},
		fieldUpdateTime: {"update time", "updated at", "更新时间", "最后更新时间", "修改时间"},

		fieldStatus:     {"order status", "status", "订单状态", "交易状态", "平台订单状态", "状态"},
		fieldLineStatus: {"line status", "item status", "shipping status", "fulfillment status", "fulfilment status", "发货状态", "子订单状态", "出货状态"},
		fieldPayment:    {"payment status", "financial status", "付款状态", "支付状态"},
		fieldPayMethod:  {"payment method", "付款方式", "支付方式"},
		fieldRefund:     {"refund status", "退款状态", "售后状态"},
		fieldCancelled:  {"cancelled at", "取消时间"},
	},
	Required: required{{fieldOrder}, {fieldSKU, fieldListing, fieldPlatformSKU}, {fieldQuantity}},
	Words:    words{fieldPreOrder: yesOrNo},
	Group:    fieldOrder, Shared: fields{fieldTime, fieldStatus, fieldPayment, fieldPayMethod, fieldWarehouse, fieldCountry},
}}

// statusWords say how far an order or a line has come, in any platform's or ERP's words.
var statusWords = vocabulary{
	{unpaid, []string{
		"Pending", "Pending Availability", "Pending payment", "Awaiting payment", "Unpaid", "Belum Bayar", "Belum dibayar",
		"待付款", "未付款", "待支付", "未支付", "等待付款", "等待买家付款", "尚未付款",
	}},
	{paid, []string{
		"Paid", "Unshipped", "Not shipped", "Unfulfilled", "Partial", "Partially Shipped", "Partially shipping", "Partially fulfilled", "To ship", "Ready to ship",
		"Processed", "Processing", "Awaiting shipment", "Awaiting collection", "On hold", "In cancel", "Open", "New", "Confirmed", "COD", "Cash on delivery",
		"Perlu Dikirim", "Pembatalan diajukan",
		"已付款", "已支付", "货到付款", "待审核", "已付款待审核", "已审核", "已客审", "待处理", "处理中", "已确认", "待配货", "配货中", "已配货", "待打单", "已打单", "待拣货", "待出库",
		"待发货", "未发货", "等待发货", "等待卖家发货", "买家已付款*", "发货中", "部分发货", "待揽收", "待出货", "缺货", "取消中", "退款中",
		"未出货", "已付款待发货", "卖家部分发货", "待审单", "待揽件", "已搁置",
	}},
	{shipped, slices.Concat(arrivedWords, []string{
		"Shipped*", "Shipping", "In transit", "Fulfilled", "To confirm receive", "Dikirim", "Sedang Dikirim", "Telah Dikirim",
		"已发货", "全部发货", "卖家已发货*", "等待买家确认*", "已出库", "已出货", "已交运", "已揽收", "运输中", "运送中", "待收货", "已发货，待收货", "已发货，待签收",
	})},
	{cancelled, []string{
		"Cancelled", "Canceled", "Unfulfillable", "Restocked", "Not eligible", "Voided", "Batal", "Dibatalkan",
		"已取消", "取消", "交易取消", "已关闭", "交易关闭", "已作废", "作废", "不成立", "未发货，退款成功",
	}},
	{refunded, refundedWords},
}

var (
	// arrivedWords are for an order that has changed again since it left.
	arrivedWords = []string{
		"Delivered", "Completed", "Complete", "Order received*", "Returned", "To return", "Shipped - Delivered*", "Shipped - Return*",
		"Terkirim", "Selesai", "Pesanan diterima*",
		"已送达", "已签收", "已妥投", "已收货", "已完成", "已完结", "交易成功", "交易完成", "退货中", "已退货", "已发货，退款成功",
	}
	hasArrived = table.NewWordSet(arrivedWords...)

	refundedWords = []string{"Refunded", "已退款", "退款成功", "全额退款", "退款完成"}
	fullyRefunded = table.NewWordSet(refundedWords...)

	paymentWords = vocabulary{
		{unpaid, []string{"pending", "unpaid", "due", "未付款", "待付款", "未支付", "待支付"}},
		{paid, []string{"paid", "authorized", "authorised", "partially*", "已付款", "已支付", "部分付款", "部分退款", "货到付款"}},
		{cancelled, []string{"voided", "expired"}},
		{refunded, refundedWords},
	}

	// plainlyOver are the words by which a column of statuses is known, whatever its header.
	plainlyOver = table.NewWordSet(
		"Cancelled", "Canceled", "Voided", "Shipped", "Fulfilled", "Delivered", "Completed", "Refunded", "Batal", "Dibatalkan", "Dikirim", "Selesai",
		"已取消", "交易取消", "已关闭", "交易关闭", "已作废", "不成立", "已发货", "卖家已发货*", "已出货", "已出库", "已签收", "已完成", "交易成功", "已退款", "退款成功",
	)

	cashOnDelivery = table.NewWordSet("COD", "Cash on delivery*", "货到付款")
)
