package imports

import (
	"maps"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// The fields that only a warehouse's shipments and returns have.
const (
	fieldCarrier  table.Field = "carrier"
	fieldTracking table.Field = "tracking_number"
	// fieldShippedBefore and fieldListedAt are what the books had when a pick list was made.
	fieldShippedBefore table.Field = "shipped_before"
	fieldListedAt      table.Field = "listed_at"

	fieldReturn  table.Field = "return"
	fieldGood    table.Field = "good_quantity"
	fieldDamaged table.Field = "damaged_quantity"
)

const ownPickList = "Tallyport pick list"

// aboutAnOrder returns a layout's columns with those that name an order's goods.
func aboutAnOrder(own columns) columns {
	all := withLots(columns{
		// A warehouse has numbers of its own for an order, so the platform's and the customer's come first.
		fieldOrder: {
			"平台订单号", "平台单号", "线上订单号", "原始单号", "原订单号", "order", "order id", "客户订单号", "客户单号", "order no", "order number", "订单号", "订单编号", "销售单号",
			"order reference", "reference no", "reference", "客户参考号", "参考号",
		},
		// To a warehouse, 渠道 alone is a carrier's service.
		fieldChannel:   {"channel", "channel id", "sales channel", "销售渠道"},
		fieldWarehouse: warehouseHeaders,
		fieldSKU:       skuHeaders, fieldMaster: {"master sku"}, fieldItemCode: {"item code", "仓库SKU"},
		fieldListing: {"listing", "listing sku", "seller sku", "平台SKU", "在线SKU", "店铺SKU", "卖家SKU", "MSKU"},
		fieldUnit:    unitHeaders,
	})
	maps.Copy(all, own)
	return all
}

var (
	carrierHeaders  = []string{"carrier", "carrier name", "courier", "shipping carrier", "承运商", "快递公司", "物流公司", "物流商", "shipping method", "物流渠道", "物流方式", "运输方式"}
	trackingHeaders = []string{
		"tracking number", "tracking no", "tracking", "tracking id", "tracking code", "跟踪号", "跟踪单号", "物流跟踪号", "追踪号", "快递单号", "物流单号", "运单号", "waybill", "waybill no",
	}
	shipTimeHeaders = []string{"ship time", "shipped at", "shipped time", "出库时间", "发货时间", "出货时间", "ship date", "shipped date", "dispatch date", "出库日期", "发货日期"}
	shippedHeaders  = []string{"shipped quantity", "quantity shipped", "shipped qty", "qty shipped", "实发数量", "实际发货数量", "实际出库数量", "已发货数量", "出库数量", "发货数量"}
)

var shipmentLayouts = []table.Layout{{
	// Its expiry date is not read: it would be wrong once someone has written another lot beside it.
	Name: ownPickList,
	Columns: columns{
		fieldChannel: {"channel"}, fieldOrder: {"order"}, fieldWarehouse: {"warehouse"}, fieldMaster: {"sku"}, fieldQuantity: {"quantity"}, fieldLot: {"lot"},
		fieldCarrier: carrierHeaders, fieldTracking: trackingHeaders, fieldShipTime: shipTimeHeaders, fieldShipped: shippedHeaders,
		fieldShippedBefore: {"shipped before"}, fieldListedAt: {"listed at"},
	},
	Required: required{{fieldOrder}, {fieldMaster}, {fieldQuantity}, {fieldShippedBefore}},
	Known:    []string{"name", "item code", "bin", "expiry", "order time"},
}, {
	Name: "Tallyport shipments",
	Columns: aboutAnOrder(columns{
		fieldQuantity: {"quantity", "qty", "数量", "商品数量", "产品数量"}, fieldShipped: shippedHeaders,
		fieldCarrier: carrierHeaders, fieldTracking: trackingHeaders, fieldShipTime: shipTimeHeaders,
		fieldStatus: {"shipping status", "shipment status", "出库状态", "发货状态", "status", "order status", "订单状态", "状态"},
	}),
	// A list of orders that has none of the second group does not say that they have left.
	Required: required{{fieldOrder}, {fieldTracking, fieldShipTime, fieldShipped, fieldStatus}},
}}

// shipmentWords add a warehouse's own to the words for an order.
var shipmentWords = slices.Concat(statusWords, vocabulary{
	{paid, []string{"Picking", "Picked", "Packing", "Packed", "Label created", "拣货中", "已拣货", "待打包", "已打包", "待复核", "未出库", "草稿", "异常", "已拦截"}},
	{shipped, []string{"Dispatched", "Despatched", "Sent", "已发出", "出库完成", "发货完成"}},
})

var returnLayouts = []table.Layout{{
	Name: "Tallyport returns",
	Columns: aboutAnOrder(columns{
		fieldReturn: {
			"return", "return id", "return no", "return number", "rma", "rma no", "rma number", "退货单号", "退件单号", "售后单号", "退货入库单号",
			"return tracking number", "退货物流单号", "退货运单号", "退件跟踪号",
		},
		fieldQuantity: {"received quantity", "实收数量", "入库数量", "returned quantity", "return quantity", "退货数量", "退回数量", "退件数量", "quantity", "qty", "数量"},
		fieldGood:     {"good quantity", "良品数量", "正品数量", "良品数"}, fieldDamaged: {"damaged quantity", "次品数量", "不良品数量", "残品数量", "次品数"},
		fieldCondition: {"condition", "grade", "disposition", "质检结果", "商品状态", "品质", "良次品", "正残", "库存类型"},
		fieldTime: {
			"received at", "receive time", "入库时间", "收货时间", "签收时间", "return time", "returned at", "退货时间", "time",
			"received date", "入库日期", "收货日期", "return date", "退货日期", "date",
		},
		fieldWarehouse: slices.Concat([]string{"退货仓库", "收货仓库", "入库仓库"}, warehouseHeaders),
		fieldReason:    {"reason", "return reason", "退货原因", "退件原因"},
		fieldStatus:    {"return status", "退货状态", "入库状态", "status", "状态"},
	}),
	Required: required{{fieldOrder}, {fieldQuantity, fieldGood, fieldDamaged, fieldReturn, fieldCondition}},
	Words: words{fieldStatus: {
		No: []string{"", "received", "returned", "completed", "complete", "inspected", "已收货", "已签收", "已入库", "已上架", "已质检", "已退货", "已完成"},
		Yes: []string{
			"requested", "approved", "pending", "expected", "in transit", "cancelled", "canceled", "rejected",
			"待审核", "待退货", "待收货", "待入库", "在途", "运输中", "已取消", "已拒绝", "已作废",
		},
	}},
}}

// inspectionWords are the conditions of goods of which nobody has said yet whether they may be sold.
var inspectionWords = []string{"awaiting inspection", "pending inspection", "to inspect", "inspect", "uninspected", "quarantine", "待检", "待检验", "待质检", "未质检", "待定"}
