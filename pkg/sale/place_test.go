package sale

import (
	"fmt"
	"testing"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func TestAReservationMovesOnlyToAPlaceThatLacksUnits(t *testing.T) {
	heldInEast := twoPairs(confirmed, 0)
	heldInEast.Allocations[0].Reserved = 4
	for name, c := range map[string]struct {
		place       Place
		reservation *inventoryv1.Reservation
		want        string
	}{
		"held there":             {Place{[]string{"east"}, pairs(2), nil}, heldInEast, "[]"},
		"held in one of several": {Place{[]string{"west", "east"}, pairs(2), nil}, heldInEast, "[]"},
		"held elsewhere":         {Place{[]string{"west"}, pairs(1), nil}, heldInEast, "[relocate]"},
		"released":               {Place{[]string{"west"}, pairs(2), nil}, twoPairs(released, 0), "[]"},
		"shipped from there":     {Place{[]string{"east"}, pairs(2), pairs(2)}, twoPairs(shipped, 4), "[]"},
		"deducted elsewhere":     {Place{[]string{"west"}, pairs(2), pairs(2)}, twoPairs(shipped, 4), "[rebook]"},
	} {
		order := Order{Ordered: pairs(2), Shipped: c.place.Shipped, Places: []Place{c.place}}
		if got := fmt.Sprint(order.Steps(c.reservation)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
