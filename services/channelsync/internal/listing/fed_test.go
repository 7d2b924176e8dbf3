package listing

import (
	"fmt"
	"testing"
	"time"
)

// Each case stages a figure, and then visits the listing as the platform and the stock move.
func TestAListingIsFollowedUntilItsFeedHasLanded(t *testing.T) {
	type visit struct {
		state         FeedState
		shown, wanted int64
		want          string
	}
	for name, c := range map[string]struct {
		shown, wanted int64
		rejection     string
		visits        []visit
	}{
		"it lands":                 {shown: 90, wanted: 8, visits: []visit{{Sent, 90, 8, "waits"}, {Sent, 8, 8, "settled"}}},
		"it lands and sells":       {shown: 90, wanted: 8, visits: []visit{{Processed, 7, 7, "settled, 1 sold"}}},
		"it is not live yet":       {shown: 90, wanted: 8, visits: []visit{{Processed, 90, 8, "settled"}}},
		"a sell-out overtakes it":  {shown: 90, wanted: 8, visits: []visit{{Sent, 90, 0, "writes 0"}, {Sent, 8, 0, "writes 0"}}},
		"it buries a sale":         {shown: 3, wanted: 8, visits: []visit{{Sent, 1, 8, "writes 6, 2 sold"}, {Sent, 8, 8, "writes 6, 2 sold"}}},
		"and one that is imported": {shown: 3, wanted: 8, visits: []visit{{Sent, 1, 8, "writes 6, 2 sold"}, {Processed, 8, 5, "writes 5, 2 sold"}}},
		"it is rejected":           {shown: 90, wanted: 8, rejection: "locked", visits: []visit{{Processed, 90, 8, "locked"}, {Processed, 90, 8, "writes 8"}}},
		"it is overdue":            {shown: 90, wanted: 8, visits: []visit{{Overdue, 90, 8, "writes 8"}}},
		"it comes to nothing":      {shown: 90, wanted: 8, visits: []visit{{Void, 90, 8, "writes 8"}}},
	} {
		now := time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)
		l := &Listing{Figures: []Figure{{Wanted: c.wanted, Shown: c.shown, Known: true, Low: now}}}
		fed := l.Stage(now, now)
		fed.Rejection = c.rejection
		for i, v := range c.visits {
			fed.State, fed.buried, l.Priority = v.state, false, Bulk
			fed.Observe(&l.Figures[0], v.shown)
			l.Figures[0].Observe(v.shown, now)
			l.Want([]Figure{{Wanted: v.wanted}}, now)
			got := outcomeOfFed(l, fed, now)
			if sold := l.Figures[0].Falls.Total; sold > 0 {
				got += fmt.Sprint(", ", sold, " sold")
			}
			if got != v.want || l.Figures[0].Strayed {
				t.Errorf("%s, visit %d: it %s, want %s; strayed is %t", name, i, got, v.want, l.Figures[0].Strayed)
			}
		}
	}
}

func outcomeOfFed(l *Listing, fed *Fed, now time.Time) string {
	over := fed.Heed(l, now)
	f := &l.Figures[0]
	switch {
	case over && l.Error != "":
		return l.Error
	case f.settled():
		return "settled"
	case over:
		return "waits"
	}
	quantity, write := f.Next(now, now)
	if !write {
		return "does nothing"
	}
	f.Wrote(quantity)
	return fmt.Sprint("writes ", quantity)
}

func TestAFeedPutsNoDeletedListingBackOnSale(t *testing.T) {
	l := &Listing{Deleted: true, Slots: []Slot{{Care: Left, Cause: Deletion, Known: true, Written: true}}}
	fed := &Fed{State: Processed, Quantity: 8}
	fed.Heed(l, time.Now())
	l.Slots[0].Observe(8, 0, time.Now())
	if !l.Slots[0].NeedsWrite() || !fed.Risky {
		t.Errorf("the slot is left as %+v", l.Slots[0])
	}
}

func TestAListingWhoseSaleAFeedMustNotBuryIsWrittenSingly(t *testing.T) {
	ordersIn := time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)
	fellAt := func(at time.Time) Falls { return Falls{Recent: []Fall{{Until: at, Units: 1}}} }
	for name, c := range map[string]struct {
		figure Figure
		fed    bool
	}{
		"plenty":               {Figure{Shown: 90, Wanted: 6}, true},
		"few units":            {Figure{Shown: 90, Wanted: 5}, false},
		"few, and not on sale": {Figure{Shown: 0, Wanted: 5}, true},
		"none":                 {Figure{Shown: 90, Wanted: 0}, true},
		"selling now":          {Figure{Shown: 90, Wanted: 50, Falls: fellAt(ordersIn.Add(time.Second))}, false},
		"sold earlier":         {Figure{Shown: 90, Wanted: 50, Falls: fellAt(ordersIn)}, true},
		"shared":               {Figure{Shown: 90, Wanted: 50, Share: &Share{Ceiling: 50}}, false},
	} {
		l := &Listing{Figures: []Figure{c.figure}}
		if l.CanBeFed(ordersIn, false) != c.fed {
			t.Errorf("%s: can be fed is not %t", name, c.fed)
		}
		if isOnSale := c.figure.Shown > 0 && c.figure.Wanted > 0; l.CanBeFed(ordersIn, true) == isOnSale {
			t.Errorf("%s: with recent orders, can be fed is %t", name, isOnSale)
		}
	}
}
