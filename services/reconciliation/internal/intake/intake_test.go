package intake

import (
	"fmt"
	"maps"
	"testing"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

func TestUnitsThatWereGivenBackAreNotReserved(t *testing.T) {
	r := Reserved(&inventoryv1.Reservation{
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

func TestACancellationKeepsTheLineThatItNames(t *testing.T) {
	for fields, want := range map[string]string{
		`"payAmount":0`:                   "///0",
		`"lineId":"2"`:                    "2///0",
		`"skuId":"mug"`:                   "/MUG//0",
		`"listingSku":"SET","quantity":2`: "//SET/2",
	} {
		var p Parcel
		p.addJSON(fmt.Appendf(nil, `{"eventId":"e","eventType":"ORDER_CANCELLED","bizId":"x","occurTime":%d,%s}`, time.Now().UnixMilli(), fields))
		e, err := parse(store.Source{SourceSettings: store.SourceSettings{Channel: "shop"}}, p.Letters[0].Event)
		if got := fmt.Sprintf("%s/%s/%s/%d", e.Line, e.SKU, e.Listing, e.Quantity); err != nil || got != want {
			t.Errorf("%s: got %q, want %q: %v", fields, got, want, err)
		}
	}
}
