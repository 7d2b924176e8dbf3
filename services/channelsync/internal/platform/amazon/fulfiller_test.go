package amazon

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestAFigureIsSpreadOverSupplySources(t *testing.T) {
	for _, c := range []struct {
		found  offers
		figure int64
		want   string
	}{
		{nil, 7, "[{DEFAULT 7}]"},
		{offers{{"DEFAULT", 2}}, 7, "[{DEFAULT 7}]"},
		{offers{{"a", 2}}, 7, "[{a 7}]"},
		{offers{{"a", 0}, {"DEFAULT", 0}}, 7, "[{DEFAULT 0} {a 7}]"},
		{offers{{"b", 30}, {"a", 10}, {"DEFAULT", 0}}, 8, "[{DEFAULT 0} {a 2} {b 6}]"},
		{offers{{"a", 5}, {"b", 0}}, 9, "[{a 9} {b 0}]"},
		{offers{{"a", 0}, {"b", 0}, {"DEFAULT", 0}}, 8, "[{DEFAULT 0} {a 4} {b 4}]"},
		{offers{{"a", 3}, {"DEFAULT", 4}}, 0, "[{DEFAULT 0} {a 0}]"},
		{offers{{"a", 1}, {"b", 1}, {"c", 1}}, 1, "[{a 0} {b 0} {c 1}]"},
	} {
		got := fmt.Sprint(c.found.showing(c.figure))
		if got != c.want {
			t.Errorf("%d over %v: got %s, want %s", c.figure, c.found, got, c.want)
		}
	}
}

func TestASupplySourceIsTheSellersOwn(t *testing.T) {
	const source = "cbc976e5-1e55-4d33-855b-35e6254f5a58"
	market := simulator.New(simulator.Amazon)
	market.List("MUG", 0)
	market.Supply("MUG", source, 9)
	a, entry := simulated(t, market), &platform.Entry{Listing: "MUG"}

	a.Read(t.Context(), []*platform.Entry{entry})
	if entry.Quantity != 9 || entry.Err != nil {
		t.Fatalf("read %d, %v", entry.Quantity, entry.Err)
	}
	entry.Quantity, entry.From = 4, new(entry.Quantity)
	a.Write(t.Context(), []*platform.Entry{entry})
	atSource, atDefault := market.Shown("MUG", source), market.Shown("MUG", simulator.Location)
	if atSource != 4 || atDefault != 0 || entry.Err != nil {
		t.Errorf("the source shows %d and DEFAULT %d, after %v", atSource, atDefault, entry.Err)
	}
}

func TestASellOutIsNotWrittenToAListingThatMovedToFBA(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	market.List("MOVED", 5)
	market.List("OURS", 5)
	market.Fulfil("MOVED")
	moved, ours := &platform.Entry{Listing: "MOVED"}, &platform.Entry{Listing: "OURS"}

	simulated(t, market).Write(t.Context(), []*platform.Entry{moved, ours})

	writes := market.Writes()
	if !errors.Is(moved.Err, platform.ErrTheirs) || ours.Err != nil || len(writes) != 1 || writes[0].SKU != "OURS" {
		t.Errorf("got %v and %v, and the writes %v", moved.Err, ours.Err, writes)
	}
}

func TestFBAOrdersAreNotSearchedFor(t *testing.T) {
	market := simulator.New(simulator.Amazon)
	placed := time.Now().Add(-time.Minute)
	for i := range 150 {
		market.Sell(simulator.Order{Lines: []simulator.Line{{SKU: "MUG", Quantity: 1}}, Created: placed, PlatformFulfilled: i > 0})
	}
	page, err := simulated(t, market).Orders(t.Context(), platform.Window{From: placed.Add(-time.Minute), Until: time.Now()})
	if len(page.Orders) != 1 || page.Next != "" || err != nil {
		t.Errorf("got %d orders, the token %q and %v", len(page.Orders), page.Next, err)
	}
}
