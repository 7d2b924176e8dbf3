package blackbox

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/services/reconciliation"
)

func TestFifteenSoldAndTenThere(t *testing.T) {
	b := newShop(t, stock{"MUG": 15}).books().withTransfers()
	outside := reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress}
	b, other := b.start(outside), b.start(outside)
	b.policy(b.promptly())
	for n := range 15 {
		b.sell(fmt.Sprint(n))
	}

	ok(t, b.count("MUG", 10))
	must(other.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t)

	for n := 14; n >= 0; n-- {
		b.awaitActions(fmt.Sprint(n), map[bool]string{true: compensated}[n >= 10])
	}
	b.awaitTickets("10 NEEDS_REVIEW, 11 NEEDS_REVIEW, 12 NEEDS_REVIEW, 13 NEEDS_REVIEW, 14 NEEDS_REVIEW")
	must(b.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t)
	b.wantStock("MUG", "10/10/0")
	b.awaitFindings("")
	equal(t, "history", b.history("14"), "RESERVED FROZEN RELEASED")

	statement := fmt.Sprintf("Order ID,Type,Amount\n10,Refund,-14.99\n10,Coupon,-3\n11,Refund,-29.98\n3,Refund,-1\n3,Sale,14.99\n%s",
		"11,Coupon,-3\n12,Refund,-14.99\n12,Coupon,-3\n13,Refund,-14.99\n13,Coupon,-3\n14,Refund,-14.99\n")
	day := func(n int) string { return time.Now().AddDate(0, 0, n).Format(time.RFC3339) }
	contains(t, tallyport(t, "statement", "import", file(t, statement), "--from", day(-1), "--until", day(1), "--channel", b.channel, "--currency", "USD", "--address", b.address).succeeded(t),
		"Differences over all statements: 3")
	b.awaitFindings("STATEMENT_MISMATCH 11, STATEMENT_MISMATCH 14, STATEMENT_MISMATCH 3")
}

func TestAReplicaThatIsOvertakenChoosesNoMoreOrders(t *testing.T) {
	b := newShop(t, stock{"MUG": 2}).books().withTransfers()
	ok(t, b.reserve("old", lines{"MUG": 1}, confirmed))
	ok(t, b.reserve("new", lines{"MUG": 1}, confirmed))
	ok(t, b.count("MUG", 1))
	var choosing atomic.Bool
	overtaken := make(chan struct{})
	slow := b.startThrough(startRelay(t, b.node.address, func(ctx context.Context, method string, pass func() error) error {
		if method == "ListReservations" { // it has read the shortfall, and now wants orders for it
			choosing.Store(true)
			select {
			case <-overtaken:
			case <-ctx.Done():
			}
		}
		return pass()
	}), reconciliation.Outside{})
	eventually(t, "one replica is choosing", choosing.Load)

	must(b.start(reconciliation.Outside{}).RunChecks(b.ctx, &rec.RunChecksRequest{}))(t)
	close(overtaken)
	must(slow.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t)

	equal(t, "tickets of the new and the old order", []int{len(slow.tickets("new")), len(slow.tickets("old"))}, []int{1, 0})
}

func TestTheLowestPriorityGivesWayAndStockThatTurnsUpSparesIt(t *testing.T) {
	b := newBooks(t, stock{"MUG": 4})
	b.sell("old", "new")
	dear := b.on(&inv.Channel{Id: "dear", Priority: 9})
	ok(t, dear.reserve("newest", lines{"MUG": 2}, confirmed))

	ok(t, b.count("MUG", 2))
	b.awaitTickets("new NEEDS_APPROVAL, old NEEDS_APPROVAL")
	b.awaitActions("old", "freeze")
	equal(t, "frozen units", b.stock("MUG").GetFrozen(), 2)

	ok(t, b.adjust("MUG", 1))
	b.awaitActions("old", "freeze, unfreeze")
	ok(t, b.ship("old", nil))
	b.awaitTickets("new NEEDS_APPROVAL, old NEEDS_REVIEW")

	ok(t, b.approve("new"))
	b.awaitActions("new", "freeze, cancel, refund 14.99 USD")
	b.wantStock("MUG", "2/2/0")
}

func TestAnotherWarehouseOfTheChannelFulfilsTheOrder(t *testing.T) {
	b := newBooks(t, stock{"MUG": 1, "MUG@west": 1})
	b.on(&inv.Channel{Id: b.channel, WarehouseIds: []string{"east", "west"}})
	b.policy(b.promptly())
	b.sell("x")

	ok(t, b.count("MUG", 0))

	b.awaitTickets("x NEEDS_REVIEW")
	contains(t, b.tickets("x")[0].GetSummary(), "the order was moved from east to west")
	b.wantStock("MUG@west", "1/1/0")
	ok(t, b.ship("x", nil))
	b.awaitActions("x", "")
}

func TestAnOperatorHasTheLastWord(t *testing.T) {
	b := newBooks(t, stock{"MUG": 4})
	b.sell("kept", "swap", "wait", "excused")
	ok(t, b.count("MUG", 1))
	b.awaitTickets("excused NEEDS_APPROVAL, swap NEEDS_APPROVAL, wait NEEDS_APPROVAL")
	b.awaitActions("excused", "freeze")

	dismissal := &rec.DismissTicketRequest{RequestId: "r", TicketId: b.tickets("excused")[0].GetId(), Note: "our best customer"}
	must(b.DismissTicket(b.ctx, dismissal))(t)
	ok(t, b.changePlan("swap", rec.Plan_PLAN_EXCHANGE))
	ok(t, b.changePlan("wait", rec.Plan_PLAN_LATE_SHIPMENT))

	b.awaitTickets("excused DISMISSED, kept NEEDS_APPROVAL, swap NEEDS_ACTION, wait IN_PROGRESS")
	equal(t, "repeat", must(b.DismissTicket(b.ctx, dismissal))(t).GetReplayed(), true)
	equal(t, "notes", b.tickets("excused")[0].GetNotes(), []string{"test dismissed: our best customer"})
	b.awaitActions("excused", "freeze, unfreeze")
	b.awaitActions("swap", "freeze")
	b.wantState("swap", "RELEASED")

	ok(t, b.approve("kept"))
	b.awaitActions("kept", "freeze, cancel, refund 14.99 USD")
	wantReason(t, b.changePlan("kept", rec.Plan_PLAN_EXCHANGE), "ILLEGAL_TRANSITION")
	ok(t, b.adjust("MUG", 1))
	b.awaitActions("wait", "freeze, unfreeze")
}

func TestOnlyWhatWasReleasedAndNotYetRefundedIsRefunded(t *testing.T) {
	b := newBooks(t, stock{"MUG": 4})
	b.policy(b.promptly())
	b.ingest(b.event(created, "part", quantity(3), amount(3000)), b.event(paid, "part", amount(3000)))
	b.ingest(b.event(created, "goodwill"), b.event(paid, "goodwill"), b.event(refunded, "goodwill", amount(499)))
	ok(t, b.reserve("part", lines{"MUG": 3}, confirmed))
	ok(t, b.reserve("goodwill", lines{"MUG": 1}, confirmed))
	ok(t, b.ship("part", lines{"MUG": 1}))

	ok(t, b.count("MUG", 0))

	b.awaitActions("part", "freeze, cancel, refund 20.00 USD, coupon 3.00 USD")
	b.awaitActions("goodwill", "freeze, cancel, refund 10.00 USD, coupon 3.00 USD")
}

func TestACapTripsTheBreaker(t *testing.T) {
	b := newBooks(t, stock{"MUG": 3})
	policy := b.promptly()
	policy.MaxOrdersPerHour = new(int32(1))
	b.policy(policy)
	beforeTrip := must(b.GetPolicy(b.ctx, &rec.GetPolicyRequest{}))(t).GetPolicy()
	b.sell("1", "2", "3")
	refunds := func() string {
		return fmt.Sprint(strings.Count(fmt.Sprint(b.system.Actions(b.channel, "1"), b.system.Actions(b.channel, "2"), b.system.Actions(b.channel, "3")), "refund"))
	}

	ok(t, b.count("MUG", 0))
	eventually(t, "two wait for approval", func() bool {
		return len(must(b.ListTickets(b.ctx, &rec.ListTicketsRequest{State: rec.TicketState_TICKET_STATE_NEEDS_APPROVAL}))(t).GetTickets()) == 2
	})
	becomes(t, "refunds", refunds, "1")
	equal(t, "tripped", must(b.GetPolicy(b.ctx, &rec.GetPolicyRequest{}))(t).GetPolicy().GetBreakerTripped(), true)
	wantReason(t, errOf(b.SetPolicy(b.ctx, &rec.SetPolicyRequest{Policy: beforeTrip, UpdateMask: maskOf("*")})), "STALE_VERSION")

	b.policy(b.promptly())
	becomes(t, "refunds", refunds, "3")
}

func TestWithoutAnOrderSystemItsStepsBecomeATicket(t *testing.T) {
	b := newShop(t, stock{"MUG": 2}).books().start(reconciliation.Outside{})
	b.policy(b.promptly())
	b.sell("paid")
	ok(t, b.reserve("unreported", lines{"MUG": 1}, confirmed))

	ok(t, b.count("MUG", 0))

	b.awaitTickets("paid NEEDS_ACTION, unreported NEEDS_ACTION")
	contains(t, b.tickets("paid")[0].GetSummary(), "by hand", "cancel order, refund, coupon", "14.99 USD")
	contains(t, b.tickets("unreported")[0].GetSummary(), "no payment is on record")
	b.wantStock("MUG", "0/0/0")
}

func TestWatchingOnlyTouchesNothingAndSafeRepairsReleaseACancelledHold(t *testing.T) {
	b := newBooks(t, stock{"MUG": 1})
	b.policy(&rec.Policy{Repair: rec.Mode_MODE_APPROVAL, Freeze: rec.Mode_MODE_OFF})
	b.sell("1", "2")
	ok(t, b.reserve("gone", lines{"MUG": 1}, acceptShortfall))
	b.ingest(b.event(created, "gone"), b.event(cancelled, "gone"))

	b.awaitFindings("CANCELLED_BUT_RESERVED gone, SHORTFALL")
	b.awaitTickets("gone NEEDS_APPROVAL")
	b.wantStock("MUG", "1/3/0")

	b.policy(&rec.Policy{Freeze: rec.Mode_MODE_OFF})
	b.awaitFindings("SHORTFALL")
	b.awaitTickets("gone NEEDS_REVIEW")
	equal(t, "frozen units", b.stock("MUG").GetFrozen(), 0)
}

func TestAPaymentThatComesTooLateIsRefundedOnce(t *testing.T) {
	b := newBooks(t, stock{"MUG": 1})
	b.policy(b.promptly())
	b.ingest(b.event(created, "late"))
	b.expired("late", lines{"MUG": 1})
	b.sell("other")

	b.ingest(b.event(paid, "late"))
	wantReason(t, b.confirm("late"), "RESERVATION_ENDED")

	b.awaitActions("late", "cancel, refund 14.99 USD")
	b.awaitTickets("late NEEDS_REVIEW")
	b.awaitFindings("")
}

func TestARefundWhoseReplyIsLostPaysOnce(t *testing.T) {
	b := newShop(t, stock{"MUG": 1}).books()
	var refunds atomic.Int32
	b = b.start(reconciliation.Outside{OrderSystemAddress: startRelay(t, b.orderSystemAddress, func(_ context.Context, method string, pass func() error) error {
		if err := pass(); method != "RefundOrder" || refunds.Add(1) > 6 {
			return err
		}
		return status.Error(codes.Unavailable, "the reply was lost")
	})})
	b.policy(b.promptly())
	b.sell("x")

	ok(t, b.count("MUG", 0))

	b.awaitTickets("x NEEDS_ACTION")
	equal(t, "tries", refunds.Load(), 6)
	contains(t, b.tickets("x")[0].GetSummary(), "the reply was lost")
	wantReason(t, b.changePlan("x", rec.Plan_PLAN_EXCHANGE), "ILLEGAL_TRANSITION")
	ok(t, b.approve("x"))
	b.awaitTickets("x NEEDS_REVIEW")
	b.awaitActions("x", compensated)
}

func TestAWorkerThatIsKilledAroundTheRefundPaysOnce(t *testing.T) {
	b := newShop(t, stock{"MUG": 2}).books()
	var refunds atomic.Int32
	// One refund is cut off before the order system has it, and the other after.
	relay := startRelay(t, b.orderSystemAddress, func(ctx context.Context, method string, pass func() error) error {
		if method != "RefundOrder" {
			return pass()
		}
		if refunds.Add(1) == 1 {
			_ = pass()
		}
		<-ctx.Done()
		return ctx.Err()
	})
	doomed := startProcess(t, b.deployment.Env(), "serve", "reconciliation", "--order-system-address", relay,
		"--inventory-address", b.node.address, "--sku-mapping-address", b.mapping.address, "--transfer-address", b.node.address)
	b = b.at(doomed.Address)
	b.policy(b.promptly())
	b.sell("1", "2")
	ok(t, b.count("MUG", 0))
	eventually(t, "both refunds are under way", func() bool { return refunds.Load() >= 2 })

	doomed.Kill()
	b = b.start(reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress})

	b.awaitTickets("1 NEEDS_REVIEW, 2 NEEDS_REVIEW")
	b.awaitActions("1", compensated)
	b.awaitActions("2", compensated)
}

func TestInventoryFreezesAndReleasesOnlyWhileItIsShort(t *testing.T) {
	s := newShop(t, stock{"MUG": 10})
	for n := range 10 {
		ok(t, s.reserve(fmt.Sprint(n), lines{"MUG": 1}, confirmed))
	}
	replicas := []*shop{s, s.replica()}
	release := func(i int) error {
		return errOf(replicas[i%2].ReleaseReservation(s.ctx, &inv.ReleaseReservationRequest{RequestId: "r", ChannelId: "shop", OrderId: fmt.Sprint(i), OnlyIfShort: true}))
	}
	ok(t, s.count("MUG", 7))
	equal(t, "releases of orders that are not frozen", atOnce(10, release), map[string]int{"NOT_SHORT": 10})

	equal(t, "freezes", atOnce(10, func(i int) error {
		return errOf(replicas[i%2].FreezeReservation(s.ctx, &inv.FreezeReservationRequest{RequestId: "f", ChannelId: "shop", OrderId: fmt.Sprint(i), OnlyIfShort: true}))
	}), map[string]int{"OK": 3, "NOT_SHORT": 7})
	ok(t, s.adjust("MUG", 1))

	equal(t, "releases", atOnce(10, release), map[string]int{"OK": 2, "NOT_SHORT": 8})
	s.wantStock("MUG", "8/8/0")
}

func TestWhetherAnOrderIsUnpaidIsDecidedWhenItIsReleased(t *testing.T) {
	b := newBooks(t, stock{"MUG": 2})
	for _, order := range []string{"confirmed", "held"} {
		b.ingest(b.event(created, order))
		ok(t, b.reserve(order, lines{"MUG": 1}))
	}
	ok(t, b.count("MUG", 0))
	b.awaitTickets("confirmed NEEDS_APPROVAL, held NEEDS_APPROVAL")

	ok(t, b.confirm("confirmed"))
	ok(t, b.approve("confirmed"))
	ok(t, b.approve("held"))
	b.awaitTickets("confirmed NEEDS_ACTION, held NEEDS_REVIEW")

	b.ingest(b.event(paid, "confirmed"), b.event(paid, "held"))
	ok(t, b.approve("confirmed"))
	b.awaitActions("confirmed", "freeze, cancel, refund 14.99 USD")
	b.awaitFindings("REFUND_MISSING held")
	b.ingest(b.event(refunded, "confirmed"), b.event(refunded, "held"))
	b.awaitFindings("")
}

func TestABuyersCancellationStopsTheCompensation(t *testing.T) {
	b := newBooks(t, stock{"MUG": 2})
	b.sell("before", "during")
	b.ingest(b.event(cancelled, "before"))
	ok(t, b.count("MUG", 0))
	b.awaitTickets("before NEEDS_REVIEW, during NEEDS_APPROVAL")
	equal(t, "history", b.history("before"), "RESERVED RELEASED")

	b.ingest(b.event(cancelled, "during"))

	b.awaitTickets("before NEEDS_REVIEW, during NEEDS_REVIEW")
	b.awaitActions("before", "")
	b.awaitActions("during", "freeze")
	b.wantStock("MUG", "0/0/0")

	b.ingest(b.event(refunded, "before"))
	b.awaitFindings("")
	b.declare(time.Hour)
	b.awaitFindings("REFUND_MISSING during")
}

func TestFindingsThatStandAreRepairedOnceThePolicyAllowsIt(t *testing.T) {
	b := newShop(t, stock{"MUG": 1}).books().withTransfers()
	b = b.start(reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress})
	b.policy(&rec.Policy{Refund: rec.Mode_MODE_OFF})
	late := []string{"excused", "late", "refused"}
	for _, order := range late {
		b.ingest(b.event(created, order), b.event(paid, order))
		b.expired(order, lines{"MUG": 1})
	}
	b.sell("other")
	for _, order := range late {
		wantReason(t, b.confirm(order), "RESERVATION_ENDED")
	}
	b.awaitFindings("PAID_AFTER_EXPIRY excused, PAID_AFTER_EXPIRY late, PAID_AFTER_EXPIRY refused")
	excused := must(b.ListFindings(b.ctx, &rec.ListFindingsRequest{OrderId: "excused"}))(t).GetFindings()[0]
	must(b.DismissFinding(b.ctx, &rec.DismissFindingRequest{FindingId: excused.GetId(), Reason: "sent from the showroom"}))(t)

	b.policy(&rec.Policy{})
	b.awaitTickets("late NEEDS_APPROVAL, refused NEEDS_APPROVAL")

	must(b.DismissTicket(b.ctx, &rec.DismissTicketRequest{RequestId: "r", TicketId: b.tickets("refused")[0].GetId()}))(t)
	// As if the service had stopped between storing the policy and applying it.
	openDatabase(t, b.deployment.DatabaseURL, "reconciliation").exec("DELETE FROM tickets WHERE live")
	must(b.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t)
	b.awaitTickets("late NEEDS_APPROVAL, refused DISMISSED")
}

func TestAFindingIsRepairedWhenTheCompensationInItsWayEnds(t *testing.T) {
	b := newBooks(t, stock{"MUG": 1})
	b.policy(&rec.Policy{Repair: rec.Mode_MODE_APPROVAL})
	b.sell("x")
	ok(t, b.count("MUG", 0))
	b.awaitActions("x", "freeze")
	b.ingest(b.event(cancelled, "x"))
	b.awaitFindings("CANCELLED_BUT_RESERVED x, SHORTFALL")

	ok(t, b.adjust("MUG", 1))

	b.awaitTickets("x NEEDS_APPROVAL, x NEEDS_REVIEW")
}
