package money

import "testing"

func TestAnAmountHasItsCurrencysPlaces(t *testing.T) {
	for currency, want := range map[string]string{"USD": "0.05 USD", "JPY": "5 JPY", "KWD": "0.005 KWD"} {
		if got := Format(5, currency); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestADecimalIsReadToTheMinorUnit(t *testing.T) {
	const refused = -1
	for decimal, want := range map[string]int64{"19.99": 1999, "1.1": 110, "7": 700, "": refused, "-1": refused, "NaN": refused, "1e13": refused, "1,99": refused} {
		if got, err := Parse(decimal, "USD"); (err != nil) != (want == refused) || got != max(want, 0) {
			t.Errorf("%q is %d (%v), want %d", decimal, got, err, want)
		}
	}
}
