package blackbox

import (
	"strings"
	"testing"
	"time"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func TestThoseWhoCallInventoryTakeALockedRowForNoAnswer(t *testing.T) {
	s := newDefaultShop(t, stock{"MUG": 10})
	d := (&depot{shop: s, t: t, ctx: s.ctx}).replica().at("north")
	d.register(&dis.Rider{Id: "A"})
	ok(t, s.reserve("parcel", lines{"MUG": 3}, confirmed))
	d.create("t", "A", shipping("parcel"))
	m := s.hub(rig.Key).market(simulator.Shopify, "east")
	m.offer("mug", parts{"MUG": 1}, 7)
	m.goLive()
	const orders = "order,sku,quantity\nfiled,MUG,2\n"
	must(buildBinary())(t)

	release := s.database().hold("SELECT FROM stock FOR UPDATE")
	sale := m.buy(lines{"mug": 1})
	var answer string
	pickup := later(func() error { answer = d.as("p").pickUp("t", "A", 1); return nil })
	s.importOrders(orders).failed(t, "is locked by")
	s.importStock(stockHeader+"east,MUG,99\n", "--as-of", time.Now().Format(time.RFC3339)).failed(t, "is locked by")

	ok(t, pickup())
	d.want(answer, "UNAVAILABLE")
	d.want(d.outcome("t", "p"), "PENDING: ASSIGNED A v1")
	m.awaitStatus("the lock is named, and the order is not set aside", func(status *chn.ChannelStatus) bool {
		return strings.Contains(status.String(), "is locked by") && status.GetWaitingOrders() == 0
	})

	release()
	d.await("t", "PICKED_UP A v1")
	eventually(t, "the sale is in", func() bool { return m.hasReservation(sale) })
	equal(t, "second import", s.importOrders(orders).succeeded(t), summary(1, 0, 0, 0))
	s.wantStock("MUG", "7/3/4")
}
