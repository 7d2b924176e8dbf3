package money

import "testing"

func TestAnAmountHasItsCurrencysPlaces(t *testing.T) {
	for currency, want := range map[string]string{"USD": "0.05 USD", "JPY": "5 JPY", "KWD": "0.005 KWD"} {
		if got := Format(5, currency); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
