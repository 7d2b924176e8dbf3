package stock

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// placedIn is some of A in the warehouses named, of which some have shipped.
func placedIn(names string, quantity, gone int64) Placement {
	p := Placement{Lines: []PartialLine{from("", quantity)}}
	if gone > 0 {
		p.Shipped = []PartialLine{from("", gone)}
	}
	for name := range strings.FieldsSeq(names) {
		p.Warehouses = append(p.Warehouses, WarehouseID(name))
	}
	return p
}

func soldAt(quantity int64, placements ...Placement) *Reserve {
	c := paid(quantity, "")
	c.AcceptShortfall, c.Placements = true, placements
	return c
}

func placed(placements ...Placement) Relocate {
	return Relocate{Order: theOrder, Placements: placements}
}

func TestAnOrderIsWhereItsMarketplaceHasIt(t *testing.T) {
	type story = []Command
	split := soldAt(3, placedIn("east", 2, 0), placedIn("west", 1, 0))
	westFirst := placed(placedIn("east", 2, 0), placedIn("west", 1, 1))
	fromWest := placed(placedIn("west", 2, 2))
	checkHistories(t, []history{
		{"split", story{split}, "confirmed 10/2 10/1 10/0"},
		{"the rest goes as any order", story{soldAt(3, placedIn("west", 1, 0))}, "confirmed 10/2 10/1 10/0"},
		{"no more than was ordered", story{soldAt(3, placedIn("west", 9, 0))}, "confirmed 10/0 10/3 10/0"},
		{"beyond the stock", story{soldAt(12, placedIn("west", 12, 0))}, "confirmed 10/0 10/12 10/0"},
		{"the one of several that has it", story{counted("east", 1), soldAt(3, placedIn("east west", 3, 0))}, "confirmed 1/0 10/3 10/0"},
		{"an unknown warehouse", story{soldAt(1, placedIn("south", 1, 0))}, "NOT_FOUND 10/0 10/0 10/0"},
		{"a part moves", story{paid(3, "east"), placed(placedIn("west", 1, 0))}, "confirmed 10/2 10/1 10/0"},
		{"a move into a shortfall", story{counted("west", 1), paid(3, "east"), placed(placedIn("west", 3, 0))}, "confirmed 10/0 1/3 10/0"},
		{"within its location it stays", story{paid(3, "west"), placed(placedIn("east west", 3, 0))}, "confirmed 10/0 10/3 10/0"},
		{"the pin follows", story{paid(3, "east"), placed(placedIn("west", 3, 0)), Amend{Order: theOrder, Lines: ofA(4), SourceVersion: 1}}, "confirmed 10/0 10/4 10/0"},
		{"the second part ships first", story{split, leftInAll(from("", 1)), westFirst}, "confirmed 10/2 9/0 10/0"},
		{"and is told twice", story{split, leftInAll(from("", 1)), westFirst, westFirst}, "confirmed 10/2 9/0 10/0"},
		{"a parcel is put right", story{paid(2, "east"), leftInAll(from("", 2)), fromWest}, "shipped 10/0 8/0 10/0"},
		{"a warehouse corrects it", story{paid(2, "east"), leftInAll(from("", 2)), fromWest, leftInAll(from("north", 2))}, "shipped 10/0 10/0 8/0"},
		{"a warehouse's word stands", story{paid(2, "east"), leftInAll(from("north", 2)), fromWest}, "shipped 10/0 10/0 8/0"},
		{"nothing ships by it", story{paid(2, "east"), fromWest}, "confirmed 10/0 10/2 10/0"},
	})
}

func TestAPlacedKitTakesTheFormThatItsWarehouseHas(t *testing.T) {
	s := newKitShop("whole", "SET*2 CUP*4@west LID*2@west")
	oneIn := func(id WarehouseID) Placement {
		return Placement{Warehouses: []WarehouseID{id}, Lines: kitParts("set*1")}
	}
	reserve := s.command("reserve! set*2").(*Reserve)
	reserve.Placements = []Placement{oneIn("west"), oneIn("east")}
	bothInWest := []Placement{{Warehouses: []WarehouseID{"west"}, Lines: kitParts("set*2")}}

	for _, step := range []struct {
		command Command
		holds   string
	}{
		{reserve, "CUP*2@west LID*1@west SET*1"},
		{Relocate{Order: s.order, Placements: reserve.Placements}, "CUP*2@west LID*1@west SET*1"},
		{Relocate{Order: s.order, Placements: bothInWest}, "CUP*4@west LID*2@west"},
		{Relocate{Order: s.order, Placements: reserve.Placements}, "CUP*2@west LID*1@west SET*1"},
	} {
		err := s.Apply(Job{Command: step.command}).Err
		if got := s.words(reserved); err != nil || got != step.holds {
			t.Fatalf("%+v holds %s, want %s: %v", step.command, got, step.holds, err)
		}
	}
}

func TestPlacementsOnlyMoveUnitsInAnyHistory(t *testing.T) {
	for seed := range uint64(20) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), book: twoWarehouses()}
		b := g.book
		for g.turn = 1; g.turn <= 200; g.turn++ {
			b.Now = b.Now.Add(time.Minute)
			command, _ := g.command()
			b.Apply(Job{Command: command})
			before := b.Reservations[g.order()]
			if before == nil {
				continue
			}
			move := Relocate{Order: before.OrderKey}
			for _, id := range warehouses {
				some := func() []PartialLine {
					return []PartialLine{{Item: Item{SKU: pick(g, skus...)}, Quantity: 1 + g.Int64N(4)}}
				}
				move.Placements = append(move.Placements, Placement{Warehouses: []WarehouseID{id}, Lines: some(), Shipped: some()})
			}

			err := b.Apply(Job{Command: move}).Err

			after := b.Reservations[before.OrderKey]
			totals := func(r *Reservation) string { return fmt.Sprint(r.items(reserved), r.items(shipped), r.items(released)) }
			problem := b.imbalance() + cmp.Diff(totals(before), totals(after))
			if err != nil || problem != "" || after.State != before.State {
				t.Fatalf("seed %d, turn %d, %+v: %v %s", seed, g.turn, move, err, problem)
			}
		}
	}
}
