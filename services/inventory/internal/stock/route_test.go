package stock

import (
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/access"
)

func to(shipTo string, c *Reserve) *Reserve {
	c.ShipToCountry = shipTo
	return c
}

// threeWarehouses is tenEach with east in Germany, and west and north in the US. The channel sells
// from all, and serves Canada only from north, and Mexico from north and then east.
func threeWarehouses() *Book {
	b := tenEach()
	for id, code := range map[WarehouseID]string{"east": "DE", "west": "US", "north": "US"} {
		b.Warehouses[id] = Warehouse{ID: id, Country: code}
	}
	b.Channels["split"] = Channel{
		ID: "split", Warehouses: []WarehouseID{"east", "west", "north"}, AllowSplit: true, AllowCrossBorderRelocation: true,
		WarehousesByCountry: Routes{"CA": {"north"}, "MX": {"north", "east"}},
	}
	return b
}

func TestAnOrderGoesToTheWarehousesOfItsBuyersCountry(t *testing.T) {
	sold := func(c *Reserve) *Reserve {
		c.AcceptShortfall = true
		return c
	}
	allotted := func(id WarehouseID) Allot {
		return Allot{Key: AllotmentKey{RowKey{id, "A"}, "sale"}, Channel: "split", Quantity: 4}
	}
	for _, h := range []history{
		{"no country", []Command{paid(2, "")}, "confirmed 10/2 10/0 10/0"},
		{"a country with no warehouse", []Command{to("FR", paid(2, ""))}, "confirmed 10/2 10/0 10/0"},
		{"at home", []Command{to("US", paid(2, ""))}, "confirmed 10/0 10/2 10/0"},
		{"before an allotment abroad", []Command{allotted("east"), to("US", paid(2, ""))}, "confirmed 10/4 10/2 10/0"},
		{"an allotment at home", []Command{allotted("north"), to("US", paid(2, ""))}, "confirmed 10/0 10/0 10/4"},
		{"split at home before whole from abroad", []Command{counted("east", 20), to("US", paid(12, ""))}, "confirmed 20/0 10/10 10/2"},
		{"from abroad if home lacks it", []Command{counted("east", 30), to("US", paid(21, ""))}, "confirmed 30/21 10/0 10/0"},
		{"a list, in its order", []Command{to("MX", paid(12, ""))}, "confirmed 10/2 10/0 10/10"},
		{"only the list", []Command{to("CA", paid(11, ""))}, "INSUFFICIENT_STOCK 10/0 10/0 10/0"},
		{"a sale is short there", []Command{sold(to("CA", paid(11, "")))}, "confirmed 10/0 10/0 10/11"},
		{"a pin has the last word", []Command{to("CA", paid(2, "east"))}, "confirmed 10/2 10/0 10/0"},
		{"a repeat without it", []Command{to("CA", paid(2, "")), paid(2, "")}, "confirmed 10/0 10/0 10/2"},
		{"a repeat with another", []Command{to("CA", paid(2, "")), to("DE", paid(2, ""))}, "confirmed 10/0 10/0 10/2"},
		{"an amendment", []Command{to("CA", paid(2, "")), Amend{Order: theOrder, Lines: ofA(11), SourceVersion: 1}}, "INSUFFICIENT_STOCK 10/0 10/0 10/2"},
		{"a late payment", []Command{to("US", held(2, "")), Expire{Order: theOrder}, Confirm{Order: theOrder}}, "confirmed 10/0 10/2 10/0"},
		{"out of a shortfall", []Command{to("US", paid(2, "")), counted("west", 0), Relocate{Order: theOrder}}, "confirmed 10/0 0/0 10/2"},
		{"not off the list for that", []Command{to("CA", paid(2, "")), counted("north", 0), Relocate{Order: theOrder}}, "INSUFFICIENT_STOCK 10/0 10/0 0/2"},
	} {
		b := threeWarehouses()
		got := b.summary(b.play(t, h.commands...))
		if got != h.want {
			t.Errorf("%s: got %s, want %s", h.name, got, h.want)
		}
	}
}

func TestACountrysListNamesOnlyTheChannelsWarehouses(t *testing.T) {
	for want, routes := range map[string]Routes{"that country is GB": {"UK": {"east"}}, `"north" for US`: {"US": {"west", "north"}}} {
		err := tenEach().CheckChannel(Channel{Warehouses: warehouses, WarehousesByCountry: routes})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", routes, err, want)
		}
	}
}

func movedTo(id WarehouseID) Relocate { return Relocate{Order: theOrder, To: id} }

func TestAnyOpenOrderMovesToAWarehouseThatHasItsUnits(t *testing.T) {
	frozen := Freeze{Order: theOrder, Frozen: true}
	checkHistories(t, []history{
		{"held", []Command{held(2, ""), movedTo("west")}, "held 10/0 10/2 10/0"},
		{"short", []Command{paid(2, ""), counted("east", 1), movedTo("west")}, "confirmed 1/0 10/2 10/0"},
		{"partly shipped", []Command{paid(3, ""), ships(from("", 1)), movedTo("west")}, "confirmed 9/0 10/2 10/0"},
		{"split", []Command{paid(12, ""), counted("west", 12), movedTo("west")}, "confirmed 10/0 12/12 10/0"},
		{"all or nothing", []Command{paid(12, ""), movedTo("west")}, "INSUFFICIENT_STOCK 10/10 10/2 10/0"},
		{"there already", []Command{paid(2, ""), movedTo("east")}, "confirmed 10/2 10/0 10/0"},
		{"one that the channel does not sell from", []Command{paid(2, ""), movedTo("north"), ships()}, "shipped 10/0 10/0 8/0"},
		{"an unknown one", []Command{paid(2, ""), movedTo("south")}, "NOT_FOUND 10/2 10/0 10/0"},
		{"it stays frozen", []Command{paid(2, ""), frozen, movedTo("west"), ships()}, "RESERVATION_FROZEN 10/0 10/2 10/0"},
		{"its pin follows", []Command{paid(2, "east"), movedTo("west"), Amend{Order: theOrder, Lines: ofA(3), SourceVersion: 1}}, "confirmed 10/0 10/3 10/0"},
		{"a late repeat of its Reserve", []Command{paid(2, "east"), movedTo("west"), movedTo("north"), paid(2, "east")}, "confirmed 10/0 10/0 10/2"},
		{"a pickup where it was", []Command{paid(2, ""), movedTo("west"), Ship{Order: theOrder, From: []WarehouseID{"east"}}}, "WRONG_WAREHOUSE 10/0 10/2 10/0"},
		{"a pre-order that waits anyway", []Command{counted("east", 0), counted("west", 0), coming(2), preOrders("1", 2), goods("west", Outside, InTransit, 2), movedTo("west")}, "confirmed 0/0 0/2 10/0"},
		{"not one that has its goods", []Command{counted("west", 0), preOrders("1", 2), goods("west", Outside, InTransit, 2), movedTo("west")}, "INSUFFICIENT_STOCK 10/2 0/0 10/0"},
		{"shipped", []Command{paid(2, ""), ships(), movedTo("west")}, "RESERVATION_ENDED 8/0 10/0 10/0"},
		{"expired", []Command{held(2, ""), Expire{Order: theOrder}, movedTo("west")}, "RESERVATION_ENDED 10/0 10/0 10/0"},
	})
}

func TestAnOrderMovesNeitherToAPlatformNorBeyondTheCallersScope(t *testing.T) {
	b := tenEach()
	b.Warehouses["fba"] = Warehouse{ID: "fba", Kind: Platform}
	b.play(t, paid(2, ""))
	for _, c := range []struct {
		job  Job
		want string
	}{
		{Job{Command: movedTo("fba")}, "run by a platform"},
		{Job{Command: movedTo("north"), Scope: access.Scope{access.ByChannel: {"split"}}}, "does not sell from"},
		{Job{Command: movedTo("west"), Scope: access.Scope{access.ByWarehouse: {"east"}}}, "stock outside it"},
		{Job{Command: movedTo("west"), Scope: access.Scope{access.ByWarehouse: {"west"}}}, "no part in it"},
	} {
		err := b.Apply(c.job).Err
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gives %v, want %q", c.job, err, c.want)
		}
	}
}
