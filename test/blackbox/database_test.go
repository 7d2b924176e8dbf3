package blackbox

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/test/internal/rig"
)

func ownCluster(t *testing.T) *devstack.Cluster {
	cluster := devstack.NewCluster(t.TempDir())
	t.Cleanup(func() { ok(t, cluster.Kill()) })
	return cluster
}

// The services share one database here, and so the 20 servers that PgBouncer gives it.
func TestEveryServiceWorksThroughPgBouncerInSessionModeOnly(t *testing.T) {
	t.Parallel()
	cluster, direct := ownCluster(t), must(rig.NewDeployment(t.Context(), sharedStack))(t)
	pooled := func(settings ...string) rig.Deployment {
		d := direct
		d.DatabaseURL = must(cluster.PgBouncer(t.Context(), sharedStack.Postgres, settings...))(t).Through(d.DatabaseURL) + "&connect_timeout=60"
		return d
	}

	refused := tallyport(t, "serve", "sku-mapping", "--listen", "127.0.0.1:0", "--sku-mapping-database-url", pooled("pool_mode = transaction").DatabaseURL)
	refused.failed(t, "transaction or statement mode", "pool_mode = session")

	outside := newInternet(t)
	process := startProcess(t, pooled().EnvWithReporting(), "serve", "all")
	e := newEstate(t, direct, outside, client.Addresses{Default: process.Address})
	e.settle()
	e.market.buy(lines{"MUG": 2})
	e.market.awaitStock("MUG", "10/2/8")
	e.awaitReported()
	e.check()
	wantReportedStockToBeInventorys(t, e.node.Client)
	equal(t, "a call failed", strings.Contains(process.Output(), `"msg":"call failed"`), false)
}

func TestAFullDiskIsNamedAndEveryServiceIsReadyAgainByItself(t *testing.T) {
	t.Parallel()
	cluster := ownCluster(t)
	server := must(cluster.Postgres(t.Context()))(t)
	disk, err := cluster.Disk(t.Context(), server)
	if errors.Is(err, devstack.ErrNoDisk) {
		t.Skip(err)
	}
	ok(t, err)
	ok(t, server.Start(t.Context()))
	ok(t, server.Exec(t.Context(), "ALTER SYSTEM SET autovacuum = off")) // it could make a little room
	ok(t, lighten(t.Context(), server))
	ok(t, server.UseDisk(t.Context()))
	d := must(rig.NewDeployment(t.Context(), &devstack.Stack{Postgres: server, Redis: sharedStack.Redis, Temporal: sharedStack.Temporal}))(t)
	outside := newInternet(t)
	process := startProcess(t, d.Env(), "serve", "all")
	e := newEstate(t, d, outside, client.Addresses{Default: process.Address})
	must(e.CreateWarehouse(e.ctx, &inv.CreateWarehouseRequest{
		Warehouse: &inv.Warehouse{Id: "cn", Kind: inv.WarehouseKind_WAREHOUSE_KIND_CONSOLIDATION, Country: "CN"},
	}))(t)

	// Each is the first row of some table, and so needs a new page. This client does not repeat calls.
	once, shop := connect(t, process.Address), through(t, process)
	voyage := *e.voyage
	voyage.TransferServiceClient = once.Transfer
	writes := map[string]func() error{
		"skumapping.v1.SkuMappingService": func() error { return shop.setListing("pair", parts{"CUP": 2}) },
		"inventory.v1.InventoryService":   func() error { return shop.adjust("CUP", 1) },
		"transfer.v1.TransferService":     func() error { return voyage.create(lines{"CUP": 1}) },
		"dispatch.v1.DispatchService": func() error {
			return errOf(once.Dispatch.RegisterRider(e.ctx, &dis.RegisterRiderRequest{Rider: &dis.Rider{SiteId: "north", Id: "B"}}))
		},
		"reconciliation.v1.ReconciliationService": func() error {
			event := e.books.event(rec.EventType_EVENT_TYPE_ORDER_PAID, "x")
			return errOf(once.Reconciliation.IngestEvents(e.ctx, &rec.IngestEventsRequest{SourceId: "orders", Events: []*rec.OrderEvent{event}}))
		},
		"channelsync.v1.ChannelSyncService": func() error { return errOf(once.ChannelSync.SetConnection(e.ctx, e.market.setUp())) },
	}
	awaitReady := func(want string) {
		for service := range writes {
			series := fmt.Sprintf(`tallyport_ready{grpc_service="tallyport.%s"}`, service)
			becomes(t, series, func() string { return metric(t, process.MetricsURL, series) }, want)
		}
	}

	ok(t, disk.Fill())
	for service, write := range writes {
		err := write()
		wantReason(t, err, "UNAVAILABLE")
		contains(t, fmt.Sprint(service, ": ", err), "PostgreSQL is unavailable (its disk is full)")
	}
	awaitReady("0")
	equal(t, "health", health(t, process.Address), "NOT_SERVING")
	contains(t, process.Output(), `"msg":"calls are failing","server":"PostgreSQL"`, "No space left on device")

	ok(t, disk.Free())
	awaitReady("1")
	eventually(t, "health says so", func() bool { return health(t, process.Address) == "SERVING" })
	ok(t, writes["inventory.v1.InventoryService"]())
	e.wantStock("CUP", "1/0/1")
	e.wantBalanced()
}
