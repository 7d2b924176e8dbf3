package money

import (
	"fmt"
	"math/big"
	"testing"
)

func TestAUnitPriceIsExactWhereverItCanBe(t *testing.T) {
	for _, c := range []struct{ each, currency, want string }{
		{"4", "USD", "400 for 0: 4.00 USD"},
		{"0.035", "CNY", "35 for 10: 0.035 CNY"},
		{"120.5", "JPY", "1205 for 10: 120.5 JPY"},
		{"14/3", "USD", "1400 for 3: 4.666667 USD"},
		{"4.1000000000000005", "USD", "410000000 for 1000000: 4.10 USD"},
		{"123456.123456789", "USD", "123456123457 for 10000: 123456.123457 USD"},
		{"-1", "USD", "refused"},
		{"1e11", "USD", "refused"},
	} {
		each, _ := new(big.Rat).SetString(c.each)
		price, err := UnitPrice(each, c.currency)
		got := "refused"
		if err == nil {
			got = fmt.Sprintf("%d for %d: %s", price.Amount, price.Per, price)
		}
		if got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.each, c.currency, got, c.want)
		}
	}
}
