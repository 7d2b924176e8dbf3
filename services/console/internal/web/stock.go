package web

import (
	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/sku"
)

func stock(v *visit) {
	v.narrow("warehouse", access.ByWarehouse)
	v.show("stock", struct {
		Warehouses *panel[*inv.ListWarehousesResponse]
		Rows       *panel[*inv.ListStockResponse]
	}{
		call(v, v.Inventory.ListWarehouses, &inv.ListWarehousesRequest{PageSize: maxCounted}),
		list(v, "page", v.Inventory.ListStock, &inv.ListStockRequest{SkuPrefix: v.Get("sku"), WarehouseId: v.Get("warehouse"), ShortfallOnly: v.Get("short") != ""}),
	})
}

func oneSKU(v *visit) {
	master, err := sku.ParseMaster(v.Get("sku"))
	if err != nil {
		v.refuse(&problem{Message: "sku: " + err.Error()})
		return
	}
	v.narrow("warehouse", access.ByWarehouse)
	v.narrow("channel", access.ByChannel)
	code, warehouse, channel := string(master), v.Get("warehouse"), v.Get("channel")
	v.show("sku", struct {
		SKU        string
		Product    *panel[*mapping.GetProductResponse]
		Rows       *panel[*inv.ListStockResponse]
		Incoming   *panel[*tr.ListTransfersResponse]
		Holders    *panel[*inv.ListReservationsResponse]
		Allotments *panel[*inv.ListAllotmentsResponse]
		Ledger     *panel[*inv.ListLedgerEntriesResponse]
	}{
		code,
		call(v, v.SKUMapping.GetProduct, &mapping.GetProductRequest{Sku: code}),
		list(v, "rows", v.Inventory.ListStock, &inv.ListStockRequest{Sku: code, WarehouseId: warehouse}),
		list(v, "transfers", v.Transfer.ListTransfers, &tr.ListTransfersRequest{Sku: code, DestinationWarehouseId: warehouse}),
		list(v, "holders", v.Inventory.ListReservations, &inv.ListReservationsRequest{Sku: code, ChannelId: channel, NewestFirst: true}),
		list(v, "allotments", v.Inventory.ListAllotments, &inv.ListAllotmentsRequest{Sku: code, ChannelId: channel, State: inv.AllotmentState_ALLOTMENT_STATE_ACTIVE}),
		list(v, "ledger", v.Inventory.ListLedgerEntries, &inv.ListLedgerEntriesRequest{Sku: code, WarehouseId: warehouse, ChannelId: channel, NewestFirst: true}),
	})
}
