package blackbox

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func TestEveryChangeReachesEveryListingThatItAffects(t *testing.T) {
	newHub(t, nil).onEveryMarket(func(t *testing.T, m *market) {
		const odd = "kit/½ +&?#%2F"
		m.stockUp("CABLE", 9)
		m.stockUp("PLUG", 3)
		m.offer(odd, parts{"CABLE": 2, "PLUG": 1}, 50)
		m.offer("THEIRS", parts{"CABLE": 1}, 70, func(l *mapping.Listing) { l.PlatformFulfilled = true })
		m.Fulfil("THEIRS")
		m.goLive()
		m.awaitShown(stock{"CABLE": 9, "PLUG": 3, odd: 3})

		ok(t, m.reserve("hold", lines{"CABLE": 8}, ttl(time.Hour)))
		m.awaitShown(stock{"CABLE": 1, "PLUG": 3, odd: 0})
		ok(t, m.release("hold", nil))
		m.awaitShown(stock{"CABLE": 9, "PLUG": 3, odd: 3})

		m.list(odd, parts{"CABLE": 5}, func(l *mapping.Listing) { l.PlatformIds = m.listing(odd).GetPlatformIds() })
		m.offer("NEW", parts{"*" + odd: 1}, 8)
		m.awaitShown(stock{odd: 1, "NEW": 1, "THEIRS": 70})
	})
}

func TestFiguresFollowWhatHappensByTheClock(t *testing.T) {
	m := newHub(t, nil).market(simulator.Shopify, "east")
	m.stockUp("MUG", 6)
	m.goLive()
	m.expired("hold", lines{"MUG": 6})
	m.offer("DEAL", parts{"MUG": 1}, 6, func(l *mapping.Listing) {
		l.Promotions = []*mapping.Promotion{{
			StartTime: timestamppb.New(time.Now().Add(2 * time.Second)), EndTime: timestamppb.New(time.Now().Add(time.Hour)), Components: parts{"MUG": 3}.components(),
		}}
	})
	m.awaitShown(stock{"MUG": 6, "DEAL": 2})
}

func TestOneRefusedListingHoldsUpNoOther(t *testing.T) {
	newHub(t, nil).onEveryMarket(func(t *testing.T, m *market) {
		m.put("MUG", 7)
		all := stock{}
		for i := range 50 {
			all[fmt.Sprint("L", i)] = 7
			m.offer(fmt.Sprint("L", i), parts{"MUG": 1}, 20)
		}
		m.Refuse("L17", true)
		m.dryRun()
		m.setMode(chn.Mode_MODE_LIVE)
		all["L17"] = 20
		m.awaitShown(all)
		m.awaitStatus("one fails", func(s *chn.ChannelStatus) bool {
			return s.GetFailingListings() == 1 && s.GetBacklog() == 1 && s.GetOldestUnsentAge() != nil
		})
		contains(t, m.plans(&chn.ListFiguresRequest{FailingOnly: true}), "L17 20>7", simulator.Refusal)

		m.put("MUG", -7)
		for listing := range all {
			all[listing] -= 7
		}
		all["L17"] = 20
		m.awaitShown(all)

		m.Refuse("L17", false)
		must(m.syncer.SyncChannel(m.ctx, &chn.SyncChannelRequest{ChannelId: m.channel}))(t)
		m.awaitShown(stock{"L17": 0})
		m.awaitStatus("none fails", func(s *chn.ChannelStatus) bool { return s.GetFailingListings() == 0 })
	})
}

func TestANewChannelOnlyShowsWhatItWouldSend(t *testing.T) {
	m := newHub(t, stock{"MUG": 7, "CUP": 2}).market(simulator.Amazon, "east")
	m.offer("MUG", parts{"MUG": 1}, 20)
	m.offer("CUP", parts{"CUP": 1}, 2)
	m.offer("FBA", parts{"MUG": 1}, 0) // nobody has said so in SKU mapping
	m.Fulfil("FBA")
	wantInvalid(t, errOf(m.syncer.SetConnection(m.ctx, m.setUp(func(c *chn.Connection) { c.Mode = chn.Mode_MODE_LIVE }))), "connection.mode")

	m.dryRun()
	becomes(t, "unsent figures", func() string { return m.plans(&chn.ListFiguresRequest{UnsentOnly: true}) },
		"MUG 20>7")
	cli := func(args ...string) string {
		return strings.Join(strings.Fields(tallyport(t, append(args, "--address", m.syncNode.address)...).succeeded(t)), " ")
	}
	contains(t, cli("channel", "figures", "amazon", "--unsent"), "MUG - 20 7")
	contains(t, cli("channel", "status"), "BACKLOG", "amazon dry run 2 1 ", " good ")
	equal(t, "writes", m.Writes(), nil)

	m.setMode(chn.Mode_MODE_LIVE)
	m.awaitShown(stock{"MUG": 7})
	m.put("MUG", -7)
	m.awaitShown(stock{"MUG": 0})
	equal(t, "writes to a listing that was right", m.written("CUP"), nil)
}

func TestASellOutOvertakesOtherChangesAndOnlyTheLatestFigureIsSent(t *testing.T) {
	m := newHub(t, stock{"MUG": 100}).market(simulator.Amazon, "east")
	for i := range 30 {
		m.offer(fmt.Sprint("MUG-", i), parts{"MUG": 1}, 100)
	}
	m.stockUp("ZEBRA", 1)
	m.goLive()
	entered, gate := make(chan struct{}, 100), make(chan struct{})
	m.meddle(func(_ http.ResponseWriter, call string, pass func()) {
		if strings.HasPrefix(call, "PATCH") {
			entered <- struct{}{}
			<-gate
		}
		pass()
	})
	m.put("MUG", -1)
	<-entered
	for range 20 {
		m.put("MUG", -1)
	}
	m.put("ZEBRA", -1)
	m.awaitStatus("all are behind", func(s *chn.ChannelStatus) bool { return s.GetBacklog() == 31 })
	close(gate)

	m.awaitStatus("it is in step", func(s *chn.ChannelStatus) bool { return s.GetBacklog() == 0 })
	writes := m.Writes()
	if at := slices.IndexFunc(writes, func(w simulator.Write) bool { return w.SKU == "ZEBRA" }); at < 0 || at > 5 {
		t.Fatalf("the sell-out was write %d, with at most 5 under way before it", at)
	}
	for _, w := range writes {
		if !slices.Contains([]int64{99, 79, 0}, w.Quantity) {
			t.Fatalf("%s was sent %d, which was neither under way nor the latest", w.SKU, w.Quantity)
		}
	}
}

func TestARaiseDoesNotPutAnUnimportedSaleBackOnSale(t *testing.T) {
	newHub(t, nil).onEveryMarket(func(t *testing.T, m *market) {
		m.stockUp("MUG", 5)
		m.goLive()
		m.meddle(func(w http.ResponseWriter, call string, pass func()) {
			if strings.Contains(call, `"operationName":"Orders"`) || strings.Contains(call, " /order") || strings.Contains(call, "/order/get") {
				w.WriteHeader(http.StatusTooManyRequests)
			} else {
				pass()
			}
		})
		m.buy(lines{"MUG": 4}, isPaid)
		m.put("MUG", 2)
		eventually(t, "the raise waits", func() bool {
			return must(m.syncer.ListFigures(m.ctx, &chn.ListFiguresRequest{ChannelId: m.channel}))(t).GetListings()[0].GetWaitsForOrders()
		})
		equal(t, "writes before the order is in", m.written("MUG"), nil)

		m.meddle(nil)
		m.awaitShown(stock{"MUG": 3})
		equal(t, "writes", m.written("MUG"), []int64{3})
	})
}

func TestTwoReplicasConvergeOnTheLatestFigure(t *testing.T) {
	m := newHub(t, nil).market(simulator.Shopee, "east")
	m.stockUp("MUG", 50)
	m.goLive()
	second := m.shop.hub(rig.Key)
	// The first replica's write is held up on the network until the second has taken over.
	entered, gate, landed := make(chan struct{}), make(chan struct{}), make(chan struct{})
	m.meddle(func(_ http.ResponseWriter, call string, pass func()) {
		if strings.Contains(call, `"stock":49`) {
			defer close(landed)
			close(entered)
			<-gate
		}
		pass()
	})
	m.put("MUG", -1)
	<-entered
	m.syncNode.stop()
	m.put("MUG", -9)
	m.awaitShown(stock{"MUG": 40})
	close(gate)
	<-landed
	m.awaitShown(stock{"MUG": 49})

	// Each write is read back a minute later.
	equal(t, "read-backs", openDatabase(t, m.deployment.DatabaseURL, "channel_sync").count(
		"WITH due AS (UPDATE listings SET wake_time = now() WHERE wake_time IS NOT NULL RETURNING 1) SELECT count(*) FROM due"), 1)
	m.awaitShown(stock{"MUG": 40})
	second.awaitStatus("it is in step", func(s *chn.ChannelStatus) bool { return s.GetBacklog() == 0 })
}

func TestLocationsTheCapAndTheLowStockRuleShapeTheFigures(t *testing.T) {
	h := newHub(t, stock{"MUG": 30, "MUG@west": 4})
	rule := func(c *chn.Connection) { c.LowStock = &chn.LowStockRule{Threshold: 5, ChannelId: "amazon"} }
	keeper, other := h.market(simulator.Amazon, "east"), h.market(simulator.TikTok, "east")
	other.on(&inv.Channel{Id: other.channel, WarehouseIds: []string{"east", "west"}})
	keeper.offer("MUG", parts{"MUG": 1}, 0)
	other.offer("MUG", parts{"MUG": 1}, 0)
	keeper.goLive(rule)
	other.goLive(rule, func(c *chn.Connection) {
		c.Cap, c.Locations = 10, append(c.Locations, &chn.Location{Id: "2", WarehouseIds: []string{"west"}})
	})
	shown := func() string {
		return fmt.Sprint(keeper.Shown("MUG", "1"), other.Shown("MUG", "1"), other.Shown("MUG", "2"))
	}
	becomes(t, "figures", shown, "30 10 4")
	keeper.put("MUG", -29)
	becomes(t, "figures", shown, "1 0 0")
}

func TestAFigureThatOnlyThePlatformHasMovedIsSetAgain(t *testing.T) {
	m := newHub(t, stock{"MUG": 100}).market(simulator.Shopify, "east")
	m.offer("MUG", parts{"MUG": 1}, 5)
	m.stockUp("CUP", 3)
	m.goLive(func(c *chn.Connection) { c.Cap = 5 })
	id := m.buy(lines{"MUG": 5, "CUP": 3}, isPaid)
	m.awaitShown(stock{"MUG": 5, "CUP": 0})

	m.awaitStock("CUP", "3/3/0")
	ok(t, m.count("CUP", 1))
	m.Change(id, func(o *simulator.Order) { o.Lines[0].Removed = 2 }) // which the platform puts back on sale
	m.awaitShown(stock{"CUP": 0})
	equal(t, "listings that have drifted", m.status().GetDriftedListings(), 0)
}

func TestDriftIsCorrectedAndReported(t *testing.T) {
	newHub(t, nil).onEveryMarket(func(t *testing.T, m *market) {
		m.stockUp("HIGH", 5)
		m.stockUp("LOW", 5)
		m.stockUp("SOLD", 5)
		m.goLive(func(c *chn.Connection) { c.DriftInterval = durationpb.New(time.Second) })
		m.Show("HIGH", simulator.Location, 9)
		m.Show("LOW", simulator.Location, 1)
		m.buy(lines{"SOLD": 2})
		m.awaitShown(stock{"HIGH": 5, "LOW": 5, "SOLD": 3})
		becomes(t, "drift", func() string {
			var drift []string
			for _, event := range m.syncEvents() {
				if d := event.GetDriftCorrected(); d != nil {
					drift = append(drift, fmt.Sprint(d.GetListingSku(), " ", d.GetFound(), ">", d.GetExpected()))
				}
			}
			return strings.Join(slices.Sorted(slices.Values(drift)), ", ")
		}, "HIGH 9>5, LOW 1>5")
	})
}

func TestADeadChannelHoldsUpNoOtherAndCatchesUp(t *testing.T) {
	h := newHub(t, stock{"MUG": 9})
	dead, alive := h.market(simulator.Shopify, "east"), h.market(simulator.TikTok, "east")
	for _, m := range []*market{dead, alive} {
		m.offer("MUG", parts{"MUG": 1}, 9)
		m.goLive()
	}
	dead.meddle(func(w http.ResponseWriter, _ string, _ func()) { w.WriteHeader(http.StatusBadGateway) })
	alive.Throttle(3)
	alive.put("MUG", -9)
	alive.awaitShown(stock{"MUG": 0})
	dead.awaitStatus("it says why", func(s *chn.ChannelStatus) bool {
		return s.GetBacklog() == 1 && strings.Contains(s.GetLastError(), "502 Bad Gateway")
	})
	equal(t, "backlog", metric(t, h.syncNode.metricsURL, `tallyport_channel_backlog{channel="shopify"}`), "1")
	dead.meddle(nil)
	dead.awaitShown(stock{"MUG": 0})
}

func TestAnOwnShopIsSentSignedFigures(t *testing.T) {
	h := newHub(t, stock{"MUG": 9})
	h.list("mug", parts{"MUG": 2})
	var shown sync.Map
	verifier := must(standardwebhooks.NewWebhook(webhookSecret))(t)
	h.routes.HandleFunc("POST /stock", func(w http.ResponseWriter, r *http.Request) {
		var message struct {
			Type string          `json:"type"`
			Data json.RawMessage `json:"data"`
		}
		body, _ := io.ReadAll(r.Body)
		if _, again := shown.LoadOrStore("tried", true); !again || verifier.Verify(body, r.Header) != nil || json.Unmarshal(body, &message) != nil {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		shown.Store(message.Type, string(message.Data))
	})
	must(h.syncer.SetConnection(h.ctx, &chn.SetConnectionRequest{
		Connection:  &chn.Connection{ChannelId: "shop", Platform: &chn.Connection_OwnShop{OwnShop: &chn.OwnShop{Url: h.root + "/stock"}}},
		Credentials: &chn.Credentials{Secret: webhookSecret},
	}))(t)
	h.setMode(chn.Mode_MODE_LIVE)
	last := func() string {
		data, _ := shown.Load("stock.updated")
		return fmt.Sprint(data)
	}
	becomes(t, "message", last, `{"channelId":"shop","figures":[{"listingSku":"mug","quantity":4}]}`)
	ok(t, h.adjust("MUG", 3))
	becomes(t, "message", last, `{"channelId":"shop","figures":[{"listingSku":"mug","quantity":6}]}`)
	must(h.mapping.SKUMapping.DeleteListing(h.ctx, &mapping.DeleteListingRequest{ChannelId: "shop", ListingSku: "mug"}))(t)
	becomes(t, "message", last, `{"channelId":"shop","figures":[{"listingSku":"mug","quantity":0}]}`)
}
