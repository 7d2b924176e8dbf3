package sale

import (
	"fmt"
	"testing"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// onePairPacked is twoPairs with one of them packed as a PAIR, which has left.
func onePairPacked() *inventoryv1.Reservation {
	r := twoPairs(confirmed, 0)
	r.Lines[0].Kits = []*inventoryv1.ReservationLine_Kit{{Sku: "PAIR", Quantity: 1, Recipe: r.GetLines()[0].GetRecipe()}}
	r.Allocations = []*inventoryv1.Allocation{{WarehouseId: "east", Sku: "PAIR", Shipped: 1}, {WarehouseId: "east", Sku: "CUP", Reserved: 2}}
	return r
}

func TestAPackedKitCountsForItsComponents(t *testing.T) {
	asPicked := Units{{SKU: "PAIR"}: 1, {SKU: "CUP"}: 2}
	for name, c := range map[string]struct {
		ordered, shipped Units
		want             string
	}{
		"shipped no further":        {pairs(2), pairs(1), "[]"},
		"shipped further":           {pairs(2), pairs(2), "[ship]"},
		"as the warehouse has it":   {asPicked, Units{{SKU: "PAIR"}: 1}, "[]"},
		"all by its components":     {Units{{SKU: "CUP"}: 4}, pairs(1), "[]"},
		"its loose ones, by itself": {asPicked, Units{{SKU: "CUP"}: 2}, "[ship]"},
	} {
		order := Order{Ordered: c.ordered, Shipped: c.shipped}
		if got := fmt.Sprint(order.Steps(onePairPacked())); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
