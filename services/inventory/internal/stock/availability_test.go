package stock

import "testing"

func TestAFigureForEveryCountryIsTheLowestOfTheLists(t *testing.T) {
	levels := Levels{{"us", "A"}: {Physical: 3}, {"de", "A"}: {Physical: 50}, {"cn", "A"}: {Physical: 20}}
	all := []WarehouseID{"us", "de", "cn"}
	for name, c := range map[string]struct {
		channel Channel
		want    int64
	}{
		"no lists":             {Channel{Warehouses: all}, 50},
		"the lowest":           {Channel{Warehouses: all, WarehousesByCountry: Routes{"US": {"us"}, "DE": {"de"}}}, 3},
		"the best of a list":   {Channel{Warehouses: all, WarehousesByCountry: Routes{"US": {"us", "cn"}}}, 20},
		"split, less a buffer": {Channel{Warehouses: all, WarehousesByCountry: Routes{"US": {"us", "cn"}}, AllowSplit: true, SafetyBuffer: 1}, 22},
		"one location's":       {Channel{Warehouses: []WarehouseID{"de"}, WarehousesByCountry: Routes{"US": {"us"}, "DE": {"de"}}}, 50},
	} {
		got := levels.OfferEverywhere(c.channel, ofA(1)[0]).Available
		if got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
