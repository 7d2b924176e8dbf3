package blackbox

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	chn "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/channelsync"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// hub is a shop with channel sync.
type hub struct {
	*shop
	syncNode *node
	syncer   chn.ChannelSyncServiceClient
	internet
}

// internet serves the platforms. It outlasts the service, whose calls would otherwise reach
// whichever test gets the port next.
type internet struct {
	routes *http.ServeMux
	root   string
}

func newInternet(t testing.TB) internet {
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return internet{routes, server.URL}
}

func newHub(t *testing.T, initial stock) *hub { return newShop(t, initial).hub(rig.Key) }

// hub starts a replica, with nothing to take its reports unless reconciliation is started too.
func (s *shop) hub(keys ...string) *hub { return s.hubWith(s.node.address, keys...) }

func (s *shop) hubWith(reconciliation string, keys ...string) *hub {
	outside := newInternet(s.t)
	n := startNode(s.t, anyPort, client.Addresses{SKUMapping: s.mapping.address, Inventory: s.node.address, Reconciliation: reconciliation},
		opener(channelsync.Open, channelsync.Config{DatabaseURL: s.deployment.DatabaseURL, Keys: keys}))
	return &hub{shop: s, syncNode: n, syncer: n.ChannelSync, internet: outside}
}

// hubProcess is a hub whose log can be read, and which takes webhooks at the URL returned.
func (s *shop) hubProcess() (*hub, *rig.Process, string) {
	outside := newInternet(s.t)
	process := startProcess(s.t, s.deployment.Env(), "serve", "channel-sync", "--channel-webhook-listen", anyPort, "--log-level", "debug",
		"--inventory-address", s.node.address, "--sku-mapping-address", s.mapping.address, "--reconciliation-address", s.node.address)
	var address string
	eventually(s.t, "it takes webhooks", func() (found bool) {
		_, address, found = strings.Cut(process.Output(), `channel webhooks","address":"`)
		return found
	})
	address, _, _ = strings.Cut(address, `"`)
	return &hub{shop: s, syncer: connect(s.t, process.Address).ChannelSync, internet: outside}, process, "http://" + address + "/channels/"
}

// market is a channel of a hub, and its simulated platform.
type market struct {
	*hub
	*simulator.Market
	warehouse string
	// meddler plays the network. It gets each call, with its body, and a function that passes it on.
	meddler *atomic.Pointer[meddler]
}

type meddler func(w http.ResponseWriter, call string, pass func())

// market is not connected yet. The test fails if a call breaks the platform's contract.
func (h *hub) market(kind simulator.Kind, warehouse string, wrap ...func(http.Handler) http.Handler) *market {
	other := *h
	other.shop = h.on(&inv.Channel{Id: string(kind), WarehouseIds: []string{warehouse}})
	m := &market{hub: &other, Market: simulator.New(kind), warehouse: warehouse, meddler: new(atomic.Pointer[meddler])}
	m.meddle(nil)
	handler := http.Handler(m.Market)
	for _, around := range wrap {
		handler = around(handler)
	}
	h.routes.Handle("/"+m.channel+"/", http.StripPrefix("/"+m.channel, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); err == nil {
			(*m.meddler.Load())(w, r.Method+" "+r.URL.Path+" "+string(body), func() { handler.ServeHTTP(w, r) })
		}
	})))
	h.t.Cleanup(func() { equal(h.t, "breaches of the contract", m.Breaches(), nil) })
	return m
}

func (m *market) meddle(with meddler) {
	if with == nil {
		with = func(_ http.ResponseWriter, _ string, pass func()) { pass() }
	}
	m.meddler.Store(&with)
}

// onEveryMarket runs a case for the four at once, each with its own warehouse.
func (h *hub) onEveryMarket(run func(*testing.T, *market)) {
	var cases sync.WaitGroup
	defer cases.Wait()
	for _, kind := range simulator.Kinds {
		cases.Go(func() {
			h.t.(*testing.T).Run(string(kind), func(t *testing.T) {
				must(h.CreateWarehouse(h.ctx, &inv.CreateWarehouseRequest{
					Warehouse: &inv.Warehouse{Id: string(kind), Kind: inv.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "US"},
				}))(t)
				own := *h
				own.shop = h.in(t)
				run(t, own.market(kind, string(kind)))
			})
		})
	}
}

// offer lists something on both sides. The platform shows the figure given.
func (m *market) offer(listing string, p parts, shown int64, options ...func(*mapping.Listing)) {
	m.t.Helper()
	ids := m.List(listing, shown)
	m.list(listing, p, append(options, func(l *mapping.Listing) { l.PlatformIds = ids })...)
}

// stockUp offers a SKU under its own name, with the same figure on both sides.
func (m *market) stockUp(sku string, units int64) {
	m.put(sku, units)
	m.offer(sku, parts{sku: 1}, units)
}

func (m *market) put(sku string, delta int64) {
	m.t.Helper()
	ok(m.t, m.adjust(sku+"@"+m.warehouse, delta))
}

func (m *market) setUp(options ...func(*chn.Connection)) *chn.SetConnectionRequest {
	request := m.Connection(m.channel, m.root+"/"+m.channel, m.warehouse)
	request.Connection.PollInterval = durationpb.New(time.Second)
	with(request.GetConnection(), options)
	return request
}

func cutOver(ago time.Duration) func(*chn.Connection) {
	return func(c *chn.Connection) { c.CutOverTime = timestamppb.New(time.Now().Add(-ago)) }
}

func (m *market) dryRun(options ...func(*chn.Connection)) {
	m.t.Helper()
	must(m.syncer.SetConnection(m.ctx, m.setUp(options...)))(m.t)
}

func (h *hub) setMode(mode chn.Mode) {
	h.t.Helper()
	must(h.syncer.SetConnection(h.ctx, &chn.SetConnectionRequest{
		Connection: &chn.Connection{ChannelId: h.channel, Mode: mode}, UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"mode"}},
	}))(h.t)
}

// goLive returns once the channel has nothing left to send.
func (m *market) goLive(options ...func(*chn.Connection)) {
	m.t.Helper()
	m.dryRun(options...)
	m.setMode(chn.Mode_MODE_LIVE)
	m.awaitStatus("it is in step", func(s *chn.ChannelStatus) bool {
		fetched := s.GetListingsFetchTime() != nil || s.GetListingsFetchError() != ""
		return fetched && s.GetOrderLag() != nil && s.GetListings() > 0 && s.GetBacklog() == 0
	})
}

func (h *hub) status() *chn.ChannelStatus {
	return must(h.syncer.GetChannelStatus(h.ctx, &chn.GetChannelStatusRequest{ChannelId: h.channel}))(h.t).GetStatus()
}

func (h *hub) awaitStatus(what string, holds func(*chn.ChannelStatus) bool) {
	h.t.Helper()
	becomes(h.t, "status", func() string {
		if status := h.status(); !holds(status) {
			return status.String()
		}
		return what
	}, what)
}

// awaitOrders returns once everything that the platform has sold so far is in.
func (h *hub) awaitOrders() {
	h.t.Helper()
	start := time.Now()
	h.awaitStatus("orders are in", func(s *chn.ChannelStatus) bool {
		return s.GetOrderLag() != nil && s.GetOrderLag().AsDuration() < time.Since(start)-time.Second/10
	})
}

// plans has "listing shown>wanted" for each figure, and any error.
func (h *hub) plans(request *chn.ListFiguresRequest) string {
	var all []string
	request.ChannelId = h.channel
	for _, l := range must(h.syncer.ListFigures(h.ctx, request))(h.t).GetListings() {
		for _, f := range l.GetFigures() {
			all = append(all, strings.TrimSpace(fmt.Sprintf("%s %d>%d %s", l.GetListingSku(), f.GetShown(), f.GetWanted(), l.GetError())))
		}
	}
	return strings.Join(all, ", ")
}

func (m *market) awaitShown(want stock) {
	m.t.Helper()
	becomes(m.t, "figures on "+m.channel, func() string {
		shown := stock{}
		for listing := range want {
			shown[listing] = m.Shown(listing, simulator.Location)
		}
		return fmt.Sprint(shown)
	}, fmt.Sprint(want))
}

// written lists the quantities that a listing has been set to.
func (m *market) written(listing string) (quantities []int64) {
	for _, w := range m.Writes() {
		if w.SKU == listing {
			quantities = append(quantities, w.Quantity)
		}
	}
	return quantities
}

func isPaid(o *simulator.Order)      { o.Paid = true }
func isCancelled(o *simulator.Order) { o.Cancelled = true }

// buy has a buyer order on the platform.
func (m *market) buy(l lines, options ...func(*simulator.Order)) string {
	m.t.Helper()
	var o simulator.Order
	for _, listing := range l.sorted() {
		o.Lines = append(o.Lines, simulator.Line{SKU: listing, Quantity: l[listing]})
	}
	id := m.Sell(*with(&o, options))
	if id == "" {
		m.t.Fatalf("%s shows too few for %v", m.channel, l)
	}
	return id
}

func (m *market) awaitStock(sku, want string) {
	m.t.Helper()
	becomes(m.t, "stock of "+sku, func() string { return figures(m.stock(sku + "@" + m.warehouse)) }, want)
}

func (h *hub) syncEvents() (events []*chn.Event) {
	ctx, cancel := context.WithCancel(h.t.Context())
	defer cancel() // a test that polls would use up the server's streams
	stream := must(h.syncer.WatchEvents(ctx, &chn.WatchEventsRequest{}))(h.t)
	for {
		event := must(stream.Recv())(h.t).GetEvent()
		if event == nil {
			return events
		} else if event.GetChannelId() == h.channel {
			events = append(events, event)
		}
	}
}
