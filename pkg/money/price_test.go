package money

import "testing"

func TestAPriceIsRoundedOnceForAllItsUnits(t *testing.T) {
	for name, c := range map[string]struct {
		price    Price
		units    int64
		currency string
		want     int64
		isKnown  bool
	}{
		"the same currency":        {Price{Money: Money{400, "USD"}}, 100, "USD", 40000, true},
		"below the minor unit":     {Price{Money: Money{35, "CNY"}, Per: 10}, 1001, "CNY", 3504, true},
		"at a rate":                {Price{Money: Money{4250, "CNY"}, Rate: "0.1403"}, 100, "USD", 59628, true},
		"from a whole currency":    {Price{Money: Money{500, "JPY"}, Rate: "0.0066"}, 3, "USD", 990, true},
		"into a whole currency":    {Price{Money: Money{199, "USD"}, Rate: "150"}, 1, "JPY", 299, true},
		"free":                     {Price{Money: Money{0, "USD"}}, 5, "USD", 0, true},
		"with no rate":             {Price{Money: Money{4250, "CNY"}}, 1, "USD", 0, false},
		"with no price":            {Price{}, 1, "USD", 0, false},
		"beyond what can be added": {Price{Money: Money{MaxAmount, "USD"}}, 1_000_000_000, "USD", 0, false},
	} {
		got, isKnown := c.price.Value(c.units, c.currency)
		if got != c.want || isKnown != c.isKnown {
			t.Errorf("%s: got %d and %t", name, got, isKnown)
		}
	}
}

func TestPricesAreComparedByValue(t *testing.T) {
	price := Price{Money: Money{35, "CNY"}, Per: 10, Rate: "0.14"}
	for other, want := range map[Price]bool{
		{Money: Money{350, "CNY"}, Per: 100, Rate: "0.14"}: true,
		{Money: Money{35, "CNY"}, Rate: "0.14"}:            false,
		{Money: Money{35, "HKD"}, Per: 10, Rate: "0.14"}:   false,
		{Money: Money{35, "CNY"}, Per: 10}:                 false,
	} {
		if price.Same(other) != want {
			t.Errorf("%#v: want %t", other, want)
		}
	}
}

func TestARateIsAPositiveDecimalWithOneSpelling(t *testing.T) {
	for text, want := range map[string]Rate{"0.1400": "0.14", "07": "7", "150.0": "150", "0": "", "-1": "", "1/7": "", "1e3": "", "0,14": ""} {
		got, err := ParseRate(text)
		if got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q and %v", text, got, err)
		}
	}
}
