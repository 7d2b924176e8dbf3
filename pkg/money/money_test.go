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

func TestAShareRoundsDownAndDoesNotOverflow(t *testing.T) {
	for _, c := range []struct{ amount, part, whole, want int64 }{{1000, 2, 3, 666}, {1e12, 1e9, 2e9, 5e11}, {1000, 0, 0, 0}} {
		if got := Share(c.amount, c.part, c.whole); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
