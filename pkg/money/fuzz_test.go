package money

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"
)

func FuzzAnAmountIsTheNearestToItsDecimal(f *testing.F) {
	for _, decimal := range []string{"19.99", "1.005", "0.285", "1.5e2", "0x10p0", "-0.001", "007"} {
		f.Add(decimal, "USD")
	}
	f.Add("0.0005", "KWD")
	f.Fuzz(func(t *testing.T, decimal, currency string) {
		got, err := Parse(decimal, currency)
		if err != nil {
			return
		}
		exact, ok := new(big.Rat).SetString(decimal)
		if !ok || exact.Sign() < 0 || !json.Valid([]byte("1"+strings.TrimPrefix(decimal, "-"))) {
			t.Fatalf("%q is not a decimal, and is read as %d", decimal, got)
		}
		written := strings.TrimSuffix(Format(got, currency), " "+currency)
		if want := exact.FloatString(Digits(currency)); written != want {
			t.Fatalf("%q is read as %s, not %s", decimal, written, want)
		}
	})
}
