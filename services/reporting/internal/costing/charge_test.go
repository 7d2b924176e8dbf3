package costing

import (
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/pkg/sku"
)

func TestAChargeIsSpreadToTheMinorUnit(t *testing.T) {
	cup, lid := Line{SKU: "CUP", Goods: Goods{Units: 1, Value: 900}}, Line{SKU: "LID", Goods: Goods{Units: 2, Value: 100}}
	unknown, free := Line{SKU: "LID", Goods: uncosted(2)}, Line{SKU: "CUP", Goods: Goods{Units: 1}}
	weights := map[sku.Master]int64{"CUP": 100, "LID": 450}
	for name, c := range map[string]struct {
		lines  []Line
		charge Charge
		want   string
	}{
		"by cost":             {[]Line{lid, cup}, Charge{"c", 101, ByCost, nil}, "[{c CUP 91 cost} {c LID 10 cost}]"},
		"by quantity":         {[]Line{cup, lid}, Charge{"c", 100, ByQuantity, nil}, "[{c CUP 33 quantity} {c LID 67 quantity}]"},
		"by weight":           {[]Line{cup, lid}, Charge{"c", 100, ByWeight, weights}, "[{c CUP 10 weight} {c LID 90 weight}]"},
		"a measure is absent": {[]Line{cup, lid}, Charge{"c", 3, ByVolume, nil}, "[{c CUP 1 quantity} {c LID 2 quantity}]"},
		"a cost is not known": {[]Line{cup, unknown}, Charge{"c", 3, ByCost, nil}, "[{c CUP 1 quantity} {c LID 2 quantity}]"},
		"all are free":        {[]Line{free}, Charge{"c", 3, ByCost, nil}, "[{c CUP 3 quantity}]"},
		"nothing is loaded":   {[]Line{{SKU: "CUP"}}, Charge{"c", 3, ByCost, nil}, "[{c  3 cost}]"},
	} {
		allocations, _ := SpreadCharges(c.lines, []Charge{c.charge})
		got := fmt.Sprint(allocations)
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
