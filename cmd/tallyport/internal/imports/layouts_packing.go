package imports

import "github.com/tallyport/tallyport/cmd/tallyport/internal/table"

// The fields that only packing lists have. Beside a number of cartons, fieldQuantity could be
// either fieldPerCarton or fieldTotal.
const (
	fieldCartons   table.Field = "cartons"
	fieldPerCarton table.Field = "units_per_carton"
	fieldTotal     table.Field = "total_quantity"
)

var packingLayouts = []table.Layout{{
	Name: "Tallyport packing list",
	Columns: withLots(columns{
		fieldSKU:      {"sku", "master sku", masterSKUInChinese, "货号 | 商品货号 | 产品货号"},
		fieldQuantity: {"quantity", "qty", "实发数量 | 实际发货数量", "数量 | 发货数量 | 发货量 | 出货数量 | 出库数量 | 调拨数量 | 商品数量 | 产品数量 | 申报数量 | 申报量", "装箱数量"},
		fieldTotal:    {"total quantity | total qty | total units | total pcs | 总数量 | 总数 | 合计数量 | 发货总数 | 发货总量 | 商品总数"},
		// Punctuation does not count, so Qty/Ctn is left out: it would also fit Qty (Ctn).
		fieldPerCarton: {
			"units per carton | qty per carton | quantity per carton | pcs per carton | units per box | qty per box | units per case | qty per ctn | pcs per ctn | " +
				"pcs/ctn | pcs/carton | units/carton | case pack | " +
				"每箱数量 | 单箱数量 | 每箱件数 | 每箱个数 | 每箱装箱数 | 装箱数 | 装箱量 | 装箱率 | 箱入数 | 件/箱 | 个/箱",
		},
		fieldCartons: {
			"cartons | ctns | ctn qty | carton qty | carton count | total cartons | total ctns | number of cartons | no of cartons | boxes | number of boxes | cases | number of cases | " +
				"箱数 | 总箱数 | 发货箱数 | 箱子数量 | 纸箱数量",
		},
		fieldCarton:   {"carton", "carton id", "carton no", "carton number | ctn no | box id | box no | 箱号 | 箱子编号 | 货箱编号 | 外箱编号 | 装箱号", "箱唛号"},
		fieldUnit:     unitHeaders,
		fieldValue:    {"unit value", "declared value", "申报单价 | 报关单价", "单价"},
		fieldCurrency: {"currency", "申报币种 | 报关币种", currencyInChinese},
	}),
	Required: required{{fieldSKU}, {fieldQuantity, fieldTotal, fieldPerCarton}},
}}
