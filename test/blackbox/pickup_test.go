package blackbox

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// newParcel has 10 mugs, of which A's task t is to ship the 3 of the confirmed order x.
func newParcel(t *testing.T) (*depot, *shop) {
	d := newDepot(t, stock{"MUG": 10})
	ok(t, d.shop.reserve("x", lines{"MUG": 3}, confirmed))
	d.create("t", "A", shipping("x"))
	return d, d.shop
}

func (d *depot) await(task, want string) {
	d.t.Helper()
	eventually(d.t, task+" is "+want, func() bool {
		now := d.task(task)
		return brief(now) == want && now.GetPendingState() == dis.TaskState_TASK_STATE_UNSPECIFIED
	})
}

func TestAPickupShipsItsReservationOnce(t *testing.T) {
	d, s := newParcel(t)
	replicas := []*depot{d.as("p"), d.replica().as("p")}

	answers := make([]string, 10)
	atOnce(len(answers), func(i int) error { answers[i] = replicas[i%2].pickUp("t", "A", 1); return nil })

	equal(t, "answers", tally(answers), map[string]int{"PICKED_UP A v1": 1, "PICKED_UP A v1 replayed": 9})
	d.reassign("t", "B", 1, handedOver)
	d.want(d.deliver("t", "B", 2), "DELIVERED B v2")
	equal(t, "ledger", s.ledger(&inv.ListLedgerEntriesRequest{ChannelId: "shop", OrderId: "x"})[1:], []string{"3 MUG RESERVED>SHIPPED test x"})
}

func tally(answers []string) map[string]int {
	counts := map[string]int{}
	for _, answer := range answers {
		counts[answer]++
	}
	return counts
}

func TestOnlyAConfirmedReservationIsPickedUp(t *testing.T) {
	d, s := newParcel(t)
	ok(t, s.freeze("x"))
	ok(t, s.reserve("held", lines{"MUG": 1}))
	ok(t, s.release("released", nil))
	ok(t, s.reserve("back", lines{"MUG": 1}, confirmed))
	ok(t, s.ship("back", nil))
	ok(t, s.takeBack("back", nil, nil))
	for order, reason := range map[string]string{"held": "RESERVATION_NOT_CONFIRMED", "released": "RESERVATION_ENDED", "back": "RESERVATION_ENDED", "unknown": "NOT_FOUND"} {
		d.create(order, "A", shipping(order))
		d.want(d.pickUp(order, "A", 1), reason)
		d.want(d.cancel(order, 1), "CANCELLED A v2")
	}
	d.create("typo", "A", func(r *dis.CreateTaskRequest) { r.Reservation = &dis.ReservationKey{ChannelId: "shpo", OrderId: "x"} })
	d.want(d.pickUp("typo", "A", 1), "NOT_FOUND")

	d.want(d.as("p").pickUp("t", "A", 1), "RESERVATION_FROZEN")
	d.want(d.outcome("t", "p"), "REFUSED: ASSIGNED A v1, RESERVATION_FROZEN")
	s.wantStock("MUG", "10/4/6")
	ok(t, s.unfreeze("x"))
	d.want(d.as("p").pickUp("t", "A", 1), "PICKED_UP A v1")
	s.wantStock("MUG", "7/1/6")
}

func TestAFailedDeliveryReturnsWhatItsPickupShipped(t *testing.T) {
	d, s := newParcel(t)
	ok(t, s.ship("x", lines{"MUG": 1})) // in an earlier parcel
	d.pickUp("t", "A", 1)
	d.fail("t", "A", 1)
	s.wantStock("MUG", "7/0/7")

	d.want(d.as("r").bringBack("t", "A", 1), "RETURNED A v1")
	d.want(d.as("r").bringBack("t", "A", 1), "RETURNED A v1 replayed")
	s.wantStock("MUG", "9/0/9")
}

func TestAParcelThatTheWarehouseAlsoReportsMovesOnce(t *testing.T) {
	d, s := newParcel(t)
	ok(t, s.ship("x", nil))
	d.want(d.pickUp("t", "A", 1), "PICKED_UP A v1")
	d.fail("t", "A", 1)
	ok(t, s.takeBack("x", lines{"MUG": 1}, nil))

	d.want(d.bringBack("t", "A", 1, func(r *dis.ReportReturnRequest) { r.Damaged = true }), "RETURNED A v1")
	s.wantStock("MUG", "8/0/8")
	equal(t, "damaged", s.stock("MUG").GetDamaged(), 2)
}

func TestForcingATaskClosedMovesTheStockThatItsStateImplies(t *testing.T) {
	d, s := newParcel(t)
	ok(t, s.freeze("x"))
	d.want(d.forceClose("t", dis.TaskState_TASK_STATE_DELIVERED), "DELIVERED A v1")
	s.wantStock("MUG", "7/0/7")

	for as, want := range []struct {
		state dis.TaskState
		stock string
	}{{dis.TaskState_TASK_STATE_RETURNED, "7/0/7"}, {dis.TaskState_TASK_STATE_DELIVERED, "6/0/6"}, {dis.TaskState_TASK_STATE_CANCELLED, "5/0/5"}} {
		id := fmt.Sprint(as)
		ok(t, s.reserve(id, lines{"MUG": 1}, confirmed))
		d.create(id, "A", shipping(id))
		d.pickUp(id, "A", 1)
		d.forceClose(id, want.state)
		s.wantStock("MUG", want.stock)
	}
}

func TestAPickupInProgressRefusesCancelAndReassign(t *testing.T) {
	d, s := newParcel(t)
	inventory := s.database()
	release := inventory.hold("SELECT FROM stock FOR UPDATE")
	var answer string
	pickup := later(func() error { answer = d.as("p").pickUp("t", "A", 1); return nil })
	inventory.awaitBlocked(1)

	d.want(d.cancel("t", 1), "TASK_BUSY")
	d.want(d.reassign("t", "B", 1), "TASK_BUSY")
	d.want(d.as("p").cancel("t", 1), "REQUEST_ID_REUSED")
	d.want(d.outcome("t", "p"), "PENDING: ASSIGNED A v1")
	release()

	ok(t, pickup())
	d.want(answer, "PICKED_UP A v1")
	s.wantStock("MUG", "7/0/7")
}

func TestCancelAndPickupHaveOneWinner(t *testing.T) {
	d := newDepot(t, stock{"MUG": 100})
	other, shipped := d.replica(), 0
	for i := range 30 {
		id := fmt.Sprint(i)
		ok(t, d.shop.reserve(id, lines{"MUG": 1}, confirmed))
		d.create(id, "A", shipping(id))
		var pickup string
		picked := later(func() error { pickup = other.pickUp(id, "A", 1); return nil })
		cancel := d.cancel(id, 1)
		ok(t, picked())

		if pickup == "PICKED_UP A v1" && (cancel == "TASK_BUSY" || cancel == "ILLEGAL_TRANSITION") {
			shipped++
		} else {
			equal(t, "answers", []string{pickup, cancel}, []string{"TASK_CLOSED", "CANCELLED A v2"})
		}
	}
	d.shop.wantStock("MUG", fmt.Sprintf("%d/%d/70", 100-shipped, 30-shipped))
}

func TestAnotherReplicaFinishesAPickupThatWasKilled(t *testing.T) {
	t.Parallel()
	for _, stage := range []struct {
		name string
		// The process dies in this call, before or after it reaches inventory.
		method         string
		reaches, froze bool
		task, stock    string
	}{
		{"before shipping", "ShipReservation", false, false, "PICKED_UP A v1", "7/0/7"},
		{"after shipping", "ShipReservation", true, false, "PICKED_UP A v1", "7/0/7"},
		{"before voiding", "VoidRequest", false, true, "ASSIGNED A v1", "10/3/7"},
		{"after voiding", "VoidRequest", true, true, "ASSIGNED A v1", "10/3/7"},
	} {
		t.Run(stage.name, func(t *testing.T) {
			s := newShop(t, stock{"MUG": 10})
			ok(t, s.reserve("x", lines{"MUG": 3}, confirmed))
			if stage.froze {
				ok(t, s.freeze("x"))
			}
			reached := make(chan struct{}, 100)
			relay := startRelay(t, s.node.address, func(ctx context.Context, method string, pass func() error) error {
				if method != stage.method {
					return pass()
				}
				if stage.reaches {
					_ = pass() // the answer is lost
				}
				reached <- struct{}{}
				<-ctx.Done()
				return ctx.Err()
			})
			doomed := startProcess(t, s.deployment.Env(), "serve", "dispatch", "--inventory-address", relay)
			d := (&depot{shop: s, t: t, ctx: s.ctx}).through(connect(t, doomed.Address)).at("north")
			d.register(&dis.Rider{Id: "A"})
			d.create("t", "A", shipping("x"))
			pickup := later(func() error { d.as("p").pickUp("t", "A", 1); return nil })
			<-reached
			doomed.Kill()
			ok(t, pickup())

			survivor := d.replica()
			survivor.await("t", stage.task)
			s.wantStock("MUG", stage.stock)
			if stage.froze {
				d.want(survivor.as("p").pickUp("t", "A", 1), "RESERVATION_FROZEN")
			} else {
				d.want(survivor.as("p").pickUp("t", "A", 1), "PICKED_UP A v1 replayed")
			}
		})
	}
}

func TestALateShipmentCannotLandOnARevertedPickup(t *testing.T) {
	d, s := newParcel(t)
	ok(t, s.freeze("x"))
	var delayed atomic.Pointer[func() error]
	slow := d.through(s.startDispatch(startRelay(t, s.node.address, func(_ context.Context, method string, pass func() error) error {
		if method == "ShipReservation" && delayed.CompareAndSwap(nil, &pass) {
			return status.Error(codes.Unavailable, "timed out")
		}
		return pass()
	})).Client)

	d.want(slow.pickUp("t", "A", 1), "UNAVAILABLE")
	d.await("t", "ASSIGNED A v1")
	d.want(d.cancel("t", 1), "CANCELLED A v2")
	ok(t, s.unfreeze("x"))

	wantReason(t, (*delayed.Load())(), "REQUEST_VOIDED")
	s.wantStock("MUG", "10/3/7")
}

func TestASecondTaskCannotTakeGoodsThatHaveLeftOrComeBack(t *testing.T) {
	d, s := newParcel(t)
	d.create("second", "B", shipping("x"))
	d.pickUp("t", "A", 1)

	d.want(d.pickUp("second", "B", 1), "RESERVATION_ENDED")

	d.fail("t", "A", 1)
	d.bringBack("t", "A", 1)
	d.want(d.forceClose("second", dis.TaskState_TASK_STATE_DELIVERED), "RESERVATION_ENDED")
	s.wantStock("MUG", "10/0/10")
}
