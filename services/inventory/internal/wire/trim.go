package wire

import (
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// TrimToWarehouses takes other warehouses' stock out of an event, and reports whether the event
// concerns these. A kind that is not listed here concerns none, since it might tell of others.
func TrimToWarehouses(event *inventoryv1.Event, warehouses []string) bool {
	event.Stocks = keepIn(warehouses, event.GetStocks())
	hasRows := len(event.GetStocks()) > 0
	switch payload := event.GetPayload().(type) {
	case *inventoryv1.Event_StockChanged, *inventoryv1.Event_StockMoved, *inventoryv1.Event_LotChanged:
		return hasRows
	case *inventoryv1.Event_ReservationChanged:
		r := payload.ReservationChanged.GetReservation()
		r.Allocations = keepIn(warehouses, r.GetAllocations())
		r.Shipments = keepIn(warehouses, r.GetShipments())
		// The event that moves an order away has the rows that it left. Those after it have nothing here.
		return hasRows || slices.ContainsFunc(r.GetAllocations(), hasUnits)
	case *inventoryv1.Event_AllotmentChanged:
		return isIn(warehouses, payload.AllotmentChanged.GetAllotment())
	case *inventoryv1.Event_ShortfallChanged:
		return isIn(warehouses, payload.ShortfallChanged.GetStock())
	case *inventoryv1.Event_WarehouseCreated:
		return slices.Contains(warehouses, payload.WarehouseCreated.GetId())
	case *inventoryv1.Event_WarehouseSet:
		return slices.Contains(warehouses, payload.WarehouseSet.GetId())
	default:
		return false
	}
}

type ofWarehouse interface{ GetWarehouseId() string }

func isIn(warehouses []string, item ofWarehouse) bool {
	return slices.Contains(warehouses, item.GetWarehouseId())
}

func keepIn[T ofWarehouse](warehouses []string, items []T) []T {
	return slices.DeleteFunc(items, func(item T) bool { return !isIn(warehouses, item) })
}

func hasUnits(a *inventoryv1.Allocation) bool {
	return a.GetReserved()+a.GetShipped()+a.GetReleased()+a.GetReturnedUnrecorded() > 0
}
