package order

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func at(second int64) time.Time { return time.Unix(second, 0) }

func TestSnapshotsMergeAlikeHoweverTheyRepeatOrReorder(t *testing.T) {
	story := []Snapshot{
		{Updated: at(10), Lines: []Line{{Listing: "MUG", Quantity: 3}, {Listing: "CUP", Quantity: 1}}},
		{Updated: at(10), Lines: []Line{{Listing: "MUG", Quantity: 3}, {Listing: "CUP", Quantity: 1}}, Paid: true},
		{Updated: at(11), Lines: []Line{{Listing: "MUG", Quantity: 2}, {Listing: "LID", Quantity: 1}}, Paid: true},
		{Updated: at(12), Lines: []Line{{Listing: "MUG", Quantity: 2, Shipped: 1}, {Listing: "LID", Quantity: 1}}, Paid: true},
		{Updated: at(13), Lines: []Line{{Listing: "MUG"}, {Listing: "LID"}}, Cancelled: true},
	}
	random := rand.New(rand.NewPCG(1, 0))
	for i, want := range []string{
		"unpaid map[] map[CUP:1 MUG:3]", "confirmed map[] map[CUP:1 MUG:3]", "confirmed map[] map[LID:1 MUG:2]",
		"partly_shipped map[MUG:1] map[LID:1 MUG:2]", "cancelled map[MUG:1] map[]",
	} {
		for range 200 {
			arrivals := slices.Repeat(story[:i+1], 2)
			random.Shuffle(len(arrivals), func(a, b int) { arrivals[a], arrivals[b] = arrivals[b], arrivals[a] })
			merged := First(arrivals[0], CutOver{})
			for _, s := range arrivals[1:] {
				merged = merged.Merge(s)
			}
			ordered, shipped := merged.Ours()
			if merged.Cancelled {
				clear(ordered)
			}
			if got := fmt.Sprint(merged.State(), " ", shipped, " ", ordered); got != want {
				t.Fatalf("got %s, want %s, from %+v", got, want, arrivals)
			}
		}
	}
}

func TestOnlyWhatLeftAfterTheCutOverDeducts(t *testing.T) {
	cut := CutOver{Time: at(100), CaughtUp: at(200)}
	for name, c := range map[string]struct {
		Snapshot
		deducts int64
	}{
		"shipped before":                          {Snapshot{Created: at(1), Updated: at(150), ShipTime: at(99)}, 0},
		"shipped after":                           {Snapshot{Created: at(1), Updated: at(250), ShipTime: at(101)}, 1},
		"last changed before":                     {Snapshot{Created: at(1), Updated: at(99)}, 0},
		"changed before the first import ended":   {Snapshot{Created: at(1), Updated: at(150)}, 1},
		"not open at the cut-over, changed later": {Snapshot{Created: at(1), Updated: at(250)}, 0},
		"made after":                              {Snapshot{Created: at(100), Updated: at(250)}, 1},
	} {
		c.Lines = []Line{{Listing: "MUG", Quantity: 2, Shipped: 1}}
		if ordered, shipped := First(c.Snapshot, cut).Ours(); shipped["MUG"] != c.deducts || ordered["MUG"] != 1+c.deducts {
			t.Errorf("%s: %v ordered, %v shipped", name, ordered, shipped)
		}
	}
}

func TestAMarketplaceRefundsAFallInAPaidTotal(t *testing.T) {
	paid := func(second, total int64) Snapshot {
		s := Snapshot{Updated: at(second), Paid: true, Currency: "USD", Total: total, Lines: []Line{{Listing: "MUG", Quantity: total / 100, Charged: Charges{Goods: total}}}}
		s.Collects()
		return s
	}
	before := First(paid(1, 300), CutOver{})
	after := before.Merge(paid(2, 200)).Merge(paid(1, 300)).Merge(paid(2, 200))
	if events := Events(before, after, 2); len(events) != 2 || events[1].Type != Refunded || events[1].Amount != 100 {
		t.Fatalf("%+v", events)
	}
}

func TestABillAddsUpToWhatTheBuyerPays(t *testing.T) {
	for _, total := range []int64{1, 2999, 4000, 4700} {
		s, sum := Snapshot{Total: total, Lines: []Line{{Listing: "MUG", Quantity: 3, Before: 1, Amount: 3000}, {Listing: "CUP", Quantity: 1, Amount: 1000}}}, int64(0)
		for _, event := range Events(Snapshot{}, s, 1) {
			sum += event.Amount
		}
		if sum != total {
			t.Errorf("a bill of %d adds up to %d", total, sum)
		}
	}
}
