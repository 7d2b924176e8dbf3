package stock

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// These build the commands of one order for the SKU A, whose channel may split it.
var theOrder = OrderKey{"split", "1"}

func ofA(quantity int64) Lines { return Lines{{Item: Item{SKU: "A"}, Quantity: quantity}} }

func from(warehouse WarehouseID, quantity int64) PartialLine {
	return PartialLine{Item: Item{SKU: "A"}, Quantity: quantity, Warehouse: warehouse}
}

func held(quantity int64, pin WarehouseID) *Reserve {
	demand, _ := ofA(quantity).Demand()
	return &Reserve{Order: theOrder, Lines: ofA(quantity), Demand: demand, Pinned: pin, Expiry: Expiry{TTL: time.Second}}
}

func paid(quantity int64, pin WarehouseID) *Reserve {
	c := held(quantity, pin)
	c.Confirmed = true
	return c
}

func ships(lines ...PartialLine) Ship { return Ship{Order: theOrder, Lines: lines} }
func left(lines ...PartialLine) Ship {
	return Ship{Order: theOrder, Lines: lines, AlreadyShipped: true}
}

func leftInAll(lines ...PartialLine) Ship {
	return Ship{Order: theOrder, Lines: lines, AlreadyShipped: true, Cumulative: true}
}

func counted(warehouse WarehouseID, quantity int64) Count {
	return Count{Row: RowKey{warehouse, "A"}, Counted: quantity}
}

// tenEach has 10 of A in east and west, and in north, which no channel sells from.
func tenEach() *Book {
	b := twoWarehouses()
	b.Warehouses["north"] = Warehouse{ID: "north"}
	for _, master := range skus {
		b.PutRow(Row{RowKey: RowKey{"north", master}})
	}
	for id := range b.Warehouses {
		b.Apply(Job{Command: counted(id, 10)})
	}
	return b
}

// play applies commands a minute apart, and returns the answer to the last.
func (b *Book) play(t *testing.T, commands ...Command) (last Result) {
	t.Helper()
	for i, command := range commands {
		if last.Err != nil {
			t.Fatalf("command %d: %v", i, last.Err)
		}
		b.Now = b.Now.Add(time.Minute)
		last = b.Apply(Job{Command: command})
		if problem := b.imbalance(); problem != "" {
			t.Fatal(problem)
		}
	}
	return last
}

// summary is the order's state or the refusal, then physical/reserved in east, west and north.
func (b *Book) summary(last Result) string {
	text := strings.TrimPrefix(apierr.ReasonOf(last.Err).String(), "ERROR_REASON_")
	if last.Err == nil {
		text = string(b.Reservations[theOrder].State)
	}
	for _, id := range []WarehouseID{"east", "west", "north"} {
		row := b.Row(RowKey{id, "A"})
		text += fmt.Sprintf(" %d/%d", row.Physical, row.Reserved)
	}
	return text
}

type history struct {
	name     string
	commands []Command
	want     string
}

func checkHistories(t *testing.T, histories []history) {
	for _, h := range histories {
		t.Run(h.name, func(t *testing.T) {
			b := tenEach()
			if got := b.summary(b.play(t, h.commands...)); got != h.want {
				t.Errorf("got %s, want %s", got, h.want)
			}
		})
	}
}

func TestAShipmentSettlesTheOrdersUnitsWhereverTheyWereHeld(t *testing.T) {
	expire, confirm := Expire{Order: theOrder}, Confirm{Order: theOrder}
	earlier := left(from("west", 2))
	earlier.OccurredAt = tenEach().Now.Add(90 * time.Second)
	sale := func(warehouse WarehouseID) Allot {
		return Allot{Key: AllotmentKey{RowKey{warehouse, "A"}, "sale"}, Channel: theOrder.Channel, Quantity: 5}
	}
	checkHistories(t, []history{
		{"all of it", []Command{paid(2, ""), left(from("west", 2))}, "shipped 10/0 8/0 10/0"},
		{"and again", []Command{paid(2, ""), left(from("west", 2)), ships(), left()}, "shipped 10/0 8/0 10/0"},
		{"and again by line", []Command{paid(2, ""), left(from("west", 2)), ships(from("east", 2))}, "QUANTITY_EXCEEDED 10/0 8/0 10/0"},
		{"not before it has left", []Command{paid(2, ""), ships(from("west", 2))}, "QUANTITY_EXCEEDED 10/2 10/0 10/0"},
		{"pinned", []Command{paid(2, "east"), left(from("west", 2))}, "shipped 10/0 8/0 10/0"},
		{"a part", []Command{paid(3, ""), left(from("west", 1))}, "confirmed 10/2 9/0 10/0"},
		{"a part and the rest", []Command{paid(3, ""), left(from("west", 1)), ships()}, "shipped 8/0 9/0 10/0"},
		{"more than was ordered", []Command{paid(2, ""), left(from("west", 3))}, "shipped 10/0 7/0 10/0"},
		{"split, its own part first", []Command{paid(12, ""), left(from("west", 3))}, "confirmed 10/9 7/0 10/0"},
		{"split, beside a third", []Command{paid(12, ""), left(from("north", 2), from("east", 9))}, "confirmed 1/1 10/0 8/0"},
		{"split, the short part first", []Command{paid(12, ""), counted("east", 8), left(from("north", 2))}, "confirmed 8/8 10/2 8/0"},
		{"frozen", []Command{paid(2, ""), Freeze{Order: theOrder, Frozen: true}, left(from("west", 2))}, "shipped 10/0 8/0 10/0"},
		{"expired, then paid", []Command{held(2, ""), expire, left(from("west", 2)), confirm}, "shipped 10/0 8/0 10/0"},
		{"expired, a part, then paid", []Command{held(3, ""), expire, left(from("north", 1)), confirm}, "confirmed 10/2 10/0 9/0"},
		{"released", []Command{paid(2, ""), Release{Order: theOrder}, left(from("west", 2)), left()}, "released 10/0 8/0 10/0"},
		{"its allotment is refilled", []Command{sale("east"), paid(2, ""), left(from("west", 2))}, "shipped 10/5 8/0 10/0"},
		{"the other's is drawn on", []Command{paid(2, ""), sale("west"), left(from("west", 2))}, "shipped 10/0 8/3 10/0"},
		{"before a figure of what is left to sell", []Command{paid(2, ""), Count{Row: RowKey{"west", "A"}, Counted: 8, LeftToSell: true}, earlier}, "shipped 10/0 8/0 10/0"},
		{"returned to where it left", []Command{paid(2, ""), left(from("west", 2)), Return{Order: theOrder}}, "shipped 10/0 10/0 10/0"},
		{"amended", []Command{paid(2, ""), left(from("north", 2)), Amend{Order: theOrder, Lines: ofA(3), SourceVersion: 1}}, "confirmed 10/1 10/0 8/0"},
	})
}

func TestTwoReportersOfOneParcelDeductItOnceFromWhereItLeft(t *testing.T) {
	anywhere := func(quantity int64) Ship { return leftInAll(from("", quantity)) }
	west := leftInAll(from("west", 2))
	checkHistories(t, []history{
		{"the warehouse first", []Command{paid(2, ""), west, anywhere(2)}, "shipped 10/0 8/0 10/0"},
		{"the marketplace first", []Command{paid(2, ""), anywhere(2), west, anywhere(2), west}, "shipped 10/0 8/0 10/0"},
		{"with no lines first", []Command{paid(2, ""), ships(), west}, "shipped 10/0 8/0 10/0"},
		{"a part", []Command{paid(5, ""), anywhere(2), west}, "confirmed 10/3 8/0 10/0"},
		{"a part and the rest", []Command{paid(5, ""), anywhere(2), west, anywhere(5)}, "shipped 7/0 8/0 10/0"},
		{"split", []Command{paid(12, ""), anywhere(2), west}, "confirmed 10/10 8/0 10/0"},
		{"split, as an ordinary total", []Command{paid(12, ""), anywhere(2), Ship{Order: theOrder, Lines: west.Lines, Cumulative: true}}, "confirmed 10/10 8/0 10/0"},
		{"split, in two parcels", []Command{paid(12, ""), anywhere(2), leftInAll(from("east", 2)), west}, "confirmed 8/8 8/0 10/0"},
		{"both warehouses did send it", []Command{paid(2, ""), leftInAll(from("east", 2)), west}, "shipped 8/0 8/0 10/0"},
		{"the lines of one report add up", []Command{paid(5, ""), west, leftInAll(from("", 2), from("west", 2))}, "confirmed 8/1 8/0 10/0"},
		{"the first shelf was empty", []Command{paid(2, ""), counted("east", 0), anywhere(2), west}, "shipped 0/0 8/0 10/0"},
		{"both were counted between", []Command{paid(2, ""), anywhere(2), counted("east", 10), counted("west", 8), west}, "shipped 10/0 8/0 10/0"},
		{"it had come back", []Command{paid(2, ""), anywhere(2), Return{Order: theOrder, Arrival: Arrival{To: "west"}}, west, Return{Order: theOrder}}, "shipped 10/0 10/0 10/0"},
	})
}

func TestASecondReportIsNoSecondShipmentOnTheFeed(t *testing.T) {
	for warehouse, want := range map[WarehouseID]string{"east": "[reserved shipped]", "west": "[reserved shipped relocated]"} {
		b := tenEach()
		b.play(t, paid(2, ""), leftInAll(from("", 2)), leftInAll(from(warehouse, 2)))
		var causes []Cause
		for _, event := range b.changes.Events {
			if change, ok := event.Payload.(ReservationChanged); ok {
				causes = append(causes, change.Cause)
			}
		}
		if got := fmt.Sprint(causes); got != want {
			t.Errorf("from %s: got %s, want %s", warehouse, got, want)
		}
	}
}

func TestAStoredOrderThatHoldsWhatItHasShippedDoesNotShipAgain(t *testing.T) {
	b := tenEach()
	b.play(t, paid(2, ""))
	r := b.Reservations[theOrder]
	r.Allocations = append(r.Allocations, Allocation{RowKey: RowKey{"west", "A"}, Shipped: 2})

	if got := b.summary(b.play(t, ships())); got != "shipped 10/0 10/0 10/0" {
		t.Errorf("got %s", got)
	}
}

func TestARepeatedReserveMustAgreeOnTheWarehouse(t *testing.T) {
	moved := []Command{paid(2, ""), counted("east", 0), Relocate{Order: theOrder}}
	checkHistories(t, []history{
		{"the same", []Command{paid(2, "west"), paid(2, "west")}, "confirmed 10/0 10/2 10/0"},
		{"another", []Command{held(2, "east"), paid(2, "west")}, "ORDER_CONFLICT 10/2 10/0 10/0"},
		{"left out", []Command{paid(2, "west"), paid(2, "")}, "confirmed 10/0 10/2 10/0"},
		{"added, and it is there", []Command{paid(2, ""), paid(2, "east")}, "confirmed 10/2 10/0 10/0"},
		{"added, and it is not", []Command{paid(2, ""), paid(2, "west")}, "ORDER_CONFLICT 10/2 10/0 10/0"},
		{"added to a split order", []Command{paid(12, ""), paid(12, "east")}, "ORDER_CONFLICT 10/10 10/2 10/0"},
		{"added after expiry", []Command{held(2, ""), Expire{Order: theOrder}, paid(2, "west")}, "ORDER_CONFLICT 10/0 10/0 10/0"},
		{"as first sent, after relocation", append(moved[:3:3], paid(2, "")), "confirmed 0/0 10/2 10/0"},
		{"where it was before relocation", append(moved[:3:3], paid(2, "east")), "ORDER_CONFLICT 0/0 10/2 10/0"},
		{"as first sent, after shipping from elsewhere", []Command{paid(2, "east"), left(from("west", 2)), paid(2, "east")}, "shipped 10/0 8/0 10/0"},
	})
}

func TestAShipmentOfSomeWarehousesPartLeavesTheOthersAlone(t *testing.T) {
	part := Ship{Order: theOrder, From: []WarehouseID{"west"}}
	fact := Ship{Order: theOrder, From: part.From, AlreadyShipped: true}
	checkHistories(t, []history{
		{"twice", []Command{paid(12, ""), part, part}, "confirmed 10/10 8/0 10/0"},
		{"it has none", []Command{paid(2, ""), fact}, "WRONG_WAREHOUSE 10/2 10/0 10/0"},
		{"it was cancelled", []Command{paid(12, ""), Release{Order: theOrder, Lines: []PartialLine{from("west", 2)}}, part}, "WRONG_WAREHOUSE 10/10 10/0 10/0"},
		{"expired", []Command{held(12, ""), Expire{Order: theOrder}, fact}, "expired 10/0 8/0 10/0"},
		{"released", []Command{paid(12, ""), Release{Order: theOrder}, fact, fact}, "released 10/0 8/0 10/0"},
		{"released, and not left", []Command{paid(12, ""), Release{Order: theOrder}, part}, "RESERVATION_ENDED 10/0 10/0 10/0"},
	})
}
