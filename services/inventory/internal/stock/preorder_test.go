package stock

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// These build commands for the SKU A. Orders are of the channel that may split them.
func named(id OrderID) OrderKey { return OrderKey{"split", id} }

func orders(id OrderID, quantity int64, options ...func(*Reserve)) *Reserve {
	c := paid(quantity, "")
	c.Order = named(id)
	for _, option := range options {
		option(c)
	}
	return c
}

func preOrders(id OrderID, quantity int64, options ...func(*Reserve)) *Reserve {
	c := orders(id, quantity, options...)
	c.PreOrder = true
	return c
}

func soldAlready(c *Reserve) { c.AcceptShortfall = true }
func unpaid(c *Reserve)      { c.Confirmed = false }

func goods(warehouse WarehouseID, from, to Bucket, quantity int64) MoveStock {
	move := Move{From: Place{warehouse, from}, To: Place{warehouse, to}, Items: []MoveItem{{Item: sku.Item{SKU: "A", Quantity: quantity}}}}
	return MoveStock{Transfer: "t", Moves: []Move{move}}
}

func coming(quantity int64) MoveStock  { return goods("east", Outside, InTransit, quantity) }
func arrives(quantity int64) MoveStock { return goods("east", InTransit, Free, quantity) }
func sinks(quantity int64) MoveStock   { return goods("east", InTransit, Lost, quantity) }

// afterSweep is the last answer, east's row as callers see it, and what each order has on a shelf
// and waits for.
func (b *Book) afterSweep(last Result) string {
	row := b.Row(RowKey{"east", "A"})
	parts := []string{fmt.Sprintf("%s: %d/%d pre %d short %d", verdictOf(last), row.Physical, row.Reserved-row.PreOrdered(), row.PreOrdered(), row.Shortfall)}
	// The youngest collects first, which must gain it nothing.
	keys := slices.SortedFunc(maps.Keys(b.Reservations), OrderKey.Compare)
	for _, key := range slices.Backward(keys) {
		b.Apply(Job{Command: Collect{Order: key}})
	}
	for _, key := range keys {
		for _, a := range b.Reservations[key].Allocations {
			if a.Reserved > 0 {
				parts = append(parts, fmt.Sprintf("%s %d+%d@%s", key.ID, onShelf(&a), a.Waiting(), a.Warehouse))
			}
		}
	}
	return strings.ReplaceAll(strings.Join(parts, ", "), "@east", "")
}

func TestPreOrders(t *testing.T) {
	type story = []Command
	east := RowKey{"east", "A"}
	ship := func(id OrderID, lines ...PartialLine) Ship { return Ship{Order: named(id), Lines: lines} }
	release := func(id OrderID, lines ...PartialLine) Release { return Release{Order: named(id), Lines: lines} }
	amend := func(id OrderID, quantity int64) Amend {
		return Amend{Order: named(id), Lines: ofA(quantity), SourceVersion: 1}
	}
	freeze := func(id OrderID) Freeze { return Freeze{Order: named(id), Frozen: true, OnlyIfShort: true} }
	giveWay := func(id OrderID, quantity int64) Release {
		return Release{Order: named(id), Lines: []PartialLine{from("", quantity)}, OnlyIfShort: true}
	}
	sale := func(channel ChannelID) Allot {
		return Allot{Key: AllotmentKey{east, "sale"}, Channel: channel, Quantity: 2}
	}
	shelf := func(quantity int64) Count { return counted("east", quantity) }
	figure := func(quantity int64) Count { return Count{Row: east, Counted: quantity, LeftToSell: true} }
	longAgo := func(c *Reserve) { c.OrderTime = time.Unix(1, 0) }
	gone := Ship{Order: named("a"), AlreadyShipped: true}
	a3, b3 := preOrders("a", 3), preOrders("b", 3)

	for name, c := range map[string]struct {
		story story
		want  string
	}{
		"it draws on incoming":                {story{coming(5), a3}, "OK: 0/0 pre 3 short 0, a 0+3"},
		"an ordinary order does not":          {story{coming(5), orders("a", 1)}, "INSUFFICIENT_STOCK: 0/0 pre 0 short 0"},
		"not on what another has":             {story{coming(5), a3, b3}, "INSUFFICIENT_STOCK: 0/0 pre 3 short 0, a 0+3"},
		"not on what a short shelf needs":     {story{coming(4), orders("o", 2, soldAlready), a3}, "INSUFFICIENT_STOCK: 0/2 pre 0 short 2, o 2+0"},
		"the shelf comes first":               {story{shelf(3), coming(5), orders("o", 2), a3}, "OK: 3/3 pre 2 short 0, a 1+2, o 2+0"},
		"so does another warehouse's":         {story{counted("west", 3), coming(5), a3}, "OK: 0/0 pre 0 short 0, a 3+0@west"},
		"a split takes every shelf first":     {story{counted("west", 2), coming(2), a3}, "OK: 0/0 pre 1 short 0, a 2+0@west, a 0+1"},
		"one that was sold waits anyway":      {story{coming(1), preOrders("a", 3, soldAlready)}, "OK: 0/2 pre 1 short 2, a 0+3"},
		"a later purchase covers it":          {story{preOrders("a", 3, soldAlready), coming(3)}, "OK: 0/0 pre 3 short 0, a 0+3"},
		"it does not ship before its goods":   {story{shelf(2), coming(5), orders("o", 2), preOrders("a", 1), ship("a")}, "AWAITING_GOODS: 2/2 pre 1 short 0, a 0+1, o 2+0"},
		"the order that holds the shelf does": {story{shelf(2), coming(5), orders("o", 2), a3, sinks(5), ship("o")}, "OK: 0/3 pre 0 short 3, a 0+3"},
		"the part that is in ships":           {story{coming(5), a3, arrives(2), ship("a", from("", 2))}, "OK: 0/0 pre 1 short 0, a 0+1"},
		"it ships straight after a receipt":   {story{coming(6), a3, b3, arrives(4), ship("a")}, "OK: 1/1 pre 2 short 0, b 1+2"},
		"a younger one cannot ship first":     {story{coming(6), a3, b3, arrives(4), ship("b")}, "AWAITING_GOODS: 4/4 pre 2 short 0, a 3+0, b 1+2"},
		"a parcel that has left is recorded":  {story{coming(5), a3, gone}, "OK: 0/0 pre 0 short 0"},
		"its late receipt adds only the rest": {story{coming(5), a3, gone, arrives(1), arrives(4)}, "OK: 2/0 pre 0 short 0"},
		"which is all that others can have":   {story{coming(5), a3, gone, b3}, "INSUFFICIENT_STOCK: 0/0 pre 0 short 0"},
		"other goods owe it nothing":          {story{coming(5), a3, gone, sinks(5), coming(4), arrives(4)}, "OK: 4/0 pre 0 short 0"},
		"a new buyer gets only the rest":      {story{coming(5), a3, arrives(4), orders("o", 2)}, "INSUFFICIENT_STOCK: 4/3 pre 0 short 0, a 3+0"},
		"a release serves it":                 {story{shelf(2), coming(5), orders("o", 2), a3, release("o")}, "OK: 2/2 pre 1 short 0, a 2+1"},
		"a return serves it":                  {story{shelf(2), coming(5), orders("o", 2), ship("o"), a3, Return{Order: named("o")}}, "OK: 2/2 pre 1 short 0, a 2+1"},
		"an adjustment serves it":             {story{coming(5), a3, Adjust{Row: east, Delta: 1}}, "OK: 1/1 pre 2 short 0, a 1+2"},
		"a count serves it":                   {story{coming(5), a3, shelf(9)}, "OK: 9/3 pre 0 short 0, a 3+0"},
		"the next gets a released one's":      {story{coming(6), a3, b3, arrives(4), release("a")}, "OK: 4/3 pre 0 short 0, b 3+0"},
		"an older shortfall is served first":  {story{coming(5), orders("o", 2, soldAlready), a3, arrives(2)}, "OK: 2/2 pre 3 short 0, a 0+3, o 2+0"},
		"but not with its goods":              {story{coming(3), a3, orders("o", 2, soldAlready), arrives(3), ship("a")}, "OK: 0/2 pre 0 short 2, o 2+0"},
		"lost goods are a shortfall":          {story{coming(6), a3, b3, sinks(2)}, "OK: 0/2 pre 4 short 2, a 0+3, b 0+3"},
		"so are quarantined ones":             {story{coming(3), a3, goods("east", InTransit, Quarantine, 1)}, "OK: 0/1 pre 2 short 1, a 0+3"},
		"spare ones are not":                  {story{coming(6), a3, sinks(3)}, "OK: 0/0 pre 3 short 0, a 0+3"},
		"it gives up waiting units first":     {story{shelf(2), coming(5), a3, release("a", from("", 1))}, "OK: 2/2 pre 0 short 0, a 2+0"},
		"in any warehouse":                    {story{shelf(2), goods("west", Outside, Port, 2), a3, amend("a", 2)}, "OK: 2/2 pre 0 short 0, a 2+0"},
		"added units join the back":           {story{coming(9), a3, b3, amend("a", 5), arrives(7)}, "OK: 7/7 pre 1 short 0, a 4+1, b 3+0"},
		"expiry frees its place":              {story{coming(6), preOrders("a", 3, unpaid), b3, Expire{Order: named("a")}, arrives(3)}, "OK: 3/3 pre 0 short 0, b 3+0"},
		"a late payment joins the back":       {story{coming(6), preOrders("a", 3, unpaid), b3, Expire{Order: named("a")}, Confirm{Order: named("a")}, arrives(3)}, "OK: 3/3 pre 3 short 0, a 0+3, b 3+0"},
		"it draws on its channel's allotment": {story{shelf(2), sale("split"), coming(5), a3}, "OK: 2/2 pre 1 short 0, a 2+1"},
		"another's is left alone":             {story{shelf(2), sale("whole"), coming(5), a3}, "OK: 2/2 pre 3 short 0, a 0+3"},
		"until its goods are lost":            {story{shelf(2), sale("whole"), coming(5), a3, sinks(3)}, "OK: 2/2 pre 2 short 0, a 1+2"},
		"a platform's figure is no arrival":   {story{coming(5), a3, figure(2)}, "OK: 0/0 pre 3 short 0, a 0+3"},
		"an earlier one proves no unit":       {story{figure(0), coming(5), preOrders("a", 3, soldAlready, longAgo)}, "OK: 0/0 pre 3 short 0, a 0+3"},

		"lost goods freeze no shelf holder":    {story{shelf(2), coming(3), orders("o", 2), a3, sinks(1), freeze("o")}, "NOT_SHORT: 2/3 pre 2 short 1, a 0+3, o 2+0"},
		"they freeze as many as need be":       {story{coming(6), a3, b3, sinks(2), freeze("b"), freeze("a")}, "NOT_SHORT: 0/2 pre 4 short 2, a 0+3, b 0+3"},
		"a short shelf freezes none that wait": {story{shelf(2), coming(3), orders("o", 2), a3, shelf(1), freeze("a")}, "NOT_SHORT: 1/2 pre 3 short 1, a 0+3, o 2+0"},
		"nor does a frozen one cover it":       {story{shelf(2), coming(3), orders("o", 2), a3, Freeze{Order: named("a"), Frozen: true}, shelf(1), freeze("o")}, "OK: 1/2 pre 3 short 1, a 0+3, o 2+0"},
		"it gives way with what is not coming": {story{shelf(1), coming(2), a3, sinks(1), freeze("a"), giveWay("a", 1)}, "OK: 1/1 pre 1 short 0, a 1+1"},
		"or with what the shelf lacks":         {story{shelf(1), coming(2), a3, shelf(0), freeze("a"), giveWay("a", 1)}, "OK: 0/0 pre 2 short 0, a 0+2"},
		"it moves to goods elsewhere":          {story{coming(3), a3, sinks(3), goods("west", Outside, Port, 3), Relocate{Order: named("a")}}, "OK: 0/0 pre 0 short 0, a 0+3@west"},
	} {
		t.Run(name, func(t *testing.T) {
			b := twoWarehouses()
			got := b.afterSweep(b.play(t, c.story...))
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// scarce is a random command of a history in which most orders have to wait.
func (g generator) scarce() (Command, bool) {
	command, fact := g.command()
	switch c := command.(type) {
	case *Reserve:
		c.PreOrder, c.Confirmed = !g.sometimes(), !g.sometimes()
	case Count:
		c.Counted /= 8
		return c, fact
	case Adjust, Return:
		return g.scarce()
	}
	return command, fact
}

func TestQueuesStayRightWhenMostOrdersWait(t *testing.T) {
	seen := map[verdict]int{}
	for seed := range uint64(30) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 2)), book: twoWarehouses()}
		j := referee{book: g.book, firstLines: map[OrderKey]Lines{}}
		for g.turn = 1; g.turn <= 250; g.turn++ {
			g.book.Now = g.book.Now.Add(time.Minute)
			command, _ := g.scarce()
			before := g.book.Reservations[command.Target().Order]
			result, problem := j.apply(command)
			problem = cmp.Or(problem, g.book.imbalance())
			if problem != "" {
				t.Fatalf("seed %d, turn %d, %T%+v on %+v: %s", seed, g.turn, command, command, before, problem)
			}
			seen[verdictOf(result)]++
		}
	}
	if seen["AWAITING_GOODS"] < 10 {
		t.Errorf("too few orders waited: %v", seen)
	}
}

// queueProblem rebuilds each row's queue from the orders, and compares it with what the book keeps.
func (b *Book) queueProblem() string {
	queues, figures := map[RowKey][]Wait{}, map[RowKey]Row{}
	for _, r := range b.Reservations {
		for _, a := range r.Allocations {
			if a.Drawn > onShelf(&a) || a.Waiting() > 0 && !r.PreOrder {
				return fmt.Sprintf("impossible waits: %+v", r)
			}
			for _, wait := range a.Waits {
				if stored := b.changes.Waits[WaitKey{a.RowKey, wait.Ticket}]; stored != (QueueEntry{r.OrderKey, wait.Units}) {
					return fmt.Sprintf("%+v is stored as %+v", a, stored)
				}
			}
			queues[a.RowKey] = append(queues[a.RowKey], a.Waits...)
			if row := figures[a.RowKey]; r.Frozen {
				row.Frozen += onShelf(&a)
				row.FrozenWaiting += a.Waiting()
				figures[a.RowKey] = row
			}
		}
	}
	stored := map[RowKey]int64{}
	for key, entry := range b.changes.Waits {
		stored[key.RowKey] += entry.Units
	}
	for key, row := range b.rows {
		slices.SortFunc(queues[key], func(a, b Wait) int { return cmp.Compare(a.Ticket, b.Ticket) })
		var ahead int64
		for _, wait := range queues[key] {
			if b.ahead[key][wait.Ticket] != ahead {
				return fmt.Sprintf("%d units are ahead of %+v, and the book says %d", ahead, wait, b.ahead[key][wait.Ticket])
			}
			ahead += wait.Units
		}
		switch {
		case ahead != row.Waiting+row.Arrived, ahead != stored[key], min(row.Waiting, row.Arrived) < 0:
			return fmt.Sprintf("row %+v has a queue of %d, stored as %d", row.Row, ahead, stored[key])
		case row.Waiting > 0 && row.Physical > row.Reserved-row.Waiting:
			return fmt.Sprintf("row %+v has units that nobody holds, while pre-orders wait", row.Row)
		case row.Frozen != figures[key].Frozen, row.FrozenWaiting != figures[key].FrozenWaiting:
			return fmt.Sprintf("row %+v, but frozen orders have %+v", row.Row, figures[key])
		}
	}
	return ""
}
