package sale

import (
	"fmt"
	"testing"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func pairs(n int64) Units { return Units{{Listing: "pair"}: n} }

// twoPairs is a reservation at version 5 for two of a listing that is two cups, of which some cups have left east.
func twoPairs(state inventoryv1.ReservationState, gone int64) *inventoryv1.Reservation {
	return &inventoryv1.Reservation{
		State: state, SourceVersion: 5,
		Lines: []*inventoryv1.ReservationLine{{
			Item: &inventoryv1.ReservationLine_ListingSku{ListingSku: "pair"}, Quantity: 2,
			Recipe: []*inventoryv1.ReservationLine_Part{{Sku: "CUP", Quantity: 2}},
		}},
		Allocations: []*inventoryv1.Allocation{{WarehouseId: "east", Sku: "CUP", Shipped: gone}},
	}
}

func TestTheStepsThatAReservationNeeds(t *testing.T) {
	for name, c := range map[string]struct {
		order       Order
		reservation *inventoryv1.Reservation
		want        string
	}{
		"new":                          {Order{Ordered: pairs(2)}, nil, "[reserve]"},
		"cancelled before it was seen": {Order{Ordered: pairs(2), Cancelled: true}, nil, "[release]"},
		"still unpaid":                 {Order{Ordered: pairs(2)}, twoPairs(held, 0), "[]"},
		"paid":                         {Order{Ordered: pairs(2), Confirmed: true}, twoPairs(held, 0), "[confirm]"},
		"paid after expiry":            {Order{Ordered: pairs(2), Confirmed: true}, twoPairs(expired, 0), "[confirm]"},
		"edited after expiry":          {Order{Ordered: pairs(3)}, twoPairs(expired, 0), "[]"},
		"edited":                       {Order{Ordered: pairs(3), Confirmed: true, Version: 6}, twoPairs(confirmed, 0), "[amend]"},
		"edited, with no version":      {Order{Ordered: pairs(3), Confirmed: true}, twoPairs(confirmed, 0), "[amend]"},
		"an older edit":                {Order{Ordered: pairs(3), Confirmed: true, Version: 4}, twoPairs(confirmed, 0), "[]"},
		"from before its payment":      {Order{Ordered: pairs(3)}, twoPairs(confirmed, 0), "[]"},
		"from before its shipment":     {Order{Ordered: pairs(3), Confirmed: true}, twoPairs(shipped, 4), "[]"},
		"the same goods by master SKU": {Order{Ordered: Units{{SKU: "CUP"}: 4}, Confirmed: true}, twoPairs(confirmed, 0), "[]"},
		"shipped without a payment":    {Order{Ordered: pairs(2), Shipped: pairs(2)}, twoPairs(held, 0), "[confirm ship]"},
		"shipped further":              {Order{Ordered: pairs(2), Shipped: pairs(2)}, twoPairs(confirmed, 2), "[ship]"},
		"shipped no further":           {Order{Ordered: pairs(2), Shipped: pairs(1)}, twoPairs(shipped, 4), "[]"},
		"shipped from elsewhere":       {Order{Ordered: pairs(2), Shipped: pairs(2), LeftFrom: "west"}, twoPairs(shipped, 4), "[ship]"},
		"cancelled":                    {Order{Cancelled: true}, twoPairs(confirmed, 0), "[release]"},
		"cancelled after a parcel":     {Order{Ordered: pairs(1), Shipped: pairs(1), Cancelled: true}, twoPairs(confirmed, 0), "[ship release]"},
		"paid after its release":       {Order{Ordered: pairs(3), Confirmed: true}, twoPairs(released, 0), "[]"},
		"shipped after its release":    {Order{Ordered: pairs(2), Shipped: pairs(2)}, twoPairs(released, 0), "[ship]"},
	} {
		if got := fmt.Sprint(c.order.Steps(c.reservation)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
