package remedy

import (
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

func TestRefundedUnitsThatAreReservedAgainAreAFinding(t *testing.T) {
	holds := func(units int64) move {
		return func(d *desk) {
			r := order.Reservation{State: order.Confirmed, Amended: true, Demand: sku.Totals{"MUG": units}, UpdateTime: d.now.Add(time.Second)}
			d.must(Observe{Order: theOrder, Reservation: r, FromFeed: true})
		}
	}
	for name, c := range map[string]struct {
		then []move
		want bool
	}{
		"the rest is held":     {[]move{holds(2)}, false},
		"all are held again":   {[]move{holds(3)}, true},
		"and are released":     {[]move{holds(3), holds(2)}, false},
		"or are paid for anew": {[]move{holds(3), pay(1000)}, false},
	} {
		d := newDesk(t)
		for _, move := range append([]move{pay(3000), fallShort, choose(PartialShipment)}, c.then...) {
			move(d)
		}

		if got := d.order.Raised[finding.QuantityMismatch]; (got != "") != c.want {
			t.Errorf("%s: the finding is %q", name, got)
		}
	}
}
