package imports

import (
	"maps"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
)

// The fields that only the receiving reports of transfers have.
const (
	// fieldSoFar is fieldQuantity, in a column that says that it adds up all deliveries.
	fieldSoFar table.Field = "so_far"
	fieldSent  table.Field = "sent"
	// fieldInbound is the warehouse's or the seller's number for the whole transfer.
	fieldInbound table.Field = "shipment"
)

const fbaLayout = "FBA shipment"

var inboundHeaders = []string{
	"transfer | transfer id | transfer no | 调拨单号",
	"shipment id | fba shipment id | 货件编号 | 货件单号 | 货件号 | 货件ID",
	"asn | asn no | asn number | 预报单号 | 头程单号",
}

var arrivalLayouts = []table.Layout{{
	Name: fbaLayout,
	Columns: withLots(columns{
		fieldListing: {"merchant sku | msku | seller sku | 卖家 SKU"}, fieldInbound: inboundHeaders,
		fieldSent:  {"shipped | quantity shipped | units shipped | units expected | expected qty | 已发货 | 预计商品数量", "申报量 | 申报数量", "发货量 | 发货数量"},
		fieldSoFar: {"received | quantity received | units received | units located | 已收到 | 已收货 | 已接收 | 已找到的商品数量 | 签收量 | 签收数量"},
	}),
	Required: required{{fieldListing}, {fieldSent}, {fieldSoFar}},
	Summed:   fieldSoFar,
}, {
	Name:     "Tallyport receiving report",
	Columns:  arrivalColumns(),
	Required: required{{fieldSKU}, {fieldQuantity, fieldSoFar, fieldPutAway, fieldGoodUnits}},
	Group:    fieldReceipt,
	Shared:   fields{fieldInbound, fieldTime},
	Words:    receiptLayouts[0].Words,
}}

// arrivalColumns are those of a purchase order's receipt, and those of goods that were announced and packed.
func arrivalColumns() columns {
	all := maps.Clone(receiptLayouts[0].Columns)
	delete(all, fieldOrder)
	delete(all, fieldWarehouse)
	all[fieldInbound] = inboundHeaders
	all[fieldCarton] = packingLayouts[0].Columns[fieldCarton]
	all[fieldSent] = []string{"sent | shipped | expected | expected qty | expected quantity | 预报数量 | 预报数 | 应收数量 | 计划数量", "发货数量 | 发货量"}
	all[fieldSoFar] = []string{
		"received so far | received to date | total received | cumulative received | 累计收货数量 | 累计收货 | 累计实收数量 | 累计到货数量 | 已收货数量 | 已收数量",
	}
	all[fieldPutAway] = []string{
		"本次上架数量 | 本次上架", "put away | put away qty | put away quantity | 上架数量 | 已上架数量 | 累计上架数量 | 实际上架数量",
		"本次入库数量 | 本次入库", "实际入库数量 | 实际入库量", "入库数量 | 入库量 | 入库数",
	}
	all[fieldReceipt] = append([]string{"上架单号 | put away no"}, all[fieldReceipt]...)
	all[fieldTime] = append([]string{"上架时间 | 上架日期 | put away at"}, all[fieldTime]...)
	return all
}
