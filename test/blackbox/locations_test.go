package blackbox

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// inTwoWarehouses stocks 20 of each SKU in east and in west. The channel prefers east.
func (m *market) inTwoWarehouses(skus ...string) {
	m.on(&inv.Channel{Id: m.channel, WarehouseIds: []string{"east", "west"}})
	for _, sku := range skus {
		m.stockUp(sku, 20)
		ok(m.t, m.adjust(sku+"@west", 20))
		for _, location := range []string{"2", "9"} {
			m.Show(sku, location, 20)
		}
	}
}

func westIsAt(location string) func(*chn.Connection) {
	return func(c *chn.Connection) {
		c.Locations = append(c.Locations, &chn.Location{Id: location, WarehouseIds: []string{"west"}})
	}
}

// atLocations has an order's lines, in the order of their SKUs, at these.
func atLocations(locations ...string) func(*simulator.Order) {
	return func(o *simulator.Order) {
		for i, location := range locations {
			o.Lines[i].Location = location
		}
	}
}

func (m *market) awaitEastAndWest(sku, want string) {
	m.t.Helper()
	becomes(m.t, "stock of "+sku, func() string { return figures(m.stock(sku+"@east")) + " " + figures(m.stock(sku+"@west")) }, want)
}

func (h *hub) awaitWaiting(order, cause string) {
	h.t.Helper()
	becomes(h.t, "what it waits for", func() string {
		if waiting := h.waitingFor(order); !strings.Contains(waiting, cause) {
			return waiting
		}
		return cause
	}, cause)
}

func TestAnOrderComesOffTheWarehouseBehindItsLocation(t *testing.T) {
	b := newBooks(t, nil)
	b.policy(&rec.Policy{PaymentWindow: durationpb.New(time.Second)})
	h := b.hubWith(b.address, rig.Key)
	m, shopee := h.market(simulator.Shopify, "east"), h.market(simulator.Shopee, "east")
	m.inTwoWarehouses("SPLIT", "MOVED", "ASTRAY", "BY-HAND", "THEIRS")
	shopee.inTwoWarehouses("CUP", "LID", "AHEAD")
	m.dryRun(westIsAt("gid://shopify/Location/2"))
	shopee.dryRun(westIsAt("2"))

	split := m.buy(lines{"MOVED": 2, "SPLIT": 3, "THEIRS": 1}, isPaid, atLocations("1", "2", "9"))
	astray, byHand := m.buy(lines{"ASTRAY": 2}, isPaid), m.buy(lines{"BY-HAND": 1})
	handedOver := m.buy(lines{"THEIRS": 2}, isPaid)
	counter := m.buy(lines{"THEIRS": 4}, isPaid, atLocations("9"), (*simulator.Order).Ship, func(o *simulator.Order) { o.Counter = "9" })
	m.buy(lines{"SPLIT": 1}, func(o *simulator.Order) { o.Deposit = 500 })
	both := shopee.buy(lines{"CUP": 1, "LID": 2}, isPaid, atLocations("2", "1"))
	booking := shopee.buy(lines{"AHEAD": 3}, atLocations("2"), (*simulator.Order).Ship, func(o *simulator.Order) { o.IsBooking = true })
	shopee.buy(lines{"AHEAD": 3}, isPaid, (*simulator.Order).Ship, func(o *simulator.Order) { o.MatchedTo = booking })
	m.awaitOrders()
	m.awaitEastAndWest("SPLIT", "20/1/19 20/3/17")
	m.awaitEastAndWest("THEIRS", "20/2/18 20/0/20")
	m.awaitWaiting(split, `"THEIRS" from location "9", which the connection does not list`)
	sold := must(m.syncer.ListOrders(m.ctx, &chn.ListOrdersRequest{ChannelId: m.channel, OrderId: counter}))(t).GetOrders()[0]
	part := sold.GetLines()[0].GetParts()[0]
	equal(t, "the sale at the counter", fmt.Sprint(part.GetLocationId(), part.GetShipped(), part.GetUnlisted(), sold.GetWaitingFor()), "94 true")
	shopee.awaitEastAndWest("CUP", "20/0/20 20/1/19")

	must(m.RelocateReservation(m.ctx, &inv.RelocateReservationRequest{RequestId: "by hand", ChannelId: m.channel, OrderId: byHand, WarehouseId: "west"}))(t)
	m.Change(byHand, isPaid)
	m.Change(split, func(o *simulator.Order) { o.Lines[0].Shipped = 1 })
	m.Change(split, atLocations("2"))
	m.Change(handedOver, atLocations("9"))
	m.Change(astray, func(o *simulator.Order) { o.Lines[0].Location, o.Lines[0].Shipped = "2", 2 })
	shopee.Change(both, (*simulator.Order).Ship)
	m.awaitEastAndWest("MOVED", "19/0/19 20/1/19")
	m.awaitEastAndWest("ASTRAY", "20/0/20 18/0/18")
	m.awaitState(handedOver, "RELEASED")
	m.awaitState(byHand, "CONFIRMED")
	m.awaitEastAndWest("BY-HAND", "20/0/20 20/1/19")

	m.Change(split, (*simulator.Order).Ship)
	m.Change(handedOver, (*simulator.Order).Ship)
	m.awaitEastAndWest("MOVED", "19/0/19 19/0/19")
	m.awaitStatus("none waits", func(s *chn.ChannelStatus) bool { return s.GetWaitingOrders() == 0 })
	m.awaitEastAndWest("THEIRS", "20/0/20 20/0/20")
	shopee.awaitEastAndWest("LID", "18/0/18 20/0/20")
	shopee.awaitEastAndWest("AHEAD", "20/0/20 17/0/17")

	// None of this is amiss, nor is the deposit. Whatever is has been found with the sentinel.
	db := openDatabase(t, b.deployment.DatabaseURL, "channel_sync")
	eventually(t, "reconciliation has heard of every order", func() bool { return db.count("SELECT count(unreported) FROM orders") == 0 })
	b.ingest(b.event(created, "sentinel"))
	for _, source := range must(b.ListSources(b.ctx, &rec.ListSourcesRequest{}))(t).GetSources() {
		must(b.IngestEvents(b.ctx, &rec.IngestEventsRequest{SourceId: source.GetId(), Watermark: timestamppb.New(time.Now().Add(10 * time.Minute))}))(t)
	}
	b.awaitFindings("ORDER_WITHOUT_RESERVATION sentinel")
}

// wantUnlimited takes a listing that sells when out of stock, and one after it that is not tracked.
func (h *hub) wantUnlimited(sellsWhenOut, untracked string) {
	h.t.Helper()
	h.awaitStatus("two are unlimited", func(s *chn.ChannelStatus) bool { return s.GetUnlimitedListings().GetCount() == 2 })
	status := h.status()
	preview := must(h.syncer.PreviewChannel(h.ctx, &chn.PreviewChannelRequest{ChannelId: h.channel}))(h.t).GetSummary()
	exposed := must(h.syncer.ListFigures(h.ctx, &chn.ListFiguresRequest{ChannelId: h.channel, ExposedOnly: true}))(h.t).GetListings()
	equal(h.t, "exposed, failing, not writable", []int64{status.GetExposedListings(), status.GetFailingListings(), preview.GetNotWritable()}, []int64{2, 1, 1})
	for i, want := range [][]string{{sellsWhenOut, "out of stock"}, {untracked, "not tracked"}} {
		contains(h.t, status.GetUnlimitedListings().GetFirst()[i].String(), want...)
		contains(h.t, preview.GetUnlimitedListings().GetFirst()[i].String(), want...)
		contains(h.t, exposed[i].GetListingSku()+exposed[i].GetUnlimitedCause(), want...)
	}
}

func TestAShopifyOrderThatCannotBeReadWaitsAloneAndHoldsItsStock(t *testing.T) {
	h, _, url := newShop(t, nil).hubProcess()
	m := h.market(simulator.Shopify, "east")
	m.inTwoWarehouses("MUG", "OLD", "EARLY", "COLLECTED")
	old := m.buy(lines{"OLD": 1}, isPaid, func(o *simulator.Order) { o.Created, o.Updated = time.Now().Add(-61*24*time.Hour), time.Now() })
	// It has not changed for so long that no poll after the first meets it.
	garbled := m.buy(lines{"MUG": 4}, isPaid, func(o *simulator.Order) { o.Created = time.Now().Add(-time.Hour) })
	m.Garble(garbled, "taxLines")
	m.buy(lines{"MUG": 1}, isPaid)
	m.buy(lines{"COLLECTED": 1, "ENGRAVING": 1}, isPaid, func(o *simulator.Order) { o.Lines[0].NoShipping, o.Lines[1].NoShipping = true, true })
	m.Untrack("OLD", true)
	m.SellWhenOut("EARLY", true)
	m.dryRun(westIsAt("2"))
	m.awaitOrders()
	m.wantUnlimited("EARLY", "OLD")
	m.awaitStock("MUG", "20/5/15")
	m.awaitStock("COLLECTED", "20/1/19")
	contains(t, m.waitingFor(garbled), "taxLines")
	equal(t, "waiting orders", m.status().GetWaitingOrders(), 1)

	m.Garble(garbled)
	m.Withhold(simulator.AllOrdersScope, true)
	m.Change(old, (*simulator.Order).Ship)
	must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(t)

	// A webhook does not say where an order is to ship from.
	m.meddle(func(w http.ResponseWriter, _ string, _ func()) { w.WriteHeader(http.StatusBadGateway) })
	early := m.buy(lines{"EARLY": 2}, isPaid, atLocations("2"))
	deliverWebhook(t, url+m.channel, m.Webhook(early))
	m.awaitEastAndWest("EARLY", "20/2/18 20/0/20")
	m.meddle(nil)
	m.awaitEastAndWest("EARLY", "20/0/20 20/2/18")

	m.awaitWaiting(old, "read_all_orders")
	m.Withhold(simulator.AllOrdersScope, false)
	m.awaitStock("OLD", "19/0/19")
	m.awaitStatus("none waits", func(s *chn.ChannelStatus) bool { return s.GetWaitingOrders() == 0 })
	m.awaitStock("MUG", "20/5/15")
}
