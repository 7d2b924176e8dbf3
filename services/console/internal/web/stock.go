package web

import (
	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/sku"
)

func stock(v *visit) {
	v.narrow("warehouse", access.ByWarehouse)
	v.show("stock", struct {
		Warehouses *panel[*inventoryv1.ListWarehousesResponse]
		Rows       *panel[*inventoryv1.ListStockResponse]
	}{
		call(v, v.Inventory.ListWarehouses, &inventoryv1.ListWarehousesRequest{PageSize: maxChoices}),
		list(v, "page", v.Inventory.ListStock, &inventoryv1.ListStockRequest{SkuPrefix: v.Get("sku"), WarehouseId: v.Get("warehouse"), ShortfallOnly: v.Get("short") != ""}),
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
		Product    *panel[*skumappingv1.GetProductResponse]
		Rows       *panel[*inventoryv1.ListStockResponse]
		Incoming   *panel[*transferv1.ListTransfersResponse]
		OnOrder    *panel[*transferv1.ListPurchaseOrdersResponse]
		Holders    *panel[*inventoryv1.ListReservationsResponse]
		Allotments *panel[*inventoryv1.ListAllotmentsResponse]
		Ledger     *panel[*inventoryv1.ListLedgerEntriesResponse]
	}{
		code,
		call(v, v.SKUMapping.GetProduct, &skumappingv1.GetProductRequest{Sku: code}),
		list(v, "rows", v.Inventory.ListStock, &inventoryv1.ListStockRequest{Sku: code, WarehouseId: warehouse}),
		list(v, "transfers", v.Transfer.ListTransfers, &transferv1.ListTransfersRequest{Sku: code, DestinationWarehouseId: warehouse}),
		list(v, "purchases", v.Transfer.ListPurchaseOrders, &transferv1.ListPurchaseOrdersRequest{Sku: code, WarehouseId: warehouse, OpenOnly: true}),
		list(v, "holders", v.Inventory.ListReservations, &inventoryv1.ListReservationsRequest{Sku: code, ChannelId: channel, NewestFirst: true}),
		list(v, "allotments", v.Inventory.ListAllotments, &inventoryv1.ListAllotmentsRequest{
			Sku: code, ChannelId: channel, State: inventoryv1.AllotmentState_ALLOTMENT_STATE_ACTIVE,
		}),
		list(v, "ledger", v.Inventory.ListLedgerEntries, &inventoryv1.ListLedgerEntriesRequest{Sku: code, WarehouseId: warehouse, ChannelId: channel, NewestFirst: true}),
	})
}
