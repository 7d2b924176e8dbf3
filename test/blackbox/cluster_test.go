package blackbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/services/inventory"
)

func newCluster(t *testing.T) *devstack.Cluster {
	cluster := devstack.NewCluster(t.TempDir())
	t.Cleanup(func() { ok(t, cluster.Kill()) })
	return cluster
}

// gatedBy is the same shop through an instance of inventory whose gate is on a Redis Cluster.
func (s *shop) gatedBy(nodes devstack.RedisCluster) *shop {
	other := *s
	other.node = startNode(s.t, anyPort, client.Addresses{SKUMapping: s.mapping.address}, opener(inventory.Open, inventory.Config{
		DatabaseURL: s.deployment.DatabaseURL, RedisURL: nodes.URL(), RedisCluster: true, RedisPrefix: s.deployment.Name,
	}))
	other.InventoryServiceClient = other.node.Inventory
	return &other
}

func TestTheGateWorksOnARedisClusterAndLosingANodeChangesNoDecision(t *testing.T) {
	const units, buyers = 10, 80
	s := newShop(t, nil)
	nodes := must(newCluster(t).Redis(t.Context(), 3))(t)
	warehouses := []string{"west", "south", "east"} // their keys are on the first, second and third node
	must(s.CreateWarehouse(s.ctx, &inv.CreateWarehouseRequest{Warehouse: &inv.Warehouse{Id: "south", Kind: inv.WarehouseKind_WAREHOUSE_KIND_DOMESTIC, Country: "US"}}))(t)
	s = s.on(&inv.Channel{Id: "everywhere", WarehouseIds: warehouses})
	replicas := []*shop{s.gatedBy(nodes), s.gatedBy(nodes)}
	s = replicas[0]

	sellOut := func(sku string, early func() error) {
		for _, warehouse := range warehouses {
			ok(t, s.adjust(sku+"@"+warehouse, units))
		}
		var sent atomic.Int64
		got := atOnce(buyers, func(i int) error {
			if sent.Add(1) == units {
				if err := early(); err != nil {
					return err
				}
			}
			return replicas[i%2].reserve(fmt.Sprint(sku, i), lines{sku: 1})
		})
		equal(t, "orders for "+sku, got, map[string]int{"OK": 3 * units, "INSUFFICIENT_STOCK": buyers - 3*units})
	}
	wantGateInUse := func(sku string) {
		for i, node := range nodes {
			c := redis.NewClient(must(redis.ParseURL(node.URL()))(t))
			defer c.Close()
			eventually(t, "the node has its warehouse's figures", func() bool {
				return s.offered(sku, false) == 0 && c.HGet(s.ctx, s.deployment.Name+":{"+warehouses[i]+"}:"+sku, "reserved").Val() == fmt.Sprint(units)
			})
		}
		// Only an order that the gate turns away is answered without the rows' locks.
		defer s.database().hold("SELECT FROM stock FOR UPDATE")()
		eventually(t, "the gate turns an order away", func() bool {
			s.offered(sku, false)
			ctx, cancel := context.WithTimeout(s.ctx, 2*time.Second)
			defer cancel()
			return reasonOf(errOf(s.Reserve(ctx, s.request(rand.Text(), lines{sku: 1})))) == "INSUFFICIENT_STOCK"
		})
	}

	sellOut("MUG", func() error { return nil })
	wantGateInUse("MUG")

	sellOut("CUP", nodes[1].Kill)
	ok(t, nodes[1].Start(t.Context()))
	wantGateInUse("CUP")
}

func TestACommitThatNoStandbyHasIsNeitherReplayedNorShown(t *testing.T) {
	t.Parallel()
	cluster := newCluster(t)
	primary, standby := must(cluster.Postgres(t.Context()))(t), must(cluster.Postgres(t.Context()))(t)
	ok(t, primary.Start(t.Context()))
	s := newShopOn(t, &devstack.Stack{Postgres: primary, Redis: sharedStack.Redis, Temporal: sharedStack.Temporal}, stock{"MUG": 1})
	ok(t, primary.RequireStandby(t.Context()))
	ok(t, standby.Follow(t.Context(), primary, primary.Address()))
	head, db := s.head(), s.database()
	db.exec("BEGIN; SELECT FROM stock FOR UPDATE")
	first := later(func() error { return s.reserve("x", lines{"MUG": 1}) })
	db.awaitBlocked(1)

	ok(t, standby.Kill())
	db.exec("ROLLBACK")
	eventually(t, "the order is visible", func() bool {
		db.exec("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
		return db.count("SELECT count(*) FROM reservations") == 1
	})
	wantReason(t, first(), "UNAVAILABLE")
	// A slow machine can only make these pass.
	for name, call := range map[string]func(*shop) error{
		"repeat": func(s *shop) error { return s.reserve("x", lines{"MUG": 1}) },
		"reservation": func(s *shop) error {
			return errOf(s.GetReservation(s.ctx, &inv.GetReservationRequest{ChannelId: s.channel, OrderId: "x"}))
		},
		"stock": func(s *shop) error {
			return errOf(s.GetStock(s.ctx, &inv.GetStockRequest{WarehouseId: "east", Sku: "MUG"}))
		},
		"feed": func(s *shop) error { return errOf(s.events(head)) },
	} {
		hasty := *s
		var cancel context.CancelFunc
		hasty.ctx, cancel = context.WithTimeout(s.ctx, 300*time.Millisecond)
		if err := call(&hasty); !client.Undecided(err) {
			t.Errorf("%s: got %v, want no answer", name, err)
		}
		cancel()
	}

	ok(t, standby.Start(t.Context()))
	eventually(t, "the repeat is answered", func() bool { return s.reserve("x", lines{"MUG": 1}) == nil })
	equal(t, "history", s.history("x"), "RESERVED")
}

func TestEditsThatQueueLeaveRoomForOrdersListings(t *testing.T) {
	const edits = 20
	s := newShop(t, nil)
	s.list("KIT", parts{"MUG": 1})
	db := s.database()
	letGo := db.hold("SELECT pg_advisory_xact_lock(hashtext('tallyport sku mapping'))")
	var editing []func() error
	for i := range edits {
		editing = append(editing, later(func() error { return s.setListing(fmt.Sprint(i), parts{"MUG": 1}) }))
	}
	db.awaitBlocked(2)

	for range edits {
		must(s.mapping.SKUMapping.Resolve(s.ctx, &mapping.ResolveRequest{ChannelId: s.channel, Lines: []*mapping.ResolveRequest_Line{{ListingSku: "KIT", Quantity: 1}}}))(t)
	}
	db.awaitBlocked(2)

	letGo()
	for _, edit := range editing {
		ok(t, edit())
	}
}
