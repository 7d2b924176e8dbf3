package shopify

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestAVariantThatSellsWhateverItsFigureIsNoticed(t *testing.T) {
	s := newShop(t)
	var entries []*platform.Entry
	for i := range maxEntries { // a whole batch, which would cost too much for one query
		name := fmt.Sprint("S", i)
		ids := listing.IDs{InventoryItem: s.List(name, 7).GetInventoryItemId()}
		entries = append(entries, &platform.Entry{Listing: sku.Listing(name), IDs: ids, Location: simulator.Location})
	}
	s.Untrack("S1", true)
	s.SellWhenOut("S2", true)

	for _, c := range []struct {
		withheld bool
		want     string
	}{{false, "[7  false 0 untracked true 7 sells_when_out false]"}, {true, "[7  false 0 untracked true 7  false]"}} {
		s.Withhold(simulator.ProductsScope, c.withheld)
		for _, entry := range entries {
			entry.Quantity, entry.Unlimited = 0, ""
		}

		s.Read(t.Context(), entries)

		var got []string
		for _, entry := range entries[:3] {
			_, refused := errors.AsType[platform.Refusal](entry.Err)
			got = append(got, fmt.Sprint(entry.Quantity, " ", entry.Unlimited, " ", refused))
		}
		if fmt.Sprint(got) != c.want || entries[maxEntries-1].Quantity != 7 {
			t.Errorf("withheld is %t: got %s, want %s", c.withheld, got, c.want)
		}
	}
}
