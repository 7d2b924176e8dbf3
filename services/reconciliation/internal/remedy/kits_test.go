package remedy

import (
	"strings"
	"testing"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

func TestAShortKitIsCutAndRefundedAsOneOfItsLineInEitherForm(t *testing.T) {
	held := func(master sku.Master, units int64) Hold {
		return Hold{Pool: Pool{RowKey: finding.RowKey{Warehouse: "east", SKU: master}}, Units: units}
	}
	recipe := []sku.Item{{SKU: "CUP", Quantity: 2}, {SKU: "LID", Quantity: 1}}
	kits := kit.List{{SKU: "SET", Quantity: 1, Recipe: recipe}}
	for name, c := range map[string]struct {
		missing         []Hold
		orderedAs       order.Item
		release, refund string
	}{
		"a packed one":        {[]Hold{held("SET", 1)}, order.Item{Listing: "set"}, "release_stock 1", "10.00 USD"},
		"a loose one":         {[]Hold{held("LID", 1)}, order.Item{Listing: "set"}, "release_stock 3", "10.00 USD"},
		"one of each":         {[]Hold{held("SET", 1), held("CUP", 1)}, order.Item{Listing: "set"}, "release_stock 4", "20.00 USD"},
		"reported by its SKU": {[]Hold{held("SET", 2)}, order.Item{SKU: "SET"}, "release_stock 2", "20.00 USD"},
	} {
		d := newDesk(t)
		line := Line{Line: order.Line{Item: order.Item{Listing: "set"}, Quantity: 3}, Parts: recipe, Kits: kits}
		d.goods = Goods{Holds: []Hold{held("CUP", 2), held("LID", 1), held("SET", 2)}, Lines: []Line{line}}
		d.order = order.Order{Reservation: &order.Reservation{State: order.Confirmed, Demand: sku.Totals{"CUP": 6, "LID": 3}, Kits: kits}}
		d.report(order.Event{Type: order.Created, Item: c.orderedAs, Recipe: recipe, Quantity: 3, Money: usd(3000)})
		pay(3000)(d)

		d.must(Choose{Order: theOrder, Reason: "short", Shortage: Shortage{Goods: d.goods, Missing: c.missing}})
		d.run()
		choose(PartialShipment)(d)

		calls := strings.Join(d.calls, ", ")
		if !strings.Contains(calls, c.release+",") || !strings.Contains(calls, string(PayRefund)+" "+c.refund) {
			t.Errorf("%s: got %s (%v), want %s and a refund of %s", name, calls, d.refusal, c.release, c.refund)
		}
	}
}
