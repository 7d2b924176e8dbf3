package intake

import (
	"maps"
	"testing"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sku"
)

func TestUnitsThatWereGivenBackAreNotReserved(t *testing.T) {
	r := reserved(&inventoryv1.Reservation{
		State: inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED,
		Lines: []*inventoryv1.ReservationLine{
			{Item: &inventoryv1.ReservationLine_Sku{Sku: "MUG"}, Quantity: 4},
			{Item: &inventoryv1.ReservationLine_Sku{Sku: "CUP"}, Quantity: 1},
		},
		Allocations: []*inventoryv1.Allocation{
			{WarehouseId: "east", Sku: "MUG", Reserved: 1, Released: 1},
			{WarehouseId: "west", Sku: "MUG", Shipped: 2, Returned: 1},
			{WarehouseId: "east", Sku: "CUP", Released: 1},
		},
	}).Reservation

	if !maps.Equal(r.Demand, sku.Totals{"MUG": 3}) || !r.Amended {
		t.Errorf("it has %v, and amended is %t", r.Demand, r.Amended)
	}
}
