package stock

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

func (g generator) label() lot.Label {
	return label(pick[lot.ID](g, "", "", "OLD", "SOON", "LATE", "LATE", "UNDATED"))
}

func (g generator) labelled(lines []PartialLine) []PartialLine {
	for i := range lines {
		lines[i].Label = g.label()
	}
	return lines
}

// withLots is a random command of a history in which goods have lots.
func (g generator) withLots() Command {
	row, grades := g.row(), []Grade{GradeSellable, GradeBlocked, GradeDamaged, GradeScrapped}
	switch g.IntN(9) {
	case 0:
		return BlockLot{NamedLot: NamedLot{row.SKU, pick[lot.ID](g, "SOON", "LATE")}, Blocked: g.sometimes()}
	case 1:
		return Regrade{Row: row, Quantity: 1 + g.Int64N(3), From: pick(g, grades[:3]...), To: pick(g, grades...), Lot: g.label().Lot, OccurredAt: g.time()}
	case 2:
		places := []Place{{"east", Free}, {"east", Reserved}, {"west", InTransit}, {"west", Quarantine}, {"west", Free}, {"west", Damaged}}
		start := g.IntN(4)
		item := MoveItem{Item: sku.Item{SKU: row.SKU, Quantity: 1 + g.Int64N(3)}, Label: g.label()}
		move := Move{From: places[start], To: places[start+1+g.IntN(2)], Items: []MoveItem{item}}
		return MoveStock{Transfer: "t", Moves: []Move{move}, OccurredAt: g.time()}
	}
	command, _ := g.command()
	switch c := command.(type) {
	case *Reserve:
		c.Confirmed = true
	case Ship:
		g.labelled(c.Lines)
	case Freeze: // which has nothing to do with lots
		total := PartialLine{Item: Item{SKU: row.SKU}, Quantity: 1 + g.Int64N(3), Warehouse: pick(g, "", row.Warehouse)}
		return Ship{Order: c.Order, Lines: []PartialLine{total}, Cumulative: true, AlreadyShipped: true}
	case Return:
		g.labelled(c.Good)
		c.AwaitInspection = g.sometimes()
		return c
	case Adjust:
		c.Label = g.label()
		return c
	case Count:
		if !c.LeftToSell && g.IntN(2) == 0 {
			c.Lots = []CountedLot{{label("SOON"), c.Counted / 2}, {label("LATE"), c.Counted / 3}}
		} else if !c.LeftToSell {
			c.Label = g.label()
		}
		return c
	case MoveStock:
		return g.withLots()
	}
	return command
}

// whereabouts adds up units by row, bucket, lot and, once they have shipped, order.
type whereabouts map[lotPlace]int64

type lotPlace struct {
	RowKey
	bucket Bucket
	lot    lot.ID
	order  OrderKey
}

func (w whereabouts) add(at lotPlace, units int64) {
	if at.bucket == Reserved {
		at.bucket = Free
	}
	if at.bucket != Shipped {
		at.order = OrderKey{}
	}
	if at.bucket != Outside && at.bucket != Lost && at.bucket != OnOrder {
		w[at] += units
	}
}

// lotProblem rebuilds from the ledger where each lot's units are, and compares.
func (b *Book) lotProblem() string {
	surplus := whereabouts{}
	for _, e := range b.changes.Entries {
		if e.Cause != CauseReturned { // which leaves what an order has shipped as it is
			surplus.add(lotPlace{RowKey{e.From.Warehouse, e.SKU}, e.From.Bucket, e.Lot, e.Owner.Order}, e.Quantity)
		}
		surplus.add(lotPlace{RowKey{e.To.Warehouse, e.SKU}, e.To.Bucket, e.Lot, e.Owner.Order}, -e.Quantity)
	}
	for key, r := range b.Reservations {
		for _, a := range r.Allocations {
			for _, share := range a.shippedShares() {
				surplus.add(lotPlace{a.RowKey, Shipped, share.Lot, key}, max(0, share.Quantity))
			}
		}
	}
	for _, h := range b.Transfers["t"] {
		if h.Bucket != Reserved {
			surplus.add(lotPlace{RowKey: RowKey{h.Warehouse, h.SKU}, bucket: h.Bucket, lot: h.Lot}, h.Quantity)
		}
	}
	var problem string
	for key, row := range b.rows {
		problem = cmp.Or(problem, b.lotProblemIn(row))
		for _, id := range append(row.lotIDs(), "") {
			for _, bucket := range []Bucket{Free, Blocked, SetAside, Damaged} {
				surplus.add(lotPlace{RowKey: key, bucket: bucket, lot: id}, row.units(id, bucket))
			}
		}
	}
	maps.DeleteFunc(surplus, func(_ lotPlace, units int64) bool { return units == 0 })
	if len(surplus) > 0 {
		problem += fmt.Sprintf("the books have more than the ledger: %+v", surplus)
	}
	return problem
}

func (b *Book) lotProblemIn(row *shelf) string {
	incoming := map[lot.ID]int64{}
	for _, h := range b.Transfers["t"] {
		if (RowKey{h.Warehouse, h.SKU}) == row.RowKey && h.Bucket != Reserved && h.Bucket != Quarantine {
			incoming[h.Lot] += h.Quantity
		}
	}
	var blocked, incomingBlocked int64
	for _, id := range append(row.lotIDs(), "") {
		l := row.lot(id)
		stopped := b.Lots[KeyOfLot(row.SKU, id)].State(b.Warehouses[row.Warehouse].ShelfLife(b.Now)) != LotSellable
		switch {
		case min(l.Physical, l.Blocked, l.SetAside, l.Damaged) < 0, l.Incoming != incoming[id]:
			return fmt.Sprintf("impossible lot: %+v", l)
		case stopped && l.Physical > 0, !stopped && l.Blocked > 0:
			return fmt.Sprintf("lot %+v is on the wrong side", l)
		case stopped:
			blocked += l.Blocked
			incomingBlocked += l.Incoming
		}
	}
	if row.Blocked != blocked || row.IncomingBlocked != incomingBlocked {
		return fmt.Sprintf("row %+v, but its lots have %d blocked and %d more coming", row.Row, blocked, incomingBlocked)
	}
	return ""
}

func (b *Book) lotState() string {
	rows := map[string][]LotStock{}
	for key, row := range b.rows {
		for _, id := range row.lotIDs() {
			rows[fmt.Sprint(key)] = append(rows[fmt.Sprint(key)], row.lot(id))
		}
	}
	return fmt.Sprint(b.state(), rows, b.Lots, b.Transfers)
}

func TestAnyHistoryKeepsEveryLotSomewhere(t *testing.T) {
	seen := map[Cause]bool{}
	for seed := range uint64(20) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 3)), book: twoWarehouses()}
		// A date that comes later reaches the other warehouses only with the sweep.
		g.book.Lots[KeyOfLot("A", "OLD")] = Lot{SKU: "A", ID: "OLD", Expiry: expiries["OLD"]}
		g.book.Lots[KeyOfLot("B", "OLD")] = Lot{SKU: "B", ID: "OLD", Expiry: expiries["OLD"]}
		for g.turn = 1; g.turn <= 200; g.turn++ {
			b := g.book
			b.Now = b.Now.Add(time.Minute)
			command := g.withLots()
			b.collectBefore(command) // which even a refusal does
			before := b.lotState()
			result := b.Apply(Job{Command: command})

			problem := cmp.Or(b.imbalance(), b.lotProblem())
			_, pays := command.(Confirm)
			_, reserves := command.(*Reserve) // a payment that is too late is refused, and kept
			if result.Err != nil && !pays && !reserves && b.lotState() != before {
				problem = "a refusal changed the book"
			}
			if problem != "" {
				t.Fatalf("seed %d, turn %d, %T%+v: %s", seed, g.turn, command, command, problem)
			}
		}
		for _, e := range g.book.changes.Entries {
			seen[e.Cause] = seen[e.Cause] || e.Lot != ""
		}
	}
	for _, cause := range []Cause{CauseShipped, CauseReturned, CauseRelocated, CauseCorrected, CauseLotCorrected, CauseLotUnblocked, CauseLotExpired, CauseRegraded, CauseShipmentUndone} {
		if !seen[cause] {
			t.Errorf("no history had a lot that was %s", cause)
		}
	}
}
