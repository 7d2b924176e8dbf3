package blackbox

import (
	"crypto/rand"
	"maps"
	"net"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// serviceNames has each service after those that it calls.
var (
	withDatabases = []string{"sku-mapping", "inventory", "dispatch", "transfer", "reconciliation", "channel-sync", "reporting"}
	serviceNames  = append(slices.Clone(withDatabases), "console")
)

// workload is a service as a file of the deployment describes it.
type workload struct {
	// host is the name by which others reach it.
	host string
	args []string
	env  map[string]string
}

// layout runs workloads as processes, with nothing of their settings changed but where things are.
type layout struct {
	t        *testing.T
	internet internet
	// places maps each host and port of the deployment to this machine's.
	places    map[string]string
	processes map[string]*rig.Process
}

func newLayout(t *testing.T) *layout {
	return &layout{t: t, internet: newInternet(t), places: map[string]string{}, processes: map[string]*rig.Process{}}
}

func keptAddress(t testing.TB) string {
	port := must(devstack.ReservePort(t.Context()))(t)
	t.Cleanup(port.Release)
	return port.Address()
}

func (l *layout) place(address string) string {
	place, known := l.places[address]
	if !known {
		l.t.Fatalf("nothing in the deployment listens at %q", address)
	}
	return place
}

// start gives each workload's env its local addresses, and runs it.
func (l *layout) start(workloads map[string]workload) {
	equal(l.t, "services", slices.Sorted(maps.Keys(workloads)), slices.Sorted(slices.Values(serviceNames)))
	for _, w := range workloads {
		for _, setting := range []string{"TALLYPORT_LISTEN", "TALLYPORT_METRICS_LISTEN", "TALLYPORT_CONSOLE_LISTEN", "TALLYPORT_CARRIER_WEBHOOK_LISTEN"} {
			if w.env[setting] == "" {
				continue
			}
			host, port, err := net.SplitHostPort(w.env[setting])
			ok(l.t, err)
			equal(l.t, "the host of "+setting, host, "")
			w.env[setting] = keptAddress(l.t)
			l.places[net.JoinHostPort(w.host, port)] = w.env[setting]
		}
	}
	queues := rand.Text() // Temporal is shared with other tests
	for _, name := range serviceNames {
		w := workloads[name]
		for setting, value := range w.env {
			if strings.HasSuffix(setting, "_ADDRESS") {
				w.env[setting] = l.place(value)
			}
		}
		w.env["TALLYPORT_TEMPORAL_TASK_QUEUE_PREFIX"], w.env["TALLYPORT_REDIS_PREFIX"] = queues, queues
		l.processes[name] = startProcess(l.t, w.environ(), w.args...)
	}
}

func (w workload) environ() (env []string) {
	for name, value := range w.env {
		env = append(env, name+"="+value)
	}
	return env
}

// trade has every service call each one that it depends on.
func (l *layout) trade(options ...grpc.DialOption) {
	t, at := l.t, func(name string) string { return l.processes[name].Address }
	e := newEstate(t, rig.Deployment{Name: strings.ToLower(rand.Text())}, l.internet, client.Addresses{
		SKUMapping: at("sku-mapping"), Inventory: at("inventory"), Dispatch: at("dispatch"),
		Transfer: at("transfer"), Reconciliation: at("reconciliation"), ChannelSync: at("channel-sync"), Reporting: at("reporting"),
	}, options...)
	e.settle()

	ok(t, e.market.reserve("by hand", lines{"*MUG": 1}, confirmed))
	e.depot.want(e.depot.create("parcel", "A", func(r *dis.CreateTaskRequest) {
		r.Reservation = &dis.ReservationKey{ChannelId: e.market.channel, OrderId: "by hand"}
	}), "ASSIGNED A v1")
	e.depot.want(e.depot.pickUp("parcel", "A", 1), "PICKED_UP A v1")
	ok(t, e.voyage.clear())
	ok(t, e.voyage.orderTruck())
	e.market.buy(lines{"MUG": 2}, isPaid)
	e.market.awaitStock("MUG", "9/2/7")
	e.awaitReported()
	e.check()
	wantReportedStockToBeInventorys(t, e.node.Client)
}

// look finds every panel of the console's pages whole, which takes every service.
func (l *layout) look(user staff) {
	contains(l.t, user.get("/").body, "Channel lag")
	contains(l.t, user.get("/stock/sku?sku=MUG").body, "Port arrived")
	contains(l.t, user.get("/dispatch").body, "Picked up")
}

// estate is a seller who uses every service.
type estate struct {
	*shop
	market *market
	voyage *voyage
	depot  *depot
	books  *books
}

// newEstate's calls are repeated while a service is unavailable.
func newEstate(t *testing.T, d rig.Deployment, outside internet, at client.Addresses, options ...grpc.DialOption) *estate {
	c := must(client.NewSplit(at, append(options, client.WithRetries(patience))...))(t)
	t.Cleanup(func() { _ = c.Close() })
	n := &node{Client: c}
	s := &shop{InventoryServiceClient: c.Inventory, t: t, ctx: t.Context(), deployment: d, node: n, mapping: n, channel: "shop"}
	s.open(nil)
	m := (&hub{shop: s, syncer: c.ChannelSync, internet: outside}).market(simulator.Shopify, "east")
	return &estate{
		shop: s, market: m, books: &books{ReconciliationServiceClient: c.Reconciliation, shop: s},
		voyage: (&voyage{TransferServiceClient: c.Transfer, shop: s, t: t, ctx: s.ctx}).named("t"),
		depot:  (&depot{DispatchServiceClient: c.Dispatch, shop: s, t: t, ctx: s.ctx}).at("north"),
	}
}

// settle has ten mugs on sale on a live channel, five at sea, and a rider.
func (e *estate) settle() {
	must(e.CreateWarehouse(e.ctx, &inv.CreateWarehouseRequest{
		Warehouse: &inv.Warehouse{Id: "cn", Kind: inv.WarehouseKind_WAREHOUSE_KIND_CONSOLIDATION, Country: "CN"},
	}))(e.t)
	ok(e.t, e.adjust("MUG@cn", 5))
	e.depot.register(&dis.Rider{Id: "A"})
	e.market.stockUp("MUG", 10)
	e.market.goLive()
	e.voyage.sail(lines{"MUG": 5})
}

// awaitReported returns once channel sync has reached reconciliation.
func (e *estate) awaitReported() {
	eventually(e.t, "orders are reported", func() bool {
		return len(must(e.books.ListSources(e.ctx, &rec.ListSourcesRequest{}))(e.t).GetSources()) > 0
	})
}

// check has reconciliation compare the services' books.
func (e *estate) check() {
	e.t.Helper()
	e.wantBalanced()
	must(e.books.RunChecks(e.ctx, &rec.RunChecksRequest{}))(e.t)
	for _, kind := range []rec.FindingKind{rec.FindingKind_FINDING_KIND_LEDGER_MISMATCH, rec.FindingKind_FINDING_KIND_TRANSIT_MISMATCH} {
		equal(e.t, kind.String(), must(e.books.ListFindings(e.ctx, &rec.ListFindingsRequest{Kind: kind, State: rec.FindingState_FINDING_STATE_OPEN}))(e.t).GetFindings(), nil)
	}
}
