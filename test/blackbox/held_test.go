package blackbox

import (
	"fmt"
	"testing"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/inventory"
)

// byDefault is the same shop through an instance of inventory that is as impatient with locks as users have it.
func (s *shop) byDefault() *shop {
	other := *s
	other.node = startNode(s.t, anyPort, client.Addresses{SKUMapping: s.mapping.address},
		opener(inventory.Open, inventory.Config{DatabaseURL: s.deployment.DatabaseURL, RedisURL: s.deployment.RedisURL, RedisPrefix: s.deployment.Name}))
	other.InventoryServiceClient = other.node.Inventory
	return &other
}

func newDefaultShop(t *testing.T, initial stock) *shop {
	patient := newShop(t, initial)
	patient.node.stop()
	return patient.byDefault()
}

func (s *shop) awaitQueued(stage string, calls int) {
	s.t.Helper()
	eventually(s.t, fmt.Sprint(calls, " calls wait for the ", stage), func() bool {
		return metric(s.t, s.node.metricsURL, `tallyport_inventory_queued_calls{stage="`+stage+`"}`) == fmt.Sprint(calls)
	})
}

func TestAHeldRowHoldsUpOnlyTheCallsThatNeedIt(t *testing.T) {
	s := newDefaultShop(t, stock{"MUG": 9, "CUP": 9})
	ok(t, s.reserve("mug", lines{"MUG": 1}))
	db := s.database()
	pid := fmt.Sprint(db.count("SELECT pg_backend_pid()"))
	release := db.hold("SET application_name = psql; SELECT FROM stock WHERE sku = 'MUG' FOR UPDATE")
	s.database().exec("UPDATE reservations SET expire_time = now()")

	var batch []string
	order := later(func() error { return s.reserve("x", lines{"MUG": 1, "CUP": 1}) })
	batched := later(func() error {
		batch = s.batch(s.request("a", lines{"CUP": 1}), s.request("b", lines{"MUG": 1}), s.request("c", lines{"CUP": 1}))
		return nil
	})
	s.awaitQueued("lock", 2)

	ok(t, s.reserve("cup", lines{"CUP": 1}))
	s.expired("behind the hold that cannot expire", lines{"CUP": 1})
	equal(t, "health", health(t, s.node.address), "SERVING")
	refusal := order()
	wantReason(t, refusal, "LOCKED")
	equal(t, "cause", client.Metadata(refusal), map[string]string{"kind": "stock row", "id": "east/MUG", "pid": pid})
	contains(t, refusal.Error(), "session "+pid+" (psql)")
	ok(t, batched())
	equal(t, "batch", batch, []string{"OK", "LOCKED", "OK"})
	s.wantStock("CUP", "9/3/6")

	release()
	s.awaitState("mug", "EXPIRED")
	ok(t, s.reserve("x", lines{"MUG": 1, "CUP": 1}))
}

func TestAHeldRowThatIsFreedLetsItsBatchGoOnInOrder(t *testing.T) {
	s := newDefaultShop(t, stock{"MUG": 1, "CUP": 1})
	release := s.database().hold("SELECT FROM stock WHERE sku = 'MUG' FOR UPDATE")
	var batch []string
	batched := later(func() error {
		batch = s.batch(s.request("first", lines{"MUG": 1, "CUP": 1}), s.request("second", lines{"CUP": 1}))
		return nil
	})
	s.awaitQueued("lock", 1)

	release()

	ok(t, batched())
	equal(t, "batch", batch, []string{"OK", "INSUFFICIENT_STOCK"})
}

func TestAHeldRowDelaysNoOtherOrderOfAJoinedBatch(t *testing.T) {
	s := newDefaultShop(t, stock{"MUG": 1, "CUP": 1})
	defer s.database().hold("SELECT FROM stock WHERE sku = 'MUG' FOR UPDATE")()

	results := must(s.BatchReserve(s.ctx, &inv.BatchReserveRequest{
		Joined: true, Requests: []*inv.ReserveRequest{s.request("mug", lines{"MUG": 1}), s.request("cup", lines{"CUP": 1})},
	}))(t).GetResults()

	equal(t, "sent alone", results[0].GetSendAlone(), true)
	equal(t, "order", results[1].GetResponse().GetReservation().GetOrderId(), "cup")
}

func TestAHeldRecordOfAnyKindIsRefusedAlone(t *testing.T) {
	s := newDefaultShop(t, stock{"MUG": 99})
	for _, order := range []string{"key", "edited"} {
		ok(t, s.reserve(order, lines{"MUG": 1}))
	}
	release := s.database().hold(`
		SELECT FROM order_keys WHERE order_id = 'key' FOR UPDATE;
		UPDATE reservations SET source_version = source_version WHERE order_id = 'edited';
		INSERT INTO stock (warehouse_id, sku) VALUES ('east', 'NEW')`)
	calls := map[string]func() error{
		"shop/key":    later(func() error { return s.confirm("key") }),
		"shop/edited": later(func() error { return s.confirm("edited") }),
		"":            later(func() error { return s.adjust("NEW", 1) }), // a row that is not yet visible has no name
	}
	s.awaitQueued("lock", 2)

	equal(t, "other orders", atOnce(20, func(i int) error { return s.reserve(fmt.Sprint(i), lines{"MUG": 1}) }), map[string]int{"OK": 20})
	for id, call := range calls {
		refusal := call()
		wantReason(t, refusal, "LOCKED")
		equal(t, "id", client.Metadata(refusal)["id"], id)
	}
	release()
	s.wantState("edited", "HELD")
}

func TestAHeldHotRowIsNoTroubleBetweenTwoReplicas(t *testing.T) {
	s := newDefaultShop(t, stock{"MUG": 300})
	replicas := []*shop{s, s.byDefault()}
	release := s.database().hold("SELECT FROM stock FOR UPDATE")
	var got map[string]int
	sale := later(func() error {
		got = atOnce(400, func(i int) error {
			err := replicas[i%2].reserve(fmt.Sprint(i), lines{"MUG": 1})
			for deadline := time.Now().Add(patience); reasonOf(err) == "LOCKED" && time.Now().Before(deadline); { // on a very slow machine
				err = replicas[i%2].reserve(fmt.Sprint(i), lines{"MUG": 1})
			}
			return err
		})
		return nil
	})
	for _, replica := range replicas {
		eventually(t, "orders wait", func() bool {
			return metric(t, replica.node.metricsURL, `tallyport_inventory_queued_calls{stage="lock"}`) != "0"
		})
	}

	release()

	ok(t, sale())
	equal(t, "outcomes", got, map[string]int{"OK": 300, "INSUFFICIENT_STOCK": 100})
}

func TestAShortRequestAboutALongOrderDelaysNoSmallOne(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	ok(t, s.reserve("long", manyLines(2100), acceptShortfall))
	db := s.database()
	release := db.hold("SELECT FROM order_keys FOR UPDATE")
	released := later(func() error { return s.release("long", nil) })
	db.awaitBlocked(1)

	ok(t, s.reserve("small", lines{"MUG": 1}))

	db.awaitBlocked(1)
	release()
	ok(t, released())
}
