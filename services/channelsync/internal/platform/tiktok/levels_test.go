package tiktok

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func TestAWriteNamesEveryWarehouseAndRaisesNoOther(t *testing.T) {
	var stock skuStock
	err := json.Unmarshal([]byte(`{"warehouse_inventory":[{"warehouse_id":"a","available_quantity":2},{"warehouse_id":"b","available_quantity":5}]}`), &stock)
	if err != nil {
		t.Fatal(err)
	}
	wantedAtB := func(units int64) *listing.Listing {
		return &listing.Listing{Figures: []listing.Figure{{Location: "b", Wanted: units}}}
	}
	for name, c := range map[string]struct {
		entry platform.Entry
		want  string
	}{
		"the other is not listed":     {platform.Entry{Location: "a"}, "[{a 0} {b 5}]"},
		"the other has sold some":     {platform.Entry{Location: "a", Quantity: 1, Owner: wantedAtB(8)}, "[{a 1} {b 5}]"},
		"the other's read trails":     {platform.Entry{Location: "a", Quantity: 1, Owner: wantedAtB(0)}, "[{a 1} {b 0}]"},
		"a zero where it has nothing": {platform.Entry{Location: "c"}, "[{a 2} {b 5}]"},
		"no locations, a sell-out":    {platform.Entry{}, "[{b 0} {a 0}]"},
		"no locations, a fall":        {platform.Entry{Quantity: 6}, "[{b 5} {a 1}]"},
		"no locations, a rise":        {platform.Entry{Quantity: 10}, "[{b 8} {a 2}]"},
	} {
		if got := fmt.Sprint(stock.levels([]*platform.Entry{&c.entry})); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
