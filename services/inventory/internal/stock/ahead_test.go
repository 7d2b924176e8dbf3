package stock

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// gain is what an entry adds to the books.
func gain(e Entry) int64 {
	if e.To.Bucket == Outside {
		return -e.Quantity
	}
	return e.Quantity
}

func TestUnitsThatComeAheadOfTheirReceiptAreMarked(t *testing.T) {
	now := twoWarehouses().Now
	count := func(c PlatformCount) Command {
		c.Row, c.Channel, c.At = RowKey{"east", "A"}, "whole", now.Add(-time.Hour)
		return c
	}
	cameEarlier := arrives(10)
	cameEarlier.OccurredAt = now.Add(-2 * time.Hour)
	left, undone := Ship{Order: named("1"), AlreadyShipped: true}, UndoShipment{Order: named("1")}

	// The counts and corrections are wanted, with * for a mark.
	for name, c := range map[string]struct {
		history []Command
		want    string
	}{
		"a count of a part":          {[]Command{coming(10), count(PlatformCount{Fulfillable: 6, Inbound: 4}), arrives(10)}, "+6* -6*"},
		"a count that finds more":    {[]Command{coming(10), count(PlatformCount{Fulfillable: 13}), arrives(10)}, "+10* +3 -10*"},
		"sellable units first":       {[]Command{coming(10), count(PlatformCount{Fulfillable: 9, Unfulfillable: 3})}, "+1* +2 +9*"},
		"goods that are still out":   {[]Command{coming(10), count(PlatformCount{Fulfillable: 3, Inbound: 10}), arrives(10)}, "+3"},
		"a receipt in parts":         {[]Command{coming(10), count(PlatformCount{Fulfillable: 6, Inbound: 4}), arrives(4), arrives(6)}, "+6* -4* -2*"},
		"a receipt before the count": {[]Command{coming(10), count(PlatformCount{Fulfillable: 6, Inbound: 4}), cameEarlier}, "+6* -6* -4"},
		"a pre-order that has left":  {[]Command{coming(10), preOrders("1", 4), left, arrives(10)}, "+4* -4*"},
		"and had not after all":      {[]Command{coming(10), preOrders("1", 4), left, undone, arrives(10)}, "+4* -4*"},
		"with goods that never come": {[]Command{coming(10), preOrders("1", 4), sinks(7), left, arrives(3)}, "+3* +1 -3*"},
		"an ordinary order":          {[]Command{coming(10), orders("1", 4, soldAlready), left, arrives(10)}, "+4"},
	} {
		b := twoWarehouses()
		_, byPlatform := c.history[1].(PlatformCount)
		if byPlatform {
			b.Warehouses["east"] = Warehouse{ID: "east", Kind: Platform}
		}
		for _, command := range c.history {
			result := b.Apply(Job{Command: command})
			if result.Err != nil {
				t.Fatalf("%s: %v", name, result.Err)
			}
		}
		var got []string
		for _, e := range b.changes.Entries {
			switch {
			case e.AheadOfReceipt:
				got = append(got, fmt.Sprintf("%+d*", gain(e)))
			case !e.Cause.movesGoods():
				got = append(got, fmt.Sprintf("%+d", gain(e)))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheMarksOfAnyHistoryAddUpToWhatHasComeAhead(t *testing.T) {
	marks := 0
	for seed := range uint64(30) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 3)), book: twoWarehouses()}
		b, ahead := g.book, map[RowKey]int64{}
		for g.turn = 1; g.turn <= 250; g.turn++ {
			b.Now = b.Now.Add(time.Minute)
			command, _ := g.scarce()
			start := len(b.changes.Entries)
			b.Apply(Job{Command: command})
			for _, e := range b.changes.Entries[start:] {
				if e.AheadOfReceipt {
					ahead[RowKey{e.To.Warehouse, e.SKU}] += gain(e)
					marks++
				}
			}
			for key, row := range b.rows {
				ahead[key] = min(ahead[key], row.Incoming)
				if ahead[key] != row.ShippedAhead {
					t.Fatalf("seed %d, turn %d, %T%+v: %v has %d ahead, and marks for %d", seed, g.turn, command, command, key, row.ShippedAhead, ahead[key])
				}
			}
		}
	}
	if marks < 10 {
		t.Errorf("only %d entries were marked", marks)
	}
}
