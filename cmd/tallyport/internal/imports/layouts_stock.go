package imports

import (
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// The fields that only stock files have.
const (
	// In a platform's layout fieldQuantity is what is left to sell, and fieldOnHand what is on the shelf.
	fieldOnHand    table.Field = "on_hand"
	fieldAvailable table.Field = "available"
	fieldReserved  table.Field = "reserved"
	fieldTracker   table.Field = "tracker"
	fieldBin       table.Field = "bin"
	fieldCondition table.Field = "condition"
	// fieldBatch is the warehouse's own batch, which like a bin only tells rows apart.
	fieldBatch table.Field = "batch"

	fieldBlocked  table.Field = "blocked"
	fieldSetAside table.Field = "set_aside"
	fieldLotState table.Field = "lot_state"
	fieldReason   table.Field = "reason"
)

const ownStockExport = "Tallyport stock export"

// The words for a condition, which stock files and returns share.
var (
	goodWords     = []string{"", "good", "new", "sellable", "正品", "良品", "可售", "可用", "正常", "合格", "标准"}
	damagedWords  = []string{"damaged", "defective", "次品", "残品", "残次品", "不良品", "破损", "报废"}
	withheldWords = []string{"unsellable", "expired", "blocked", "recalled", "不可售", "过期", "已过期", "召回"}
)

// Headers that stock and order files share.
var (
	warehouseHeaders = []string{"warehouse", "warehouse id", "warehouse code", "warehouse name", "仓库编码", "仓库代码", "仓库", "仓库名称", "发货仓库", "发货仓", "库房", "库房名称", "所在仓库", "出货仓库"}
	skuHeaders       = []string{
		"sku", "商品SKU | 库存SKU | 库存SKU编号 | SKU编码 | SKU编号 | 产品SKU | 本地SKU", "商品编码 | 商家编码 | 规格编码",
		"产品编码 | 产品代码 | 货品编号 | 商品编号 | 物料编码", "货号 | 商品货号",
	}
)

var (
	shopifyOnHand    = []string{"On hand (current)", "On hand"}
	availableHeaders = []string{"available", "available quantity", "可用库存", "可用库存量", "可用数量", "可用数", "可用量", "可售库存", "可售数量"}
)

var (
	unitCostHeaders = []string{
		"unit cost", "cost per unit | cost per item | cost price | average cost | avg cost | average unit cost | landed unit cost | unit landed cost | " +
			"单位成本 | 成本价 | 成本单价 | 成本价格 | 成本均价 | 平均成本 | 平均成本价 | 加权平均成本 | 移动平均成本 | 库存成本价 | 库存成本单价 | 单位库存成本",
	}
	// doubtfulCostHeaders could as well be a row's total, a selling price or the last price paid.
	doubtfulCostHeaders = []string{"cost", "unit price", "purchase price", "成本", "库存成本", "商品成本", "采购成本", "单价", "库存单价", "采购价", "采购单价", "进价", "进货价"}
)

// costFields are incidental, since a file of counts is good without its costs.
var costFields = fields{fieldUnitCost, fieldCurrency, fieldRate}

// withCosts adds the columns that give opening stock its cost.
func withCosts(c columns) columns {
	c[fieldUnitCost], c[fieldRate] = unitCostHeaders, rateHeaders
	c[fieldCurrency] = append([]string{"cost currency", "成本币种", "currency"}, strings.Split(currencyInChinese, " | ")...)
	return c
}

var stockLayouts = []table.Layout{manageFBAInventory, fbaInventoryPlanning, {
	Name:     "Amazon All Listings",
	Columns:  columns{fieldListing: amazonSKU, fieldQuantity: {"quantity", "在库数", "数量"}, fieldPlatform: amazonFulfilment},
	Required: required{{fieldListing}, {fieldQuantity}, {fieldPlatform}},
	Words:    words{fieldPlatform: byAmazon},
	Unquoted: true,
}, {
	Name: "Shopify products or inventory",
	Columns: columns{
		fieldHandle: shopifyHandle, fieldListing: shopifySKU, fieldVariation: shopifyOption, fieldWarehouse: {"Location"}, fieldBin: {"Bin name"},
		fieldOnHand: shopifyOnHand, fieldNewQuantity: {"On hand (new)"},
		fieldQuantity: {"Variant Inventory Qty", "Inventory quantity"}, fieldTracker: {"Variant Inventory Tracker", "Inventory tracker"},
	},
	Required: required{{fieldHandle}, {fieldListing}, {fieldOnHand, fieldQuantity}},
	Content:  fields{fieldListing, fieldVariation},
}, {
	Name: shopeeSalesInfo,
	Columns: columns{
		fieldItem: shopeeItem, fieldModel: shopeeModel, fieldListing: shopeeSKU, fieldParent: shopeeParent, fieldVariation: shopeeVariation,
		fieldQuantity: {"et_title_variation_stock*"},
	},
	Required:   required{{fieldItem}, {fieldListing, fieldParent}, {fieldQuantity}},
	DataStarts: fields{fieldItem},
}, {
	Name: tikTokProducts,
	Columns: columns{
		fieldListing: {"seller_sku"}, fieldModel: {"sku_id"}, fieldTitle: {"product_name"}, fieldPrice: {"price"}, fieldQuantity: {"warehouse_quantity*", "quantity"},
	},
	Required:   required{{fieldListing}, {fieldTitle}, {fieldQuantity}},
	DataStarts: fields{fieldPrice, fieldQuantity},
	Example:    tikTokExample,
}, {
	Name: ownStockExport,
	Columns: withCosts(columns{
		fieldWarehouse: {"warehouse"}, fieldMaster: {"sku"}, fieldQuantity: {"quantity"}, fieldTime: {"counted at"},
		fieldReserved: {"reserved"}, fieldAvailable: {"available"}, fieldShortfall: {"shortfall"},
		fieldBlocked: {"blocked"}, fieldSetAside: {"set aside"}, fieldLot: lotHeaders, fieldExpiry: expiryHeaders, fieldLotState: {"lot state"}, fieldReason: {"block reason"},
	}),
	Required:   required{{fieldWarehouse}, {fieldMaster}, {fieldQuantity}, {fieldShortfall}},
	Incidental: costFields,
}, {
	Name: "Tallyport stock",
	Columns: withLots(withCosts(columns{
		fieldWarehouse: warehouseHeaders, fieldSKU: skuHeaders, fieldMaster: {"master sku"}, fieldItemCode: {"item code"},
		fieldQuantity: {
			"quantity", "qty", "实盘数量", "盘点数量", "on hand", "实际库存", "实际库存数", "实物库存", "在库数量", "库存数量", "库存总量", "总库存", "库存量", "库存数",
			"现有库存", "当前库存", "即时库存", "结存数量", "期末库存", "期末数量", "库存", "数量",
		},
		fieldAvailable: availableHeaders, fieldUnit: unitHeaders,
		fieldTime:      {"counted at", "count time", "as of", "time", "盘点时间", "盘点日期", "统计时间", "快照时间", "导出时间"},
		fieldBin:       {"bin", "bin name", "bin location", "shelf", "库位", "库位编码", "货位", "货位编号", "货架位", "仓位", "储位"},
		fieldBatch:     {"入库批次号", "入库批次", "batch", "batch no", "批次号", "批次"},
		fieldCondition: {"condition", "库存类型", "品质", "良次品", "正残"},
	})),
	Required:   required{{fieldSKU, fieldMaster, fieldItemCode}, {fieldQuantity, fieldAvailable}},
	Words:      words{fieldCondition: {No: goodWords, Yes: unfitWords}},
	Incidental: costFields,
}}
