package tiktok

import (
	"encoding/json"
	"errors"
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

func TestAWriteThatWouldUndoASaleSinceItsReadIsLeftOut(t *testing.T) {
	stock := map[string]skuStock{"1": {Available: 4}}
	for name, c := range map[string]struct {
		from     *int64
		quantity int64
		want     error
	}{
		"nothing has sold":      {new(int64(4)), 9, nil},
		"a raise after a sale":  {new(int64(6)), 9, platform.ErrAgain},
		"a fall that is passed": {new(int64(6)), 5, platform.ErrAgain},
		"a fall below the sale": {new(int64(6)), 3, nil},
		"an unread zero":        {nil, 0, nil},
	} {
		entry := &platform.Entry{IDs: listing.IDs{Model: "1"}, From: c.from, Quantity: c.quantity}
		fresh := leaveOutStale([]*platform.Entry{entry}, stock)
		if !errors.Is(entry.Err, c.want) || (len(fresh) == 1) != (c.want == nil) {
			t.Errorf("%s: %d are written, and the error is %v", name, len(fresh), entry.Err)
		}
	}
}
