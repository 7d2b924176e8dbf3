package imports

import (
	"fmt"
	"testing"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/stamp"
)

func TestAPickListGivesEachSellableUnitToOneOrder(t *testing.T) {
	var orders []*inventoryv1.Reservation
	order := func(id string, minute int, quantity int64) *inventoryv1.Reservation {
		r := &inventoryv1.Reservation{
			OrderId: id, State: inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED, OrderTime: stamp.Proto(monday.Add(time.Duration(minute) * time.Minute)),
			Allocations: []*inventoryv1.Allocation{{WarehouseId: "east", Sku: "CUP", Reserved: quantity}, {WarehouseId: "west", Sku: "LID", Reserved: 1}},
		}
		orders = append(orders, r)
		return r
	}
	order("second", 5, 3)
	order("first", 4, 2)
	order("unpaid", 1, 1).State = inventoryv1.ReservationState_RESERVATION_STATE_HELD
	order("frozen", 2, 1).Frozen = true
	order("pre-order", 3, 2).Allocations[0].Waiting = 1
	order("too large", 6, 3)
	order("last", 7, 2)
	order("elsewhere", 8, 0)
	p := newPicker("east", "")
	p.shelves["CUP"] = shelf{
		stock: &inventoryv1.Stock{Physical: 7, Blocked: 9},
		lots: []*inventoryv1.Lot{
			{Lot: "A", Quantity: 1}, {Lot: "B", ExpiryDate: "2031-01-01", Quantity: 2}, {Lot: "C", ExpiryDate: "2030-01-01", Quantity: 3},
			{Lot: "RECALLED", ExpiryDate: "2029-01-01", Blocked: 9},
		},
	}.parts()

	p.pickAll(orders)

	var got []string
	for _, each := range p.picks {
		got = append(got, fmt.Sprintf("%s:%s=%d", each.order.GetOrderId(), each.from.GetLot(), each.quantity))
	}
	const want = "[first:C=2 second:C=1 second:B=2 last:A=1 last:=1] " +
		"Orders to ship from east: 3. Left out: 1 unpaid, 1 frozen, 1 waiting for goods on order, 1 short of sellable stock."
	if said := fmt.Sprint(got, " ", p); said != want {
		t.Errorf("got %s\nwant %s", said, want)
	}
}
