package blackbox

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"google.golang.org/protobuf/types/known/durationpb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/channelsync"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/services/console"
	"github.com/tallyport/tallyport/services/reconciliation"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// oddID is a Chinese id with all that means something in a URL, a header, a query or a Redis key.
func oddID(name string) string { return name + ` /'"%E6{?#&+\}🚢` }

func TestOneJourneyWithChineseIDsGoesThroughEveryService(t *testing.T) {
	var (
		origin, destination = oddID("深圳仓"), oddID("汉堡仓")
		master, listing     = oddID("茶杯"), oddID("青花茶杯")
		rider, staffName    = oddID("张三"), oddID("仓库系统")
	)
	b := newShop(t, nil).books()
	for id, country := range map[string]string{origin: "CN", destination: "DE"} {
		must(b.CreateWarehouse(b.ctx, &inv.CreateWarehouseRequest{
			Warehouse: &inv.Warehouse{Id: id, Kind: inv.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: country},
		}))(t)
	}
	// The longest that a connection takes, and with an order too long for a workflow's id once escaped.
	channel := oddID("旗舰店") + b.deployment.Name
	channel += strings.Repeat("店", (100-len(channel))/3)
	b.shop = b.on(&inv.Channel{Id: channel, WarehouseIds: []string{destination}})
	payments := keptAddress(t)
	b = b.withTransfers().start(reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress, WebhookListen: payments, WebhookSecret: webhookSecret})
	ok(t, b.adjust(master+"@"+origin, 10))

	// A container goes from shelf to shelf, in the name of a caller that inventory hears of too.
	v := b.voyage.named(oddID("海运"))
	named := must(client.New(v.address, client.WithCaller(staffName)))(t)
	defer named.Close()
	v.TransferServiceClient = named.Transfer
	ok(t, v.as(oddID("创建")).create(nil, func(r *tr.CreateTransferRequest) {
		r.OriginWarehouseId, r.DestinationWarehouseId = origin, destination
		r.Lines = []*tr.Line{{CartonId: oddID("箱"), Sku: master, Quantity: 10}}
	}))
	ok(t, v.as(oddID("装箱")).load())
	ok(t, v.depart())
	ok(t, v.clear())
	ok(t, v.orderTruck())
	must(v.RecordScans(v.ctx, &tr.RecordScansRequest{
		RequestId: oddID("扫描"), TransferId: v.id, Scans: []*tr.Scan{{CartonId: oddID("箱"), Sku: master, Quantity: 10}},
	}))(t)
	ok(t, v.tally())
	ok(t, v.putAway(nil))
	v.wantAt("AVAILABLE")
	contains(t, v.lastMoves(1)[0], staffName)

	// A marketplace is shown the goods, and tells of a sale by webhook.
	webhooks, outside := keptAddress(t), newInternet(t)
	syncNode := startNode(t, anyPort, client.Addresses{SKUMapping: b.mapping.address, Inventory: b.node.address, Reconciliation: b.address},
		opener(channelsync.Open, channelsync.Config{DatabaseURL: b.deployment.DatabaseURL, Keys: []string{rig.Key}, Webhooks: channelsync.Webhooks{Listen: webhooks}}))
	m := &market{hub: &hub{shop: b.shop, syncer: syncNode.ChannelSync}, Market: simulator.New(simulator.Shopify), warehouse: destination}
	outside.routes.Handle("/", m.Market)
	m.offer(listing, parts{master: 1}, 0)
	connection := m.Connection(channel, outside.root, destination)
	connection.Connection.PollInterval = durationpb.New(time.Second)
	must(m.syncer.SetConnection(m.ctx, connection))(t)
	m.setMode(chn.Mode_MODE_LIVE)
	m.awaitShown(stock{listing: 10})
	sale := m.buy(lines{listing: 1}, isPaid)
	equal(t, "webhook", deliverWebhook(t, "http://"+webhooks+"/channels/"+url.PathEscape(channel), m.Webhook(sale)), http.StatusOK)
	m.awaitStock(master, "10/1/9")
	b.wantOffered(master, 9)
	contains(t, must(fetch(t, syncNode.metricsURL))(t), `channel="旗舰店`)

	// A rider delivers it, from the site that the truck went to.
	d := &depot{DispatchServiceClient: v.dispatch.Dispatch, shop: b.shop, t: t, ctx: b.ctx, site: destination}
	equal(t, "the truck's order", d.task("transfer/"+v.id).GetOrderId(), v.id)
	d.register(&dis.Rider{Id: rider})
	task := oddID("任务")
	d.as(oddID("派单")).create(task, rider, func(r *dis.CreateTaskRequest) {
		r.Reservation = &dis.ReservationKey{ChannelId: channel, OrderId: sale}
	})
	d.as(oddID("取件")).pickUp(task, rider, 1)
	d.deliver(task, rider, 1)
	equal(t, "task", d.task(task).GetState(), dis.TaskState_TASK_STATE_DELIVERED)
	m.awaitStock(master, "9/0/9")

	// Another order is paid by webhook, finds the shelf empty, and is compensated.
	order := oddID(strings.Repeat("订单", 18))
	b.policy(b.promptly())
	b.ingest(b.event(created, order, func(e *rec.OrderEvent) { e.Item = &rec.OrderEvent_Sku{Sku: master} }))
	source := oddID("支付宝")
	b.defaults(source)
	postPayment(t, "http://"+payments+"/payments/"+url.PathEscape(source), order)
	ok(t, b.reserve(order, lines{master: 1}, confirmed))
	ok(t, b.count(master+"@"+destination, 0))
	b.awaitActions(order, compensated)

	// The console's links lead to them all.
	var address string
	startNode(t, anyPort, client.Addresses{
		SKUMapping: b.mapping.address, Inventory: b.node.address, Dispatch: v.dispatch.address, Transfer: v.address, Reconciliation: b.address, ChannelSync: syncNode.address,
	}, opener(console.Open, console.Config{Listen: anyPort, TemporalUI: "http://127.0.0.1/ui", Listening: func(url string) { address = url }}))
	user := newStaff(t, address, new(http.Transport))
	transferPage := user.get(user.get("/transfers?state=all").link(t, "/transfers/transfer?"))
	contains(t, html.UnescapeString(user.get(transferPage.link(t, "/dispatch/task?")).body), "transfer/"+v.id, container)
	contains(t, html.UnescapeString(user.get(transferPage.link(t, "/stock/sku?")).body), origin, destination)
	ticketPage := user.get(user.get("/tickets").link(t, "/tickets/ticket?"))
	contains(t, html.UnescapeString(user.get(ticketPage.link(t, "/orders/order?")).body), order, master)
	_, workflow, _ := strings.Cut(transferPage.link(t, "http://127.0.0.1/ui/"), "/workflows/")
	contains(t, v.temporal("workflow", "describe", "--workflow-id", must(url.PathUnescape(workflow))(t)), "深圳仓")
}

// link is the address of the page's first link that starts with prefix.
func (r reply) link(t *testing.T, prefix string) string {
	t.Helper()
	found := regexp.MustCompile(`href="(` + regexp.QuoteMeta(prefix) + `[^"]*)"`).FindStringSubmatch(r.body)
	if found == nil {
		t.Fatalf("no link to %s in:\n%s", prefix, r.body)
	}
	return html.UnescapeString(found[1])
}

func postPayment(t *testing.T, to, order string) {
	body, now := []byte(jsonEvent("ORDER_PAID", order, price)), time.Now()
	signature := must(must(standardwebhooks.NewWebhook(webhookSecret))(t).Sign("1", now, body))(t)
	header := http.Header{"Webhook-Id": {"1"}, "Webhook-Timestamp": {fmt.Sprint(now.Unix())}, "Webhook-Signature": {signature}}
	equal(t, "payment", deliverWebhook(t, to, simulator.Webhook{Header: header, Body: body}), http.StatusOK)
}

func TestATransferWhoseIDLooksEscapedHasItsOwnWorkflow(t *testing.T) {
	v := newVoyage(t, stock{"MUG": 10})
	longest := strings.Repeat("ö", (99-len(v.shop.deployment.Name))/2)
	for _, name := range []string{"海", "%E6%B5%B7", "~E6~B5~B7", longest} {
		own := v.named(name)
		ok(t, own.create(lines{"MUG": 1}))
		own.wantAt("DRAFT, 1 MUG RESERVED@cn")
	}
	eventually(t, "an ASCII id is the workflow's", func() bool { return v.named("%E6%B5%B7").runs("TransferState = 'DRAFT'") == "1" })
}
