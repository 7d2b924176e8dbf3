package blackbox

import (
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

func TestWhatAmazonHasSoldIsNotOfferedAgainWhileItHidesTheOrder(t *testing.T) {
	m := newHub(t, nil).market(simulator.Amazon, "east", byAmazonsModels(t, "getListingsItem 200"))
	m.stockUp("MUG", 9)
	m.goLive()

	late := m.buy(lines{"MUG": 3}, isPaid, func(o *simulator.Order) { o.Hidden = true })
	m.buy(lines{"MUG": 1}, isPaid)
	m.awaitStock("MUG", "9/1/8")
	m.put("MUG", 10)
	m.awaitShown(stock{"MUG": 15})
	withoutOrder := func() int64 {
		return must(m.syncer.ListFigures(m.ctx, &chn.ListFiguresRequest{ChannelId: m.channel}))(t).GetListings()[0].GetFigures()[0].GetSoldWithoutOrder()
	}
	equal(t, "sold without an order", withoutOrder(), 3)

	m.Reveal(late)
	must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(t)
	m.awaitStock("MUG", "19/4/15")
	eventually(t, "the order explains the fall", func() bool { return withoutOrder() == 0 })
	equal(t, "writes", m.written("MUG"), []int64{15})
}

func TestSalesThatWereBookedByHandAreNotDeductedAgain(t *testing.T) {
	m := newHub(t, nil).market(simulator.Shopify, "east")
	hoursAgo := func(hours time.Duration) time.Time { return time.Now().Add(-hours * time.Hour) }
	ok(t, m.count("MUG", 20, func(r *inv.CountStockRequest) { r.CountedAt = timestamppb.New(hoursAgo(48)) }))
	m.offer("MUG", parts{"MUG": 1}, 20)
	m.buy(lines{"MUG": 3}, isPaid, (*simulator.Order).Ship, func(o *simulator.Order) {
		o.Created, o.Updated, o.ShipTime = hoursAgo(24), hoursAgo(24), hoursAgo(24)
	})
	m.put("MUG", -3)
	m.put("RECOUNTED", 5)
	m.put("RECOUNTED", -1)
	ok(t, m.count("RECOUNTED", 4))

	m.dryRun()
	m.awaitOrders()
	m.wantStock("MUG", "17/0/17")
}
