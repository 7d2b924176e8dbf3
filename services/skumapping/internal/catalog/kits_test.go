package catalog

import (
	"fmt"
	"testing"
	"time"
)

func TestAListingNamesItsKitsOutermostFirst(t *testing.T) {
	noon := time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	of := func(ref Ref, quantity int64) Component { return Component{Ref: ref, Quantity: quantity} }
	cup, set, box := ProductRef("CUP"), ProductRef("A-SET"), ProductRef("BOX")
	plain, gift, alias, sale := ListingRef("c", "plain"), ListingRef("c", "gift"), ListingRef("c", "alias"), ListingRef("c", "sale")
	graph := Graph{
		set:   {Components: []Component{of(cup, 2)}},
		box:   {Components: []Component{of(set, 3), of(cup, 1)}},
		plain: {Components: []Component{of(cup, 2)}},
		gift:  {Components: []Component{of(box, 2), of(set, 1)}},
		alias: {Components: []Component{of(gift, 2)}},
		sale:  {Components: []Component{of(cup, 1)}, Promotions: []Promotion{{Span: Span{From: noon, Until: noon.Add(time.Hour)}, Components: []Component{of(set, 1)}}}},
	}
	for root, want := range map[Component]string{
		of(plain, 1): "[]",
		of(set, 4):   "[{A-SET 4 [{CUP 2}] []}]", // as a rule reads a pack size
		of(gift, 1):  "[{BOX 2 [{CUP 7}] [{A-SET 3}]} {A-SET 7 [{CUP 2}] []}]",
		of(alias, 1): "[{BOX 4 [{CUP 7}] [{A-SET 3}]} {A-SET 14 [{CUP 2}] []}]",
		of(sale, 1):  "[{A-SET 1 [{CUP 2}] []}]",
	} {
		flattener := NewFlattener(graph, noon)
		_, err := flattener.Flatten(root.Ref)
		if got := fmt.Sprint(flattener.Kits(root)); err != nil || got != want {
			t.Errorf("%s: got %s (%v), want %s", root.Ref, got, err, want)
		}
	}
}
