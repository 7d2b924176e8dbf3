package fba

import (
	"fmt"
	"strings"
	"testing"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/sku"
)

func TestHoldingsBecomeCounts(t *testing.T) {
	recipes := Recipes{
		"mug": {{SKU: "MUG", Quantity: 1}}, "mug-2": {{SKU: "MUG", Quantity: 1}},
		"set": {{SKU: "LID", Quantity: 1}, {SKU: "MUG", Quantity: 2}},
	}
	has := func(listing sku.Listing, fnsku string, units int64) Holding {
		return Holding{listing, fnsku, Units{Fulfillable: units}}
	}
	books := func(counted bool) map[sku.Master]Booked {
		return map[sku.Master]Booked{"CUP": {Units{Reserved: 4}, counted}, "EMPTY": {}}
	}
	for name, c := range map[string]struct {
		holdings []Holding
		books    map[sku.Master]Booked
		want     string
	}{
		"two listings add up":            {[]Holding{has("mug", "X1", 5), has("mug-2", "X2", 3)}, nil, "MUG 8"},
		"unless they share their stock":  {[]Holding{has("mug", "B1", 5), has("mug-2", "B1", 5)}, nil, "MUG 5"},
		"one listing in two countries":   {[]Holding{has("mug", "X1", 4), has("mug", "X1", 5)}, nil, "MUG 5"},
		"the same with no FNSKU":         {[]Holding{has("mug", "", 5), has("mug", "", 5), has("mug-2", "", 1)}, nil, "MUG 6"},
		"one listing under two labels":   {[]Holding{has("mug", "X1", 4), has("mug", "X2", 5)}, nil, "MUG 9"},
		"shared with an unmapped one":    {[]Holding{has("a", "B1", 5), has("mug", "B1", 5)}, nil, "MUG 5"},
		"a kit":                          {[]Holding{has("mug", "X1", 5), has("set", "X2", 3)}, nil, "LID 3, MUG 11"},
		"unmapped":                       {[]Holding{has("a", "X1", 5), has("b", "X2", 0)}, nil, "a waits"},
		"nothing on either side":         {[]Holding{has("mug", "X1", 0)}, nil, ""},
		"a SKU that drops out":           {nil, books(false), "CUP 0"},
		"beside an unmapped listing":     {[]Holding{has("a", "X1", 4)}, books(true), "CUP 0, a waits"},
		"which a transfer may have sent": {[]Holding{has("a", "X1", 4)}, books(false), "a waits"},
		"too many to add up":             {[]Holding{has("set", "X1", 1<<62)}, nil, "LID 1000000001, MUG 1000000001"},
	} {
		plan := NewPlan(c.holdings, recipes, c.books)
		var got []string
		for _, count := range plan.Counts {
			got = append(got, fmt.Sprint(count.SKU, " ", count.OnHand()))
		}
		for _, listing := range plan.Unmapped {
			got = append(got, string(listing)+" waits")
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAKitIsPackedWhereItIsStockedSo(t *testing.T) {
	type items = []*skumappingv1.Item
	lines := map[sku.Listing]*skumappingv1.ResolvedLine{"box": {
		Items: items{{Sku: "CARD", Quantity: 1}, {Sku: "SOAP", Quantity: 4}},
		Kits: []*skumappingv1.Kit{
			{Sku: "BOX", Quantity: 1, Recipe: items{{Sku: "CARD", Quantity: 1}, {Sku: "SOAP", Quantity: 4}}, InnerKits: items{{Sku: "PAIR", Quantity: 2}}},
			{Sku: "PAIR", Quantity: 2, Recipe: items{{Sku: "SOAP", Quantity: 2}}},
		},
	}}
	for stocked, want := range map[string]string{"": "[{CARD 1} {SOAP 4}]", "PAIR": "[{CARD 1} {PAIR 2}]", "BOX PAIR": "[{BOX 1}]"} {
		recipes := recipesOf(lines, func(master sku.Master) bool { return strings.Contains(stocked, string(master)) })
		got := fmt.Sprint(recipes["box"])
		if got != want {
			t.Errorf("with %q stocked: got %s, want %s", stocked, got, want)
		}
	}
}
