package stock

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tallyport/tallyport/pkg/sku"
)

var (
	warehouses = []WarehouseID{"east", "west"}
	channels   = []ChannelID{"whole", "split"}
	skus       = []sku.Master{"A", "B"}
)

type generator struct {
	*rand.Rand
	book *Book
	turn int
}

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func (g generator) sometimes() bool { return g.IntN(4) == 0 }
func (g generator) row() RowKey     { return RowKey{pick(g, warehouses...), pick(g, skus...)} }

// order picks from a window that moves on, so that some orders are new and some have ended.
func (g generator) order() OrderKey {
	return OrderKey{pick(g, channels...), OrderID(fmt.Sprint(g.turn/25 + g.IntN(2)))}
}

func (g generator) lines() Lines {
	lines := Lines{{Item: Item{SKU: pick(g, skus...)}, Quantity: 1 + g.Int64N(6)}}
	if g.sometimes() {
		lines = append(lines, Line{Item: Item{Listing: "kit"}, Quantity: 1, Recipe: []sku.Item{{SKU: "A", Quantity: 2}, {SKU: "B", Quantity: 1}}})
	}
	return lines
}

func (g generator) partial() []PartialLine {
	if g.sometimes() {
		return nil
	}
	return []PartialLine{{Item: Item{SKU: pick(g, skus...)}, Quantity: 1 + g.Int64N(3), Warehouse: pick(g, "", "", pick(g, warehouses...))}}
}

func (g generator) time() time.Time {
	return pick(g, time.Time{}, g.book.Now.Add(-time.Duration(g.IntN(60))*time.Minute))
}

func (g generator) totals() []PartialLine {
	return pick(g, nil, []PartialLine{{Item: Item{SKU: pick(g, skus...)}, Quantity: 1 + g.Int64N(3)}})
}

func (g generator) arrival() Arrival {
	return Arrival{To: pick[WarehouseID](g, "", "west"), OccurredAt: g.time()}
}

// command returns a random command, and whether it is a fact.
func (g generator) command() (Command, bool) {
	fact, lines := g.sometimes(), g.lines()
	demand, _ := lines.Demand()
	sale := AllotmentKey{g.row(), AllotmentID(fmt.Sprint(g.turn / 60))}
	switch g.IntN(16) {
	case 0, 1:
		return &Reserve{Order: g.order(), Lines: lines, Demand: demand, Expiry: Expiry{TTL: time.Minute}, Confirmed: g.sometimes(), AcceptShortfall: fact, PreOrder: g.IntN(3) == 0}, fact
	case 2:
		return Confirm{Order: g.order(), AcceptShortfall: fact}, fact
	case 3:
		return Expire{Order: g.order()}, false
	case 4:
		return Amend{Order: g.order(), Lines: lines, SourceVersion: int64(g.turn/4 + g.IntN(3)), AcceptShortfall: fact}, fact
	case 5:
		return Release{Order: g.order(), Lines: g.partial()}, false
	case 6:
		ship := Ship{Order: g.order(), Lines: g.partial(), Cumulative: g.IntN(2) == 0, AlreadyShipped: g.IntN(2) == 0, OccurredAt: g.time()}
		return ship, ship.AlreadyShipped || ship.Cumulative // a total can put an earlier parcel right
	case 7:
		back := Return{Order: g.order(), Good: g.partial(), Damaged: pick(g, nil, g.partial()), Arrival: g.arrival()}
		r := g.book.Reservations[back.Order]
		return back, r != nil && r.total(unconfirmed) > 0 // it can put a total right
	case 8:
		return Freeze{Order: g.order(), Frozen: g.sometimes(), Owner: pick(g, "", ShortfallOwner)}, false
	case 9:
		return Adjust{Row: g.row(), Delta: pick[int64](g, -3, 5, 9), OccurredAt: g.time(), AcceptShortfall: fact}, fact
	case 10:
		return Count{Row: g.row(), Counted: g.Int64N(40), At: g.time(), Opening: g.sometimes(), LeftToSell: g.sometimes()}, true
	case 11:
		return Allot{Key: sale, Channel: pick(g, channels...), Quantity: 4}, false
	case 12:
		row, way := g.row(), pick(g, [2]Bucket{Outside, InTransit}, [2]Bucket{Outside, InTransit}, [2]Bucket{InTransit, Free}, [2]Bucket{InTransit, Lost})
		move := Move{From: Place{row.Warehouse, way[0]}, To: Place{row.Warehouse, way[1]}, Items: []MoveItem{{Item: sku.Item{SKU: row.SKU, Quantity: 1 + g.Int64N(8)}}}}
		return MoveStock{Transfer: "t", Moves: []Move{move}}, way[1] == Lost
	case 13:
		return ReturnTotals{Order: g.order(), Good: g.totals(), Uninspected: g.totals(), Arrival: g.arrival(), AcceptUnrecorded: g.sometimes()}, true
	case 14:
		return UndoShipment{Order: g.order(), Lines: g.partial(), ShippedAt: g.time()}, true
	default:
		return EndAllotment{Key: sale}, false
	}
}

func twoWarehouses() *Book {
	b := NewBook()
	b.Now = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	for _, id := range warehouses {
		b.Warehouses[id] = Warehouse{ID: id}
		for _, master := range skus {
			b.PutRow(Row{RowKey: RowKey{id, master}})
		}
	}
	for _, id := range channels {
		b.Channels[id] = Channel{ID: id, Warehouses: warehouses, AllowSplit: id == "split"}
	}
	return b
}

// state is everything that a refusal must leave alone.
func (b *Book) state() string {
	rows := map[string]string{}
	for key, row := range b.rows {
		rows[fmt.Sprint(key)] = fmt.Sprint(row.Row, row.allotments, len(row.movements))
	}
	return fmt.Sprint(rows, b.Reservations, len(b.changes.Entries), len(b.changes.Events))
}

func TestAnyHistoryKeepsTheInvariants(t *testing.T) {
	for seed := range uint64(30) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), book: twoWarehouses()}
		j := referee{book: g.book, firstLines: map[OrderKey]Lines{}}
		for g.turn = 1; g.turn <= 250; g.turn++ {
			b := g.book
			b.Now = b.Now.Add(time.Minute)
			command, fact := g.command()
			fail := func(problem string) { t.Fatalf("seed %d, turn %d, %T%+v: %s", seed, g.turn, command, command, problem) }
			before, missing := b.state(), map[RowKey]int64{}
			for key, row := range b.rows {
				missing[key] = row.missing()
			}

			tried, writes := b.Try(Job{Command: command})
			if b.state() != before {
				fail("trying it changed the book")
			}
			result, problem := j.apply(command)
			if problem != "" {
				fail(problem)
			}
			if !writes && (b.state() != before || fmt.Sprint(tried) != fmt.Sprint(result)) {
				fail("the check would have answered, and the writer does otherwise")
			}
			for key, row := range b.rows {
				if !fact && row.missing() > missing[key] {
					fail("it oversold")
				}
			}
			if problem := b.imbalance(); problem != "" {
				fail(problem)
			}
		}
	}
}

// imbalance rebuilds what each owner holds from the ledger, and compares.
func (b *Book) imbalance() string {
	type holding struct {
		Row   RowKey
		Owner Owner
	}
	booked, held, physical := map[holding]int64{}, map[holding]int64{}, map[RowKey]int64{}
	for _, e := range b.changes.Entries {
		for place, quantity := range map[Place]int64{e.From: -e.Quantity, e.To: e.Quantity} {
			if key := (RowKey{place.Warehouse, e.SKU}); place.Bucket == Reserved {
				booked[holding{key, e.Owner}], physical[key] = booked[holding{key, e.Owner}]+quantity, physical[key]+quantity
			} else if place.Bucket == Free {
				physical[key] += quantity
			}
		}
	}
	for key, r := range b.Reservations {
		if r.State.open() != (r.total(reserved) > 0) || (r.State == StateExpired) != (r.total(lapsed) > 0) {
			return fmt.Sprintf("state does not fit allocations: %+v", r)
		}
		demand, _ := r.Lines.Demand()
		for _, item := range demand {
			all := r.index().matching(RowKey{SKU: item.SKU})
			if claimed := sum(all, reserved) + sum(all, lapsed); claimed > max(0, item.Quantity-sum(all, shipped)) {
				return fmt.Sprintf("it claims units that have shipped: %+v", r)
			}
		}
		for _, a := range r.Allocations {
			if held[holding{a.RowKey, Owner{Order: key}}] = a.Reserved; min(a.Reserved-a.Drawn, a.Drawn, a.Released-a.Lapsed, a.Lapsed, a.Shipped-a.Returned, a.Shipped-assumed(&a)) < 0 {
				return fmt.Sprintf("impossible allocation: %+v", a)
			}
		}
	}
	for _, h := range b.Transfers["t"] {
		if h.Bucket == Reserved {
			held[holding{RowKey{h.Warehouse, h.SKU}, Owner{Transfer: "t"}}] = h.Quantity
		}
	}
	for key, row := range b.rows {
		if row.Physical != physical[key] || row.Physical < 0 || row.Shortfall != row.missing() {
			return fmt.Sprintf("row %+v, but the ledger has %d", row.Row, physical[key])
		}
		for _, a := range row.allotments {
			if held[holding{key, Owner{Allotment: a.ID}}] = a.Remaining; a.Sold < 0 || a.Sold+a.Remaining > a.Quantity || min(a.Remaining, row.Shortfall) > 0 {
				return fmt.Sprintf("impossible allotment: %+v", a)
			}
		}
	}
	for _, m := range []map[holding]int64{booked, held} {
		maps.DeleteFunc(m, func(_ holding, n int64) bool { return n == 0 })
	}
	return cmp.Diff(booked, held) + b.queueProblem()
}

// Databases hold these forms, or hashes of them. A change here breaks what users have stored.
func TestStoredFormsDoNotChange(t *testing.T) {
	at, row, order := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC), RowKey{"w", "S"}, OrderKey{"c", "o"}
	part := []PartialLine{{Item: Item{Listing: "l"}, Quantity: 1, Warehouse: "w"}}
	const rowJSON, orderJSON, partJSON, atJSON = `"warehouse":"w","sku":"S"`, `"channel":"c","order":"o"`, `[{"listing":"l","quantity":1,"warehouse":"w"}]`, `"2026-06-01T00:00:00Z"`
	lines := Lines{{Item: Item{Listing: "l"}, Quantity: 1, Recipe: []sku.Item{{SKU: "S", Quantity: 2}}}, {Item: Item{SKU: "S"}, Quantity: 3}}

	for want, value := range map[string]any{
		`{"row":{` + rowJSON + `},"delta":1,"reason":"r","occurred_at":` + atJSON + `,"accept_shortfall":true}`:     Adjust{Row: row, Delta: 1, Reason: "r", OccurredAt: at, AcceptShortfall: true},
		`{"row":{` + rowJSON + `},"counted":0,"at":` + atJSON + `,"expected_version":0}`:                            Count{Row: row, At: at, ExpectedVersion: new(int64(0))},
		`{"order":{` + orderJSON + `},"lines":` + partJSON + `,"reason":"r"}`:                                       Release{Order: order, Lines: part, Reason: "r"},
		`{"order":{` + orderJSON + `},"cumulative":true,"already_shipped":true,"occurred_at":` + atJSON + `}`:       Ship{Order: order, Cumulative: true, AlreadyShipped: true, OccurredAt: at},
		`{"order":{` + orderJSON + `},"good":` + partJSON + `,"damaged":` + partJSON + `,"to":"w"}`:                 Return{Order: order, Good: part, Damaged: part, Arrival: Arrival{To: "w"}},
		`{"order":{` + orderJSON + `},"frozen":true}`:                                                               Freeze{Order: order, Frozen: true},
		`[{"listing":"l","quantity":1,"recipe":[{"sku":"S","quantity":2}]},{"sku":"S","quantity":3}]`:               lines,
		`{` + rowJSON + `,"reserved":1,"shipped":2,"released":3,"returned":4,"lapsed":5,"drawn":6,"allotment":"a"}`: Allocation{RowKey: row, Reserved: 1, Shipped: 2, Released: 3, Returned: 4, Lapsed: 5, Drawn: 6, Allotment: "a"},
		`{` + rowJSON + `,"assumed":[{"quantity":2,"unbooked":1,"at":` + atJSON + `}]}`:                             Allocation{RowKey: row, Assumed: []Assumption{{2, 1, at}}},
		`"de19e5055ae73efb547cbfa2bb44cab6"`:                                                                        fmt.Sprintf("%x", lines.fingerprint()),
	} {
		if got, err := json.Marshal(value); string(got) != want {
			t.Errorf("got  %s (%v)\nwant %s", got, err, want)
		}
	}
}
