package blackbox

import (
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestWhatShippedBetweenTheCountAndConnectingIsDeductedOnce(t *testing.T) {
	m := newHub(t, nil).market(simulator.Shopify, "east")
	daysAgo := func(days int) time.Time { return time.Now().AddDate(0, 0, -days) }
	for sku, days := range map[string]int{"EARLY": 4, "LATE": 1} {
		ok(t, m.count(sku, 20, func(r *inv.CountStockRequest) { r.CountedAt = timestamppb.New(daysAgo(days)) }))
		m.offer(sku, parts{sku: 1}, 20)
	}
	m.stockUp("ADJUSTED", 20)
	for days, units := range map[int]int64{5: 1, 2: 3} {
		m.buy(lines{"EARLY": units, "LATE": units, "ADJUSTED": units}, isPaid, (*simulator.Order).Ship, func(o *simulator.Order) {
			o.Created, o.Updated, o.ShipTime = daysAgo(days), daysAgo(days), daysAgo(days)
		})
	}

	m.dryRun()

	m.awaitOrders()
	m.wantStock("EARLY", "17/0/17")
	m.wantStock("LATE", "20/0/20")
	m.wantStock("ADJUSTED", "20/0/20")
}
