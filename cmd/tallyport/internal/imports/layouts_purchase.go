package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

// The fields that only purchase orders and their receipts have.
const (
	fieldSupplier table.Field = "supplier"
	fieldETA      table.Field = "eta"
	fieldUnitCost table.Field = "unit_cost"
	fieldReceipt  table.Field = "receipt"
	// In a receipt, fieldQuantity is fieldGoodUnits and fieldDamagedUnits together. fieldPutAway could be either of the first two.
	fieldGoodUnits    table.Field = "good"
	fieldDamagedUnits table.Field = "damaged"
	fieldPutAway      table.Field = "put_away"
)

const purchaseOrderHeader = "purchase order | purchase order id | purchase order no | purchase order number | po | po no | po number | " +
	"采购单号 | 采购订单号 | 采购单编号 | 采购订单编号"

var (
	purchasedSKUHeaders = []string{"sku", "master sku", masterSKUInChinese + " | 存货编码 | 物料代码", "货号 | 商品货号 | 产品货号"}
	deliveredToHeaders  = []string{"收货仓库 | 收货仓 | 入库仓库 | 采购仓库 | 目的仓库 | 目的仓", "warehouse", "warehouse id | warehouse code | 仓库编码 | 仓库代码", "warehouse name | 仓库 | 仓库名称"}
)

var purchaseLayouts = []table.Layout{{
	Name: "Tallyport purchase order",
	Columns: columns{
		fieldOrder: {purchaseOrderHeader, "order | order no | order number | 订单号 | 订单编号 | 单据编号"},
		fieldSKU:   purchasedSKUHeaders, fieldWarehouse: deliveredToHeaders, fieldUnit: unitHeaders,
		fieldQuantity: {
			"order quantity | order qty | ordered | qty ordered | quantity ordered | 采购数量 | 采购量 | 订购数量 | 订货数量 | 订单数量 | 下单数量",
			"total quantity | total qty | 总数量", "quantity", "qty", "数量",
		},
		fieldUnitCost: {"unit cost | 采购单价 | 采购价", "unit price | 单价 | 含税单价 | 不含税单价 | 未税单价", "进价 | 进货价 | 成本价"},
		fieldCurrency: {"currency", "采购币种 | 结算币种", currencyInChinese},
		fieldRate:     rateHeaders,
		fieldSupplier: {"supplier | vendor | 供应商 | 供货商", "supplier name | vendor name | 供应商名称 | 供货商名称 | 供方", "supplier code | 供应商编码 | 供应商代码"},
		fieldETA: {
			"eta | expected date | expected arrival | 预计到货日期 | 预计到货时间 | 预计到货 | 预计到仓日期 | 预计到仓时间",
			"delivery date | due date | 交货日期 | 交期 | 交货期 | 到货日期",
		},
	},
	Required: required{{fieldSKU}, {fieldQuantity}},
	Group:    fieldOrder,
	Shared:   fields{fieldCurrency},
}}

var receiptLayouts = []table.Layout{{
	Name: "Tallyport receipt",
	Columns: withLots(columns{
		fieldOrder: {purchaseOrderHeader, "关联采购单 | 关联采购单号"},
		fieldSKU:   purchasedSKUHeaders, fieldWarehouse: deliveredToHeaders, fieldUnit: unitHeaders,
		fieldReceipt: {
			"receipt | receipt id | receipt no | receipt number | grn | grn no | 入库单号 | 入库单编号", "收货单号 | 到货单号",
			"delivery note | delivery note no | 送货单号", "单据编号",
		},
		fieldTime: {"入库时间 | 入库日期", "received at | received on | receipt date | date received | received date | 收货时间 | 收货日期", "到货时间 | 到货日期", "date | 日期"},
		// A column for this delivery alone comes before one that may add up all so far.
		fieldQuantity: {
			"本次收货数量 | 本次到货数量 | 本次实收数量 | 本次收货 | 本次到货",
			"received | received quantity | received qty | quantity received | qty received | 实收数量 | 实收数 | 实际收货数量 | 实到数量",
			"收货数量 | 收货量", "到货数量 | 到货量", "quantity", "qty", "数量 | 送货数量",
		},
		fieldPutAway:   {"本次入库数量 | 本次入库", "实际入库数量 | 实际入库量", "put away | 入库数量 | 入库量 | 入库数", "上架数量"},
		fieldGoodUnits: {"good | good quantity | good qty | accepted | 良品数量 | 良品数 | 良品量 | 良品 | 正品数量 | 正品数 | 合格数量 | 合格数"},
		fieldDamagedUnits: {
			"damaged | damaged quantity | damaged qty | qty damaged | defective | defective qty | 次品数量 | 次品数 | 次品量 | 次品 | 破损数量 | 破损数 | 破损 | " +
				"不良品数量 | 不良品数 | 不良数量 | 不良数 | 不良品 | 残次品数量 | 残次数量 | 残品数量 | 不合格数量 | 不合格数 | 损坏数量",
		},
		fieldCondition: {"condition", "库存类型", "品质", "良次品", "正残"},
	}),
	Required: required{{fieldSKU}, {fieldQuantity, fieldPutAway, fieldGoodUnits}},
	Group:    fieldReceipt,
	Shared:   fields{fieldOrder, fieldTime, fieldWarehouse},
	Words: words{fieldCondition: {
		No:  []string{"", "good", "new", "sellable", "正品", "良品", "可售", "可用", "正常", "合格"},
		Yes: []string{"damaged", "defective", "次品", "残品", "残次品", "不良品", "不合格", "破损"},
	}},
}}
