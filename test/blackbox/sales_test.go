package blackbox

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func (h *hub) hasReservation(order string) bool {
	return reasonOf(errOf(h.GetReservation(h.ctx, &inv.GetReservationRequest{ChannelId: h.channel, OrderId: order}))) != "NOT_FOUND"
}

func TestAReservationFollowsItsOrderAndReconciliationAgrees(t *testing.T) {
	b := newBooks(t, nil)
	b.hubWith(b.address, rig.Key).onEveryMarket(func(t *testing.T, m *market) {
		m.stockUp("MUG", 20)
		m.stockUp("CUP", 20)
		m.offer("THEIRS", parts{"MUG": 1}, 9, func(l *mapping.Listing) { l.PlatformFulfilled = true })
		m.goLive()
		id := m.buy(lines{"MUG": 3, "CUP": 2})
		dropped, cash := m.buy(lines{"CUP": 1}), m.buy(lines{"CUP": 1}, func(o *simulator.Order) { o.Cash = true })
		theirs := m.buy(lines{"THEIRS": 1}, isPaid, func(o *simulator.Order) { o.PlatformFulfilled = true })
		m.awaitOrders()
		equal(t, "states", []string{m.state(id), m.state(dropped), m.state(cash)}, []string{"HELD", "HELD", "CONFIRMED"})
		equal(t, "deadline", m.reservation(id).GetExpireTime(), nil)
		equal(t, "a reservation for what the platform ships", m.hasReservation(theirs), false)

		m.Change(id, func(o *simulator.Order) { o.Lines[1].Removed = 1 })
		m.Change(dropped, isCancelled)
		m.awaitStock("MUG", "20/2/18")
		m.awaitState(dropped, "RELEASED")
		m.Change(id, isPaid)
		m.awaitState(id, "CONFIRMED")
		if m.Kind != simulator.Shopee { // which ships an order whole
			m.Change(id, func(o *simulator.Order) { o.Lines[1].Shipped = 1 })
			m.awaitStock("MUG", "19/1/18")
		}
		m.Change(id, (*simulator.Order).Ship)
		m.awaitStock("MUG", "18/0/18")
		m.awaitStock("CUP", "18/1/17")
		m.awaitShown(stock{"MUG": 18, "CUP": 17})

		// A sale that the platform should not have made is a fact all the same.
		m.setMode(chn.Mode_MODE_DRY_RUN)
		m.offer("RARE", parts{"RARE": 1}, 1)
		m.buy(lines{"RARE": 1})
		m.awaitOrders()
		equal(t, "shortfall", m.stock("RARE@"+m.warehouse).GetShortfall(), 1)
	})
	b.ingest(b.event(created, "sentinel"))
	// With every source past the orders' time, whatever is missing has been found with the sentinel.
	for _, source := range must(b.ListSources(b.ctx, &rec.ListSourcesRequest{}))(t).GetSources() {
		must(b.IngestEvents(b.ctx, &rec.IngestEventsRequest{SourceId: source.GetId(), Watermark: timestamppb.New(time.Now().Add(10 * time.Minute))}))(t)
	}
	b.awaitFindings("ORDER_WITHOUT_RESERVATION sentinel, SHORTFALL, SHORTFALL, SHORTFALL, SHORTFALL")
	equal(t, "dead letters", must(b.ListDeadLetters(b.ctx, &rec.ListDeadLettersRequest{}))(t).GetDeadLetters(), nil)
}

func TestOpenOrdersComeInBeforeTheFirstPushAndEarlierShipmentsDeductNothing(t *testing.T) {
	newHub(t, nil).onEveryMarket(func(t *testing.T, m *market) {
		m.put("MUG", 200)
		m.offer("MUG", parts{"MUG": 1}, 999)
		ago := func(d time.Duration) func(*simulator.Order) {
			return func(o *simulator.Order) { o.Created, o.ShipTime = time.Now().Add(-d), time.Now().Add(-d) }
		}
		for i := range 120 { // more than a page, over more than Shopee's window
			m.buy(lines{"MUG": 1}, isPaid, ago(time.Duration(i/110*20*24+1)*time.Hour))
		}
		m.buy(lines{"MUG": 30}, isPaid, ago(2*time.Hour), (*simulator.Order).Ship)
		m.buy(lines{"MUG": 30}, isPaid, ago(time.Minute), (*simulator.Order).Ship)
		m.buy(lines{"MUG": 30}, ago(time.Hour), isCancelled)
		open := m.buy(lines{"MUG": 5}, isPaid, ago(time.Hour))

		m.goLive()
		m.wantStock("MUG@"+m.warehouse, "200/125/75")
		equal(t, "writes", m.written("MUG"), []int64{75})
		m.Change(open, (*simulator.Order).Ship)
		m.awaitStock("MUG", "195/120/75")
	})
}

func TestAnOrderWithAnUnmappedListingWaitsAndThenGoesThrough(t *testing.T) {
	m := newHub(t, stock{"CUP": 9}).market(simulator.Shopify, "east")
	m.stockUp("MUG", 9)
	m.goLive()
	many := lines{"MUG": 2}
	for i := range 7 { // more than come with the order itself
		many[fmt.Sprint("CUP-", i)] = 1
	}
	id := m.buy(many, isPaid)
	m.awaitStatus("it waits", func(s *chn.ChannelStatus) bool { return s.GetWaitingOrders() == 1 })
	waiting := must(m.syncer.ListOrders(m.ctx, &chn.ListOrdersRequest{ChannelId: m.channel, WaitingOnly: true}))(t).GetOrders()[0]
	equal(t, "order", fmt.Sprint(waiting.GetOrderId(), " ", len(waiting.GetUnmappedListingSkus()), " ", waiting.GetWaitingFor()), id+` 7 a mapping of the listing "CUP-0"`)
	m.wantStock("MUG", "9/2/7")

	for i := range 7 {
		m.offer(fmt.Sprint("CUP-", i), parts{"CUP": 1}, 0, func(l *mapping.Listing) { l.PlatformFulfilled = i == 3 })
	}
	m.awaitStatus("none waits", func(s *chn.ChannelStatus) bool { return s.GetWaitingOrders() == 0 })
	m.wantStock("CUP", "9/6/3")
	m.wantState(id, "CONFIRMED")
}

func TestOrdersThatCameWhileTheServiceWasDownAreBroughtInOnce(t *testing.T) {
	m := newHub(t, nil).market(simulator.TikTok, "east")
	m.stockUp("MUG", 9)
	m.goLive()
	before := m.buy(lines{"MUG": 1}, isPaid)
	m.awaitStock("MUG", "9/1/8")
	m.syncNode.stop()
	m.buy(lines{"MUG": 2}, isPaid, (*simulator.Order).Ship)
	m.shop.hub(rig.Key).awaitOrders()
	m.wantStock("MUG", "7/1/6")
	equal(t, "history", m.history(before), "RESERVED")
}

func TestAnOrderThatIsReservedAlreadyIsFollowedEvenIfItEndedBeforeTheCutOver(t *testing.T) {
	newHub(t, nil).onEveryMarket(func(t *testing.T, m *market) {
		m.stockUp("MUG", 20)
		day := time.Now().Add(-24 * time.Hour)
		old := func(o *simulator.Order) { o.Created = day }
		for id, units := range map[string]int64{
			m.buy(lines{"MUG": 2}, old, isPaid, (*simulator.Order).Ship): 2, m.buy(lines{"MUG": 3}, old, isCancelled): 3,
		} {
			ok(t, m.reserve(id, lines{"*MUG": units}, confirmed, func(r *inv.ReserveRequest) { r.OrderTime = timestamppb.New(day) }))
		}
		unpaid := m.buy(lines{"MUG": 1}, old)
		ok(t, m.reserve(unpaid, lines{"*MUG": 1}, ttl(time.Hour)))

		m.goLive()
		m.wantStock("MUG@"+m.warehouse, "18/1/17")
		contains(t, m.waitingFor(unpaid), "reserved it with a deadline")
	})
}

func TestOnlyTheParcelsThatLeftAfterTheCutOverDeduct(t *testing.T) {
	h := newHub(t, nil)
	for kind, warehouse := range map[simulator.Kind]string{simulator.Amazon: "east", simulator.Shopify: "west"} {
		m := h.market(kind, warehouse)
		m.stockUp("MUG", 20)
		m.buy(lines{"MUG": 5}, isPaid, (*simulator.Order).Ship, func(o *simulator.Order) {
			o.Created, o.Updated = time.Now().Add(-96*time.Hour), time.Now().Add(-time.Hour)
			o.Parcels = []simulator.Parcel{{Time: o.Created, Units: stock{"MUG": 3}}}
		})
		m.goLive(cutOver(2 * time.Hour))
		m.wantStock("MUG@"+warehouse, "18/0/18")
	}
}

func (h *hub) waitingFor(order string) string {
	for _, o := range must(h.syncer.ListOrders(h.ctx, &chn.ListOrdersRequest{ChannelId: h.channel, OrderId: order}))(h.t).GetOrders() {
		return o.GetWaitingFor()
	}
	return ""
}

func TestWhateverHasShippedIsDeductedHoweverItsOrderWasEdited(t *testing.T) {
	m := newHub(t, nil).market(simulator.Shopify, "east")
	for _, sku := range []string{"REFUNDED", "OLD", "NEW", "FIRST", "ADDED"} {
		m.stockUp(sku, 10)
	}
	m.goLive()
	refunded, swapped, cut := m.buy(lines{"REFUNDED": 3}, isPaid), m.buy(lines{"OLD": 1}, isPaid), m.buy(lines{"FIRST": 2}, isPaid)
	m.awaitOrders()

	m.Change(refunded, func(o *simulator.Order) { o.Lines[0].Shipped, o.Lines[0].Refunded = 1, 1 })
	m.Change(swapped, func(o *simulator.Order) { o.Lines[0].Removed = 1 })
	m.Change(cut, func(o *simulator.Order) {
		o.Lines, o.Cancelled = append(o.Lines, simulator.Line{SKU: "ADDED", Quantity: 2, Shipped: 1}), true
	})
	m.awaitStock("REFUNDED", "9/2/7")
	m.awaitStock("ADDED", "9/0/9")
	m.awaitStock("FIRST", "10/0/10")
	m.awaitState(swapped, "RELEASED")

	m.Change(swapped, func(o *simulator.Order) { o.Lines = append(o.Lines, simulator.Line{SKU: "NEW", Quantity: 4}) })
	eventually(t, "it says that the new line is not reserved", func() bool { return strings.Contains(m.waitingFor(swapped), `"NEW"`) })
	m.Change(swapped, (*simulator.Order).Ship)
	m.Change(refunded, (*simulator.Order).Ship)
	m.awaitStock("NEW", "6/0/6")
	m.awaitStock("REFUNDED", "7/0/7")
	m.awaitStatus("none waits", func(s *chn.ChannelStatus) bool { return s.GetWaitingOrders() == 0 })
}

func TestABadLineOrOrderWaitsVisiblyAndHoldsUpNoOther(t *testing.T) {
	b := newBooks(t, nil)
	var mended atomic.Bool
	m := b.hubWith(b.address, rig.Key).market(simulator.Amazon, "east", func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply := httptest.NewRecorder()
			next.ServeHTTP(reply, r)
			maps.Copy(w.Header(), reply.Header())
			if body := reply.Body.String(); mended.Load() {
				fmt.Fprint(w, body)
			} else {
				fmt.Fprint(w, strings.ReplaceAll(body, `"quantityOrdered":4`, `"quantityOrdered":"four"`))
			}
		})
	})
	m.stockUp("MUG", 20)
	m.goLive()
	garbled, odd := m.buy(lines{"MUG": 4}, isPaid), m.buy(lines{"MUG": 2, "GI\x00FT": 1}, isPaid)
	m.buy(lines{"MUG\t": 1}, isPaid)
	m.awaitOrders()
	m.wantStock("MUG", "20/3/17")
	contains(t, m.waitingFor(garbled), "quantityOrdered")
	contains(t, m.waitingFor(odd), "a usable SKU")

	mended.Store(true)
	m.Change(garbled, isPaid)
	m.awaitStock("MUG", "20/7/13")
	db := openDatabase(t, m.deployment.DatabaseURL, "channel_sync")
	eventually(t, "reconciliation has heard of every order", func() bool { return db.count("SELECT count(unreported) FROM orders") == 0 })
}

func deliverWebhook(t *testing.T, url string, w simulator.Webhook) int {
	request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, url, bytes.NewReader(w.Body)))(t)
	request.Header, request.Close = w.Header, true
	response, err := http.DefaultClient.Do(request)
	ok(t, err)
	ok(t, response.Body.Close())
	return response.StatusCode
}

func TestWebhooksAreVerifiedAndMayComeInAnyOrder(t *testing.T) {
	h, _, url := newShop(t, nil).hubProcess()
	shopify, tiktok := h.market(simulator.Shopify, "east"), h.market(simulator.TikTok, "west")
	for _, m := range []*market{shopify, tiktok} {
		m.stockUp("MUG", 9)
		m.goLive(func(c *chn.Connection) { c.PollInterval = durationpb.New(30 * time.Minute) })
	}
	shopify.meddle(func(w http.ResponseWriter, _ string, _ func()) { w.WriteHeader(http.StatusBadGateway) }) // so only webhooks tell

	for _, m := range []*market{shopify, tiktok} {
		id := m.buy(lines{"MUG": 2})
		created := m.Webhook(id)
		m.Change(id, isPaid)
		forged := simulator.Webhook{Header: created.Header, Body: []byte(strings.Replace(string(created.Body), id, "1", 1))}
		equal(t, "a forged message", deliverWebhook(t, url+m.channel, forged), http.StatusUnauthorized)
		equal(t, "another channel's message", deliverWebhook(t, url+"shop", created), http.StatusUnauthorized)
		for _, w := range []simulator.Webhook{m.Webhook(id), created, created} {
			equal(t, "status", deliverWebhook(t, url+m.channel, w), http.StatusOK)
		}
		m.awaitStock("MUG", "9/2/7")
		m.wantState(id, "CONFIRMED")
		equal(t, "deadline", m.reservation(id).GetExpireTime(), nil)
		equal(t, "orders", len(must(m.syncer.ListOrders(m.ctx, &chn.ListOrdersRequest{ChannelId: m.channel}))(t).GetOrders()), 1)

		m.Change(id, func(o *simulator.Order) { o.Lines[0].Shipped, o.Cancelled = 1, true })
		deliverWebhook(t, url+m.channel, m.Webhook(id))
		deliverWebhook(t, url+m.channel, created)
		m.awaitStock("MUG", "8/0/8")
	}
}
