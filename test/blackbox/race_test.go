package blackbox

import (
	"context"
	"fmt"
	"syscall"
	"testing"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// overlap makes two calls' transactions overlap: the first has done everything but commit when
// the second starts.
func (s *shop) overlap(first, second func() error) (firstErr, secondErr error) {
	s.t.Helper()
	db := s.database()
	release := db.hold("SELECT FROM feed FOR UPDATE")
	a := later(first)
	db.awaitBlocked(1)
	b := later(second)
	db.awaitBlocked(2)
	release()
	return a(), b()
}

func TestTwoReplicasRaceForTheLastUnits(t *testing.T) {
	s := newShop(t, stock{"CABLE": 100, "PLUG": 50})
	s.list("KIT", parts{"CABLE": 2, "PLUG": 1})
	replicas := []*shop{s, s.replica()}

	got := atOnce(400, func(i int) error { return replicas[i%2].reserve(fmt.Sprint(i), lines{"*KIT": 1}) })

	equal(t, "outcomes", got, map[string]int{"OK": 50, "INSUFFICIENT_STOCK": 350})
	s.wantStock("CABLE", "100/100/0")
	s.wantStock("PLUG", "50/50/0")
}

func TestANewOrderKeyIsClaimedByOneReplica(t *testing.T) {
	s := newShop(t, stock{"A": 1, "B": 1})
	other := s.replica()

	// The orders share no stock row, so only the key can bring them together.
	first, second := s.overlap(func() error { return s.reserve("x", lines{"A": 1}) }, func() error { return other.reserve("x", lines{"B": 1}) })

	ok(t, first)
	wantReason(t, second, "ORDER_CONFLICT")
	s.wantStock("B", "1/0/1")
}

func TestANewStockRowAndRequestIDAreClaimedByOneReplica(t *testing.T) {
	s := newShop(t, nil)
	other := s.replica()
	for sku, c := range map[string]struct{ secondID, want string }{"TWICE": {"2", "10/0/10"}, "ONCE": {"1", "5/0/5"}} {
		first, second := s.overlap(func() error { return errOf(s.adjustOnce("1", sku, 5)) }, func() error { return errOf(other.adjustOnce(c.secondID, sku, 5)) })

		ok(t, first)
		ok(t, second)
		s.wantStock(sku, c.want)
	}
}

func TestVoidWaitsForARequestInFlight(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	other := s.replica()
	ok(t, s.reserve("x", lines{"MUG": 1}, confirmed))

	var applied bool
	shipped, _ := s.overlap(func() error { return errOf(s.shipOnce("r", "x", nil)) }, func() error { applied = other.void("r", "x"); return nil })

	ok(t, shipped)
	equal(t, "applied", applied, true)
}

func TestARefusedClaimDoesNotOutliveItsTransaction(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})

	got := s.batch(s.request("refused", lines{"NEVER-STOCKED": 1}), s.request("accepted", lines{"MUG": 1}))

	equal(t, "results", got, []string{"INSUFFICIENT_STOCK", "OK"})
	equal(t, "order keys", s.database().count("SELECT count(*) FROM order_keys"), 1)
	equal(t, "stock rows", len(must(s.ListStock(s.ctx, &inv.ListStockRequest{}))(t).GetStocks()), 1)
	ok(t, s.reserve("refused", lines{"OTHER": 1}, acceptShortfall))
}

func TestLocksAreTakenInOneOrder(t *testing.T) {
	s := newShop(t, stock{"A": 9, "B": 9})
	ok(t, s.reserve("a", lines{"A": 1}))
	ok(t, s.reserve("b", lines{"B": 1}))
	locks := []string{
		"SELECT FROM order_keys WHERE order_id = 'a' FOR UPDATE NOWAIT",
		"SELECT FROM order_keys WHERE order_id = 'b' FOR UPDATE NOWAIT",
		"SELECT FROM stock WHERE sku = 'A' FOR UPDATE NOWAIT",
		"SELECT FROM stock WHERE sku = 'B' FOR UPDATE NOWAIT",
		"SELECT FROM feed FOR UPDATE NOWAIT",
	}
	holder, prober := s.database(), s.database()
	for held, lock := range locks {
		release := holder.hold(lock)
		batch := later(func() error {
			return errOf(s.BatchReserve(s.ctx, &inv.BatchReserveRequest{Requests: []*inv.ReserveRequest{
				s.request(fmt.Sprint("y", held), lines{"B": 1}), s.request(fmt.Sprint("x", held), lines{"A": 1}),
				s.request("b", lines{"B": 1}), s.request("a", lines{"A": 1}),
			}}))
		})
		holder.awaitBlocked(1)
		for i, other := range locks {
			if free := prober.try(other) == nil; free != (i > held) {
				t.Errorf("while the writer waits for %q, %q is free: %t", lock, other, free)
			}
		}
		release()
		ok(t, batch())
	}
}

func TestAWriterThatWaitedSeesWhatCommittedMeanwhile(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	other := s.replica()

	// Had it read the allotments along with its lock, it would find the units reserved and not why.
	allotted, reserved := s.overlap(func() error { return s.allot("live", "MUG", 5) }, func() error { return other.reserve("x", lines{"MUG": 2}) })

	ok(t, allotted)
	ok(t, reserved)
	s.wantStock("MUG", "5/5/0")
}

func TestAWriterThatWaitedReadsTheClockAfterwards(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	db := s.database()
	release := db.hold("SELECT FROM stock FOR UPDATE")
	reserved := later(func() error { return s.reserve("x", lines{"MUG": 1}) })
	db.awaitBlocked(1)

	released := time.Now().Truncate(time.Microsecond)
	release()

	ok(t, reserved())
	if created := s.reservation("x").GetCreateTime().AsTime(); created.Before(released) {
		t.Errorf("the hold counts from %s, before it had its lock at %s", created, released)
	}
}

func TestASweepChecksTheDeadlineAgainUnderLock(t *testing.T) {
	s := newShop(t, stock{"MUG": 5})
	ok(t, s.reserve("x", lines{"MUG": 1}))
	db := s.database()
	release := db.hold("SELECT FROM order_keys FOR UPDATE")
	paid := later(func() error { return s.confirm("x") })
	db.awaitBlocked(1)
	s.database().exec("UPDATE reservations SET expire_time = now()")
	db.awaitBlocked(2) // the sweep, behind the payment

	release()

	ok(t, paid())
	s.expired("a later deadline", lines{"MUG": 1})
	equal(t, "history", s.history("x"), "RESERVED CONFIRMED")
}

func TestAPausedReplicaLosesItsLocks(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	process := startProcess(t, s.deployment.Env(), "serve", "inventory", "--sku-mapping-address", s.mapping.address, "--lock-patience", writersPatience.String())
	paused, db := connect(t, process.Address), s.database()
	release := db.hold("SELECT FROM stock FOR UPDATE")
	stuck := later(func() error { return errOf(paused.Inventory.Reserve(s.ctx, s.request("x", lines{"MUG": 1}))) })
	db.awaitBlocked(1)
	ok(t, process.Signal(syscall.SIGSTOP))
	defer process.Kill()
	release()
	eventually(t, "the paused replica has the row", func() bool { // or the next order might get there first
		return db.count("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction' AND backend_xid IS NOT NULL") > 0
	})

	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	ok(t, errOf(s.Reserve(ctx, s.request("y", lines{"MUG": 1}))))

	ok(t, process.Signal(syscall.SIGCONT))
	wantReason(t, stuck(), "UNAVAILABLE")
	s.wantStock("MUG", "1/1/0")
}

func TestACallerWhoLeavesDoesNotCancelTheCommit(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	db := s.database()
	release := db.hold("SELECT FROM feed FOR UPDATE")
	ctx, leave := context.WithCancel(s.ctx)
	// The edit goes first, and its transaction is its own. The order's is the writer's.
	edit := later(func() error {
		return errOf(s.SetChannel(ctx, &inv.SetChannelRequest{Channel: &inv.Channel{Id: s.channel, Priority: 7}}))
	})
	db.awaitBlocked(1)
	order := later(func() error { return errOf(s.Reserve(ctx, s.request("x", lines{"MUG": 1}))) })
	db.awaitBlocked(2)

	leave()
	contains(t, fmt.Sprint(edit(), order()), "Canceled")
	eventually(t, "the server has seen the caller leave", func() bool {
		return metric(t, s.node.metricsURL, `tallyport_call_duration_seconds_count{code="Canceled",method="/tallyport.inventory.v1.InventoryService/Reserve"}`) == "1"
	})
	release()

	// Nothing is sent again, so only the first transactions can have done this.
	eventually(t, "both have committed", func() bool {
		return db.count("SELECT count(*) FROM reservations, channels WHERE priority = 7") == 1
	})
}

func TestTheLosersOfASaleTakeNoLock(t *testing.T) {
	s := newShop(t, stock{"MUG": 1})
	ok(t, s.reserve("winner", lines{"MUG": 1}))
	s.pinGate("MUG", 1, 1)
	defer s.database().hold("SELECT FROM stock FOR UPDATE")()

	wantReason(t, s.reserve("loser", lines{"MUG": 1}), "INSUFFICIENT_STOCK")
	wantReason(t, s.replica().reserve("where only the gate knows", lines{"MUG": 1}), "INSUFFICIENT_STOCK")
	equal(t, "in a batch", s.batch(s.request("a", lines{"MUG": 1}), s.request("b", lines{"MUG": 1})), []string{"INSUFFICIENT_STOCK", "INSUFFICIENT_STOCK"})
}
