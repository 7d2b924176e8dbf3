package stock

import (
	"testing"

	"github.com/tallyport/tallyport/pkg/access"
)

func TestACommandStaysWithinItsCallersScope(t *testing.T) {
	var (
		channel = access.Scope{access.ByChannel: {"split"}}
		west    = access.Scope{access.ByWarehouse: {"west"}}
		both    = access.Scope{access.ByChannel: {"split"}, access.ByWarehouse: {"west"}}
		whole   = []Command{paid(2, "")}
		split   = []Command{paid(12, "")}
		gone    = []Command{paid(12, ""), ships()}
	)
	sold := func(pin WarehouseID) *Reserve {
		c := paid(2, pin)
		c.AcceptShortfall = true
		return c
	}
	sale := AllotmentKey{RowKey{"west", "A"}, "sale"}
	for _, c := range []struct {
		name    string
		before  []Command
		scope   access.Scope
		command Command
		want    string
	}{
		{"a channel's sale elsewhere", nil, channel, sold("north"), "PERMISSION_DENIED 10/0 10/0 10/0"},
		{"a channel's parcel from elsewhere", whole, channel, left(from("north", 10)), "PERMISSION_DENIED 10/2 10/0 10/0"},
		{"a channel's parcel from its other warehouse", whole, channel, left(from("west", 2)), "shipped 10/0 8/0 10/0"},
		{"a SKU that the order never had", whole, channel, left(PartialLine{Item: Item{SKU: "B"}, Quantity: 1}), "PERMISSION_DENIED 10/2 10/0 10/0"},
		{"a channel's return to elsewhere", gone, channel, Return{Order: theOrder, Arrival: Arrival{To: "north"}}, "PERMISSION_DENIED 0/0 8/0 10/0"},
		{"what it was given elsewhere", []Command{sold("north")}, channel, ships(), "shipped 10/0 10/0 8/0"},
		{"more than it was given", []Command{sold("north")}, channel, left(from("", 3)), "PERMISSION_DENIED 10/0 10/0 10/2"},
		{"an edit that takes more there", []Command{sold("north")}, channel, Amend{Order: theOrder, Lines: ofA(3), SourceVersion: 1}, "PERMISSION_DENIED 10/0 10/0 10/2"},

		{"another warehouse's order", whole, west, left(from("west", 2)), "PERMISSION_DENIED 10/2 10/0 10/0"},
		{"a warehouse's own part", split, west, left(from("west", 2)), "confirmed 10/10 8/0 10/0"},
		{"freeing the other's hold", split, west, left(from("west", 3)), "PERMISSION_DENIED 10/10 10/2 10/0"},
		{"ending the other's claim", []Command{held(12, ""), Expire{Order: theOrder}}, west, left(from("west", 3)), "PERMISSION_DENIED 10/0 10/0 10/0"},
		{"its total beside the other's assumed parcel", []Command{paid(12, ""), left(from("", 2))}, west, leftInAll(from("west", 2)), "confirmed 8/8 8/0 10/0"},
		{"taking over the other's parcel", gone, west, leftInAll(from("west", 3)), "PERMISSION_DENIED 0/0 8/0 10/0"},
		{"learning that the other is short", []Command{paid(12, ""), counted("east", 1)}, west, ships(), "PERMISSION_DENIED 1/10 10/2 10/0"},
		{"taking back its own part", gone, west, Return{Order: theOrder, Good: []PartialLine{from("west", 2)}, Arrival: Arrival{To: "west"}}, "shipped 0/0 10/0 10/0"},
		{"taking back the other's", gone, west, Return{Order: theOrder, Arrival: Arrival{To: "west"}}, "PERMISSION_DENIED 0/0 8/0 10/0"},

		{"a new order of two limits", nil, both, paid(2, ""), "confirmed 10/0 10/2 10/0"},
		{"freezing a split order", split, both, Freeze{Order: theOrder, Frozen: true}, "PERMISSION_DENIED 10/10 10/2 10/0"},
		{"barring an unknown order", nil, both, Release{Order: theOrder}, "PERMISSION_DENIED 10/0 10/0 10/0"},
		{"a late payment that only the other could fill", []Command{counted("east", 0), held(2, ""), Expire{Order: theOrder}, counted("east", 10), counted("west", 0)}, both, Confirm{Order: theOrder}, "PERMISSION_DENIED 10/0 0/0 10/0"},
		{"another channel's allotment", []Command{Allot{Key: sale, Channel: "whole", Quantity: 1}}, both, EndAllotment{Key: sale}, "PERMISSION_DENIED 10/0 10/1 10/0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := tenEach()
			if err := b.play(t, c.before...).Err; err != nil {
				t.Fatal(err)
			}
			if got := b.summary(b.Apply(Job{Command: c.command, Scope: c.scope})); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
