package tiktok

import (
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

func TestOnlyAZeroForEveryWarehouseSkipsItsRead(t *testing.T) {
	var known knownWarehouses
	known.remember(map[string]skuStock{"1": {Warehouses: []warehouseStock{{"a", 2}, {"b", 5}}}})
	read, unread := listing.IDs{Model: "1"}, listing.IDs{Model: "2"}
	for name, c := range map[string]struct {
		entries []*platform.Entry
		want    bool
	}{
		"no locations":            {[]*platform.Entry{{IDs: read}}, true},
		"both warehouses":         {[]*platform.Entry{{IDs: read, Location: "a"}, {IDs: read, Location: "b"}}, true},
		"one of them":             {[]*platform.Entry{{IDs: read, Location: "a"}}, false},
		"some are left":           {[]*platform.Entry{{IDs: read, Quantity: 1}}, false},
		"beside one never read":   {[]*platform.Entry{{IDs: read}, {IDs: unread}}, false},
		"the retry after refusal": {[]*platform.Entry{{IDs: read, From: new(int64(7))}}, false},
	} {
		stock, got := known.soldOut(c.entries)
		if got != c.want || got && len(stock["1"].levels(c.entries)) != 2 {
			t.Errorf("%s: got %t and %+v", name, got, stock)
		}
	}
}
