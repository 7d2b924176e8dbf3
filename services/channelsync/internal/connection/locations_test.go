package connection

import (
	"fmt"
	"testing"
)

func TestOnlyAListThatWasChosenForOrdersLimitsThem(t *testing.T) {
	one, two := []Location{{ID: "1"}}, []Location{{ID: "1"}, {ID: "2"}}
	older := &Settings{Platform: Shopee{}, Locations: one}
	for name, c := range map[string]struct {
		stored *Settings
		asked  []Location
		want   string
	}{
		"no list":                  {nil, nil, "[]"},
		"a new connection":         {nil, one, "[1]"},
		"which is edited":          {&Settings{Platform: Shopee{}, Locations: one, LocationsLimitOrders: true}, one, "[1]"},
		"an older one is edited":   {older, one, "[]"},
		"and its list is replaced": {older, two, "[1 2]"},
	} {
		settled, err := Settle(Settings{Platform: Shopee{}, Locations: c.asked}, Standing{Stored: c.stored})
		got := fmt.Sprint(settled.LocationIDs())
		if err != nil || got != c.want {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}
