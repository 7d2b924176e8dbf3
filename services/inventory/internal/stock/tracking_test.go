package stock

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/sku"
)

const MaxShipments, MaxShipmentItems = maxShipments, maxShipmentItems

func tracked(c Ship, carrier, number string) Ship {
	c.Tracking = Tracking{Carrier: carrier, Number: number}
	return c
}

func shipmentsOf(r *Reservation) string {
	var each []string
	for _, s := range r.Shipments {
		each = append(each, fmt.Sprint(s.Warehouse, " ", s.Tracking, " ", s.Items))
	}
	return strings.Join(each, "; ")
}

func TestAShipmentKeepsItsTracking(t *testing.T) {
	ups := func(c Ship, number string) Ship { return tracked(c, "UPS", number) }
	soldAndGone := paid(2, "")
	soldAndGone.AcceptShortfall, soldAndGone.Shipped = true, new(ups(left(), "1"))
	for name, c := range map[string]struct {
		commands []Command
		want     string
	}{
		"no tracking":              {[]Command{paid(2, ""), ships()}, ""},
		"all that is open":         {[]Command{paid(2, ""), ups(ships(), "1")}, "east UPS 1 [{A 2}]"},
		"with the order":           {[]Command{soldAndGone}, "east UPS 1 [{A 2}]"},
		"a split order":            {[]Command{paid(12, ""), ups(ships(), "1")}, "east UPS 1 [{A 10}]; west UPS 1 [{A 2}]"},
		"two parcels":              {[]Command{paid(3, ""), ups(ships(from("", 1)), "1"), ups(ships(), "2")}, "east UPS 1 [{A 1}]; east UPS 2 [{A 2}]"},
		"two reports of a parcel":  {[]Command{paid(3, ""), ups(ships(from("", 1)), "1"), ups(ships(), "1")}, "east UPS 1 [{A 3}]"},
		"after an untracked one":   {[]Command{paid(3, ""), ships(from("", 1)), ups(ships(), "2")}, "east UPS 2 [{A 2}]"},
		"rising totals":            {[]Command{paid(3, ""), ups(leftInAll(from("east", 1)), "1"), ups(leftInAll(from("east", 3)), "2")}, "east UPS 1 [{A 1}]; east UPS 2 [{A 2}]"},
		"the marketplace is first": {[]Command{paid(3, ""), leftInAll(from("", 3)), ups(leftInAll(from("east", 1)), "1"), ups(leftInAll(from("east", 3)), "2")}, "east UPS 1 [{A 1}]; east UPS 2 [{A 2}]"},
		"the warehouse is first":   {[]Command{paid(2, ""), ups(leftInAll(from("east", 2)), "1"), tracked(leftInAll(from("", 2)), "ups", "1")}, "east UPS 1 [{A 2}]"},
		"a number with no lines":   {[]Command{paid(2, ""), ships(), ups(ships(), "1")}, "east UPS 1 [{A 2}]"},
		"a second label":           {[]Command{paid(2, ""), ups(ships(), "1"), ups(leftInAll(from("east", 2)), "2")}, "east UPS 1 [{A 2}]; east UPS 2 []"},
		"the carrier comes later":  {[]Command{paid(2, ""), tracked(ships(), "", "1"), ups(ships(), "1")}, "east UPS 1 [{A 2}]"},
		"the number comes later":   {[]Command{paid(2, ""), ups(ships(), ""), ups(ships(), ""), tracked(ships(), "", "1")}, "east UPS 1 [{A 2}]"},
		"it left from elsewhere":   {[]Command{paid(2, ""), ups(leftInAll(from("", 2)), "1"), leftInAll(from("west", 2))}, "west UPS 1 [{A 2}]"},
		"a part did":               {[]Command{paid(2, ""), ups(leftInAll(from("", 2)), "1"), ups(leftInAll(from("west", 1)), "1")}, "east UPS 1 [{A 1}]; west UPS 1 [{A 1}]"},
	} {
		b := tenEach()
		result := b.play(t, c.commands...)
		got := shipmentsOf(b.Reservations[theOrder])
		if result.Err != nil || got != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, result.Err, c.want)
		}
	}
}

func TestATrackingNumberAloneIsOneEventAndMovesNothing(t *testing.T) {
	b := tenEach()
	b.play(t, paid(2, ""), leftInAll(from("", 2)))
	entriesBefore, eventsBefore := len(b.changes.Entries), len(b.changes.Events)
	report := tracked(leftInAll(from("east", 2)), "UPS", "1")

	b.play(t, report, report)

	entries, events := b.changes.Entries[entriesBefore:], b.changes.Events[eventsBefore:]
	if len(entries) != 0 || len(events) != 1 || events[0].Payload.(ReservationChanged).Cause != CauseTracked {
		t.Errorf("got the entries %v and the events %v", entries, events)
	}
}

func TestAWarehouseLabelsAndSeesOnlyItsOwnParcels(t *testing.T) {
	b, west := tenEach(), access.Scope{access.ByWarehouse: {"west"}}
	b.play(t, paid(12, ""), tracked(ships(from("east", 4)), "DHL", "1"), ships())

	result := b.Apply(Job{Command: tracked(ships(), "UPS", "2"), Scope: west})

	all, seen := shipmentsOf(result.Reservation), shipmentsOf(result.Reservation.SeenBy(west))
	if all != "east DHL 1 [{A 4}]; west UPS 2 [{A 2}]" || seen != "west UPS 2 [{A 2}]" {
		t.Errorf("the order has %q, and west sees %q", all, seen)
	}
}

func TestAnOrderListsOnlySoManyShipmentsAndItems(t *testing.T) {
	list := newShipmentList(nil)
	for parcel := range maxShipments + 1 {
		for item := range 6 {
			list.add(Shipment{Tracking: Tracking{Number: fmt.Sprint(parcel)}}, sku.Item{SKU: sku.Master(fmt.Sprint(item)), Quantity: 1})
		}
	}

	kept := list.bounded()

	const withItems = maxShipmentItems / 6
	if len(kept) != maxShipments || kept[0].Number != "1" || len(kept[withItems-1].Items) != 6 || !kept[withItems].ItemsOmitted || kept[withItems].Items != nil {
		t.Errorf("it kept %v", kept)
	}
}

func TestInAnyHistoryShipmentsListOnlyUnitsThatLeftTheirWarehouse(t *testing.T) {
	listedInAll := 0
	for seed := range uint64(10) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 1)), book: twoWarehouses()}
		for g.turn = 1; g.turn <= 250; g.turn++ {
			g.book.Now = g.book.Now.Add(time.Minute)
			command, _ := g.command()
			ship, isShip := command.(Ship)
			if isShip {
				command = tracked(ship, pick(g, "", "UPS"), pick(g, "", "1", "2"))
			} else if g.IntN(10) == 0 {
				command = Relocate{Order: g.order(), To: pick(g, warehouses...)}
			}
			g.book.Apply(Job{Command: command})
			problem := g.book.imbalance()
			for _, r := range g.book.Reservations {
				for key, listed := range newShipmentList(r.Shipments).units {
					listedInAll++
					if listed > sum(r.index().matching(key), shipped) {
						problem = fmt.Sprintf("%s lists %s, and has %+v", r.OrderKey, shipmentsOf(r), r.Allocations)
					}
				}
			}
			if problem != "" {
				t.Fatalf("seed %d, turn %d, %+v: %s", seed, g.turn, command, problem)
			}
		}
	}
	if listedInAll == 0 {
		t.Error("no history had a shipment")
	}
}

func TestATotalThatNamesAListingLabelsTheKitThatLeftPacked(t *testing.T) {
	s := newKitShop("whole", "SET*1")
	for _, command := range []Command{s.command("reserve set*1"), s.command("ship"), tracked(s.command("total set*1").(Ship), "UPS", "1")} {
		s.Apply(Job{Command: command})
	}
	got := shipmentsOf(s.Reservations[s.order])
	if got != "east UPS 1 [{SET 1}]" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheLedgerOfTheWarehouseThatShippedHasTheNumber(t *testing.T) {
	b := tenEach()
	b.play(t, paid(2, ""), tracked(left(from("west", 2)), "UPS", "1"))

	entries, events := b.TakeRecord()

	var labelled []string
	for _, e := range entries {
		if e.Reason != "" {
			labelled = append(labelled, fmt.Sprint(e.To.Warehouse, " ", e.To.Bucket, " ", e.Reason))
		}
	}
	told := events[len(events)-1].Payload.(ReservationChanged).Reason
	if fmt.Sprint(labelled) != "[west shipped UPS 1]" || told != "" {
		t.Errorf("the ledger has %q, and the event %q", labelled, told)
	}
}
