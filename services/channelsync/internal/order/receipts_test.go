package order

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

func arrived(id ReturnID, second, units int64) Return {
	return Return{ID: id, Goods: []Returned{{Listing: "MUG", Quantity: units, Time: at(second)}}}
}

func restocked(id ReturnID, second, units int64, covers ...ReturnID) Return {
	r := arrived(id, second, units)
	r.Goods[0].Restocked, r.Covers = true, covers
	return r
}

func TestEachReturnedUnitIsReceivedOnce(t *testing.T) {
	mugs := func(line Line) Snapshot {
		line.Listing = "MUG"
		return Snapshot{Created: at(1), ShipTime: at(105), Lines: []Line{line}}
	}
	gone, goneBefore := mugs(Line{Quantity: 3, Shipped: 3}), mugs(Line{Quantity: 3, Shipped: 3, Before: 3})
	thatDay := Return{ID: "a", Goods: []Returned{{Listing: "MUG", Quantity: 1, Time: at(50), By: at(500)}}}
	fromStore := gone
	fromStore.Location, fromStore.Unlisted = "store", []listing.LocationID{"store"}
	to := func(location listing.LocationID) []Return {
		r := restocked("a", 110, 1)
		r.Goods[0].Location = location
		return []Return{r}
	}
	// Each receipt is its time, and then the totals that are restocked and uninspected.
	for name, c := range map[string]struct {
		order   Snapshot
		held    int64
		returns []Return
		want    string
	}{
		"only asked for":              {gone, 3, []Return{{ID: "a"}, {ID: "b", Refund: 100}}, ""},
		"two returns":                 {gone, 3, []Return{restocked("b", 120, 2), arrived("a", 110, 1)}, "110: 0+1, 120: 2+1"},
		"told again later":            {gone, 3, []Return{arrived("a", 110, 2), arrived("a", 130, 2)}, "110: 0+2"},
		"received, then restocked":    {gone, 3, []Return{arrived("a", 110, 2), restocked("a", 120, 2)}, "120: 2+0"},
		"by its refund and by itself": {gone, 3, []Return{restocked("refund", 110, 1), restocked("a", 110, 1, "refund")}, "110: 1+0"},
		"no more than left":           {gone, 3, []Return{arrived("a", 110, 3), restocked("b", 120, 3)}, "110: 0+3, 120: 3+0"},
		"to the platform":             {mugs(Line{Quantity: 1, Shipped: 1, PlatformFulfilled: true}), 0, []Return{arrived("a", 110, 1)}, ""},
		"before its shipment is in":   {mugs(Line{Quantity: 3, Shipped: 1}), 3, []Return{arrived("a", 110, 2)}, `110: 0+1, the shipment of "MUG", which has come back`},
		"of another listing":          {Snapshot{Created: at(1)}, 0, []Return{arrived("a", 110, 1)}, `a line of "MUG", which has come back and is not on the order`},
		"it left before the cut-over": {goneBefore, 0, []Return{restocked("a", 110, 2)}, "110: 2+0 unrecorded"},
		"and some were back by then":  {goneBefore, 0, []Return{restocked("a", 90, 2), arrived("b", 110, 2)}, "110: 0+1 unrecorded"},
		"but inventory deducted them": {gone, 3, []Return{restocked("a", 90, 2)}, "90: 2+0"},
		"to an unlisted location":     {gone, 3, to("store"), ""},
		"from an unlisted location":   {fromStore, 0, to("ours"), "110: 1+0 unrecorded"},
		"and back to it":              {fromStore, 0, to(""), ""},
		"a pruned order":              {Snapshot{}, 3, []Return{arrived("a", 90, 1), arrived("b", 110, 1)}, "90: 0+1, 110: 0+2"},
		"an order never seen":         {Snapshot{}, 0, []Return{arrived("a", 90, 1), arrived("b", 110, 1)}, "110: 0+1 unrecorded"},
		"on the day that it left":     {gone, 3, []Return{thatDay}, "105: 0+1"},
		"on the day of the cut-over":  {Snapshot{}, 0, []Return{thatDay}, "100: 0+1 unrecorded"},
	} {
		s := c.order
		for _, r := range append(c.returns, c.returns...) {
			s = s.WithReturns([]Return{r}, CutOver{Time: at(100)})
		}
		receipts, waiting := s.Receipts(Units{"MUG": c.held}, []listing.LocationID{"ours"})
		var got []string
		for _, r := range receipts {
			text := fmt.Sprintf("%d: %d+%d", r.Time.Unix(), r.Restocked["MUG"], r.Uninspected["MUG"])
			if r.Unrecorded {
				text += " unrecorded"
			}
			got = append(got, text)
		}
		if text := strings.Trim(strings.Join(append(got, waiting), ", "), ", "); text != c.want {
			t.Errorf("%s: got %q, want %q", name, text, c.want)
		}
	}
}

func TestWhatCameBackBeforeReturnsWereFollowedIsLeftAlone(t *testing.T) {
	s := sold(2, 3, shipped(3)).WithReturns([]Return{restocked("a", 5, 2), arrived("b", 15, 1)}, CutOver{ReturnsFrom: at(10)})

	receipts, _ := s.Receipts(Units{"MUG": 3}, nil)

	if len(receipts) != 1 || receipts[0].Uninspected["MUG"] != 1 || len(receipts[0].Restocked) > 0 {
		t.Errorf("%+v", receipts)
	}
}

func TestAReturnThatOvertakesItsOrderIsKept(t *testing.T) {
	s := Snapshot{}.WithReturns([]Return{arrived("a", 5, 1)}, CutOver{}).Take(sold(2, 3, shipped(3)), CutOver{})

	receipts, _ := s.Receipts(Units{"MUG": 3}, nil)

	if len(receipts) != 1 || receipts[0].Uninspected["MUG"] != 1 || receipts[0].Unrecorded {
		t.Errorf("%+v", receipts)
	}
}
