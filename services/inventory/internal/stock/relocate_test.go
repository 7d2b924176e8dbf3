package stock

import "testing"

func TestAnOrderCrossesABorderOnlyIfItsChannelAllowsIt(t *testing.T) {
	type story = []Command
	var (
		shortInEast = story{paid(4, ""), counted("east", 1)}
		// It holds 10 in east and 2 in west.
		splitAndShort = story{paid(12, ""), counted("east", 9)}
	)
	for name, c := range map[string]struct {
		west      string
		sellsFrom []WarehouseID
		allowed   bool
		story     story
		want      string
	}{
		"at home":                  {"US", []WarehouseID{"east", "west"}, false, shortInEast, "confirmed 1/0 10/4 10/0"},
		"abroad":                   {"CA", []WarehouseID{"east", "west"}, false, shortInEast, "INSUFFICIENT_STOCK 1/4 10/0 10/0"},
		"abroad, allowed":          {"CA", []WarehouseID{"east", "west"}, true, shortInEast, "confirmed 1/0 10/4 10/0"},
		"home before the next":     {"CA", []WarehouseID{"east", "west", "north"}, false, shortInEast, "confirmed 1/0 10/0 10/4"},
		"no more where a part is":  {"CA", []WarehouseID{"east", "west"}, false, splitAndShort, "INSUFFICIENT_STOCK 9/10 10/2 10/0"},
		"each part in its country": {"CA", []WarehouseID{"east", "west", "north"}, false, splitAndShort, "confirmed 9/0 10/2 10/10"},
		"none left at home":        {"CA", []WarehouseID{"west"}, false, shortInEast, "INSUFFICIENT_STOCK 1/4 10/0 10/0"},
	} {
		b := tenEach()
		for id, country := range map[WarehouseID]string{"east": "US", "west": c.west, "north": "US"} {
			b.Warehouses[id] = Warehouse{ID: id, Country: country}
		}
		b.play(t, c.story...)
		b.Channels["split"] = Channel{ID: "split", Warehouses: c.sellsFrom, AllowSplit: true, AllowCrossBorderRelocation: c.allowed}

		got := b.summary(b.play(t, Relocate{Order: theOrder}))

		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
