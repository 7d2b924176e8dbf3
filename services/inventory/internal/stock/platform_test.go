package stock

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

func TestAPlatformsWarehouseFollowsItsCountsAndSales(t *testing.T) {
	key := RowKey{"fba", "A"}
	hour := func(h int) time.Time { return time.Date(2026, 5, 31, h, 0, 0, 0, time.UTC) }
	count := func(h int, c PlatformCount) Command {
		c.Row, c.Channel, c.At = key, "whole", hour(h)
		return c
	}
	has := func(h int, fulfillable, reserved int64) Command {
		return count(h, PlatformCount{Fulfillable: fulfillable, Reserved: reserved})
	}
	sale := func(h int, units int64) Command {
		sold, _ := Once(RequestID(fmt.Sprint(h)), PlatformSale{Order: OrderKey{"whole", "1"}, Warehouse: "fba", Items: []sku.Item{{SKU: "A", Quantity: units}}, OccurredAt: hour(h)})
		return sold
	}
	move := func(from, to Bucket, units int64) Command {
		return MoveStock{Transfer: "t", Moves: []Move{{From: Place{"fba", from}, To: Place{"fba", to}, Items: []MoveItem{{Item: sku.Item{SKU: "A", Quantity: units}}}}}}
	}
	sent, received := move(Outside, InTransit, 100), move(InTransit, Free, 100)
	expired := Adjust{Row: key, Delta: 4, Label: lot.Label{Lot: "OLD", Expiry: "2020-01-01"}, OccurredAt: hour(0)}

	for name, c := range map[string]struct {
		history []Command
		want    string
	}{
		"each state has its bucket": {
			[]Command{count(1, PlatformCount{Fulfillable: 10, Reserved: 3, Unfulfillable: 2, Researching: 1, Inbound: 50})}, "physical 13 reserved 3 damaged 2 set aside 1",
		},
		"all can go":                      {[]Command{count(1, PlatformCount{Fulfillable: 1, Reserved: 3, Unfulfillable: 2, Researching: 1}), has(2, 0, 0)}, ""},
		"a sale before the count":         {[]Command{has(1, 10, 0), has(3, 7, 0), sale(2, 3)}, "physical 7 sold 3"},
		"a sale after the count":          {[]Command{has(1, 7, 3), sale(2, 2)}, "physical 8 reserved 1 sold 2"},
		"and then the next count":         {[]Command{has(1, 7, 3), sale(2, 3), has(3, 7, 0)}, "physical 7 sold 3"},
		"a count that is sent again":      {[]Command{has(1, 7, 3), sale(2, 2), has(1, 7, 3)}, "physical 8 reserved 1 sold 2"},
		"a sale that is sent again":       {[]Command{has(1, 7, 0), sale(2, 2), sale(2, 2)}, "physical 5 sold 2"},
		"a sale of what was never there":  {[]Command{sale(2, 2)}, "sold 2"},
		"an older count":                  {[]Command{has(2, 7, 0), has(1, 9, 0)}, "physical 7 refused 1"},
		"a transfer on its way":           {[]Command{sent, count(1, PlatformCount{Fulfillable: 5, Inbound: 100})}, "physical 5 expected 100"},
		"its receipt before the count":    {[]Command{sent, count(1, PlatformCount{Fulfillable: 5, Inbound: 100}), received}, "physical 105"},
		"a part that the platform counts": {[]Command{sent, count(1, PlatformCount{Fulfillable: 60, Inbound: 40})}, "physical 60 expected 40"},
		"its receipt after the count":     {[]Command{has(1, 5, 0), sent, has(2, 105, 0), has(3, 105, 0), received}, "physical 105"},
		"an expired lot is not sellable":  {[]Command{expired, has(1, 10, 0)}, "physical 6 blocked 4"},
		"until the platform sees it too":  {[]Command{expired, has(1, 10, 0), count(2, PlatformCount{Fulfillable: 6, Unfulfillable: 4})}, "physical 6 damaged 4"},
		"a warehouse of our own": {[]Command{
			PlatformCount{Row: RowKey{"east", "A"}, Channel: "whole", At: hour(1), Fulfillable: 1},
			PlatformSale{Order: OrderKey{"whole", "1"}, Warehouse: "east", Items: []sku.Item{{SKU: "A", Quantity: 1}}, OccurredAt: hour(1)},
		}, "refused 2"},
	} {
		b := twoWarehouses()
		b.Warehouses["fba"] = Warehouse{ID: "fba", Kind: Platform}
		b.PutRow(Row{RowKey: key})
		var refused, sold int64
		for _, command := range c.history {
			result := b.Apply(Job{Command: command})
			if result.Err != nil {
				refused++
			}
		}
		for _, e := range b.changes.Entries {
			if e.To.Bucket == Shipped && e.Cause == CauseShipped && e.Owner.PlatformOrder == "1" && e.OccurredAt.Equal(hour(2)) {
				sold += e.Quantity
			}
		}
		row := b.Row(key)
		var got []string
		for _, figure := range []struct {
			name  string
			units int64
		}{
			{"physical", row.Physical}, {"reserved", row.Reserved}, {"damaged", row.Damaged}, {"set aside", row.SetAside}, {"blocked", row.Blocked},
			{"expected", row.expected()}, {"short", row.Shortfall}, {"sold", sold}, {"refused", refused},
		} {
			if figure.units != 0 {
				got = append(got, fmt.Sprint(figure.name, " ", figure.units))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, strings.Join(got, " "), c.want)
		}
	}
}
