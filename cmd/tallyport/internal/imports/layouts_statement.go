package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

// The fields that only statements have.
const (
	// fieldUnpaid says yes for money that has not moved.
	fieldUnpaid table.Field = "status"
	// fieldIncoming says yes for money that came in.
	fieldIncoming table.Field = "direction"

	fieldSettlement  table.Field = "settlement"
	fieldPeriodStart table.Field = "period_start"
	fieldPeriodEnd   table.Field = "period_end"
	fieldAdjustment  table.Field = "adjustment"
	fieldAmountType  table.Field = "amount_type"
	fieldPriceType   table.Field = "price_type"
	fieldDiscount    table.Field = "promotion_amount"
	fieldFulfilment  table.Field = "fulfilment"
)

var statementLayouts = []table.Layout{{
	// Flat file V2 has one column of amounts. The older flat file has one for prices, one for promotions and several for fees.
	Name: "Amazon settlement report",
	Columns: columns{
		fieldSettlement:  {"settlement-id"},
		fieldPeriodStart: {"settlement-start-date"},
		fieldPeriodEnd:   {"settlement-end-date"},
		fieldCurrency:    {"currency"},
		fieldType:        {"transaction-type"},
		fieldOrder:       {"order-id"},
		fieldAdjustment:  {"adjustment-id"},
		fieldShop:        {"marketplace-name"},
		fieldTime:        {"posted-date-time", "posted-date"},
		fieldAmountType:  {"amount-type"},
		fieldPriceType:   {"price-type"},
		fieldAmount:      {"amount", "price-amount"},
		fieldDiscount:    {"promotion-amount"},
		fieldFulfilment:  {"fulfillment-id"},
	},
	Required: required{{fieldSettlement}, {fieldType}, {fieldAmountType, fieldPriceType}, {fieldAmount}},
	Summed:   fieldAmount,
	Unquoted: true,
}, {
	Name: "Tallyport statement",
	Columns: columns{
		fieldChannel:    {"channel", "channel id"},
		fieldShop:       shopHeaders,
		fieldFulfilment: {"fulfilment", "fulfillment", "fulfillment id", "fulfilment channel", "fulfillment channel", "配送方式 | 配送渠道 | 发货方式"},
		fieldOrder: {
			"order", "order id", "平台订单号 | 平台单号 | 线上订单号 | 原始单号 | 原始订单号 | 销售订单号", "订单号 | 订单编号 | 订单ID | 商户订单号 | 关联订单号",
		},
		fieldType:     {"type", "transaction type", "类型 | 交易类型 | 业务类型 | 账务类型 | 账单类型 | 费用类型 | 流水类型"},
		fieldAmount:   {"amount", "金额 | 交易金额 | 发生金额 | 发生额 | 收支金额 | 变动金额 | 退款金额"},
		fieldCurrency: {"currency", "交易币种", currencyInChinese},
		fieldUnpaid:   {"refund status | 退款状态", "status | 状态 | 交易状态"},
		fieldIncoming: {"收支 | 收支类型 | 收支方向 | 资金方向"},
		fieldTime: {
			"refund time", "refund date", "transaction time", "transaction date", "posted date", "time", "date",
			"退款时间", "入账时间", "交易时间", "发生时间", "入账日期", "交易日期", "时间", "日期",
		},
	},
	Required: required{{fieldOrder}, {fieldType}, {fieldAmount}},
	Summed:   fieldAmount,
	Words: words{
		fieldType: {
			No:  []string{"refund*", "partial refund", "退款", "订单退款", "交易退款", "售后退款", "退货退款", "仅退款", "部分退款", "全额退款"},
			Yes: []string{"coupon*", "voucher*", "优惠券", "代金券", "补偿券", "折价券", "优惠券补偿"},
		},
		fieldUnpaid: {
			No: []string{
				"", "success*", "succeeded", "complete", "completed", "paid", "settled", "processed", "posted", "released", "refunded", "issued", "done",
				"成功", "退款成功", "交易成功", "已退款", "已完成", "完成", "已结算", "已到账", "已入账", "已发放",
			},
			Yes: []string{
				"failed", "failure", "cancelled", "canceled", "rejected", "declined", "void*",
				"失败", "退款失败", "交易失败", "退款关闭", "已取消", "已拒绝", "已撤销", "已作废",
			},
		},
		fieldIncoming: {No: []string{"", "支出", "支", "出账"}, Yes: []string{"收入", "收", "入账"}},
	},
}}

var (
	// otherEntries are the types of a statement's rows that pay no buyer.
	otherEntries = table.NewWordSet(
		"sale", "order", "payment", "charge", "fee*", "payout", "transfer", "refund fee*", "refund commission*", "refund admin*",
		"销售", "销售收入", "订单", "订单收入", "订单付款", "付款", "收款", "货款", "交易收款", "在线支付",
		"佣金", "平台佣金", "费用", "服务费", "手续费", "退款手续费", "广告费", "仓储费", "运费", "物流费", "提现", "转账", "放款", "结算",
	)
	// amazonRefunds are the types under which Amazon gives money back to a buyer.
	amazonRefunds = table.NewWordSet("Refund", "A-to-z Guarantee Refund", "Chargeback Refund")
	// shippedByAmazon are the names of FBA in a column that says who shipped an order.
	// Amazon Shipping, a carrier of the seller's own parcels, is none of them.
	shippedByAmazon = table.NewWordSet(
		"AFN", "FBA*", "Amazon", "AMAZON_NA", "AMAZON_EU", "AMAZON_JP", "Amazon FBA", "Fulfilled by Amazon", "Fulfilment by Amazon", "Fulfillment by Amazon",
		"亚马逊", "亚马逊配送", "亚马逊物流*", "亚马逊发货", "亚马逊FBA",
	)
	// amazonPrices are the amounts that make up what a buyer pays. The rest are between Amazon and the seller.
	amazonPrices = table.NewWordSet("ItemPrice", "Promotion")
	// amazonWithheld is the tax that Amazon passes on itself, should the older flat file have it among the prices.
	amazonWithheld = table.NewWordSet("MarketplaceFacilitator*", "LowValueGoods*")
	// reversals are the types that undo a refund or a coupon.
	reversals = table.NewWordSet("refund revers*", "refund fail*", "refund cancel*", "coupon revers*", "voucher revers*", "退款撤销", "退款冲正")
)
