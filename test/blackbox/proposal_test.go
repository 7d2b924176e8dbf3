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
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	tr "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation"
)

// sellMugs has an order made, paid and reserved for some mugs at 10.00 each.
func (b *books) sellMugs(order string, mugs int64) {
	b.ingest(b.event(created, order, quantity(mugs), amount(mugs*1000)), b.event(paid, order, amount(mugs*1000)))
	ok(b.t, b.reserve(order, lines{"MUG": mugs}, confirmed, acceptShortfall))
}

// awaitCompensation returns an order's ticket once its compensation is in a state.
func (b *books) awaitCompensation(order, state string) *rec.Ticket {
	b.t.Helper()
	var ticket *rec.Ticket
	becomes(b.t, "the compensation of "+order, func() string {
		if tickets := b.tickets(order); len(tickets) > 0 {
			ticket = tickets[0]
		}
		return short(ticket.GetCompensation().GetState(), "COMPENSATION_STATE_")
	}, state)
	return ticket
}

func spellProposal(p *rec.Proposal) string {
	parts := []string{short(p.GetPlan(), "PLAN_")}
	for _, units := range p.GetRelease() {
		parts = append(parts, fmt.Sprintf("release %d %s", units.GetQuantity(), units.GetSku()))
	}
	if total := p.GetRefund().GetTotal(); total != nil {
		parts = append(parts, "refund "+money.Of(total).String())
	}
	if p.GetCoupon() != nil {
		parts = append(parts, "coupon "+money.Of(p.GetCoupon()).String())
	}
	return strings.Join(parts, ", ")
}

func TestATicketSaysWhatEachPlanWillDoAndAnOrderShipsInPart(t *testing.T) {
	b := newShop(t, stock{"MUG": 3}).books().withTransfers()
	b = b.start(reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress})
	b.policy(&rec.Policy{Coupons: b.promptly().GetCoupons()})
	b.sellMugs("订单-1", 3)
	ok(t, b.count("MUG", 2))

	ticket := b.awaitCompensation("订单-1", "FROZEN")
	contains(t, ticket.GetSummary(), "approval will release 3 x MUG in east, cancel the order, refund 30.00 USD (30.00 for 3 x MUG), give a coupon of 3.00 USD")
	plans := []string{spellProposal(ticket.GetCompensation().GetProposal())}
	for _, other := range ticket.GetCompensation().GetAlternatives() {
		plans = append(plans, spellProposal(other))
	}
	equal(t, "plans", plans, []string{
		"REFUND, release 3 MUG, refund 30.00 USD, coupon 3.00 USD", "PARTIAL_SHIPMENT, release 1 MUG, refund 10.00 USD, coupon 3.00 USD", "LATE_SHIPMENT", "EXCHANGE, release 3 MUG",
	})

	ok(t, b.changePlan("订单-1", rec.Plan_PLAN_PARTIAL_SHIPMENT))

	b.awaitActions("订单-1", "freeze, remove 1 x MUG, unfreeze, refund 10.00 USD, coupon 3.00 USD")
	equal(t, "refund", b.awaitCompensation("订单-1", "ENDED").GetCompensation().GetRefundState(), rec.RefundState_REFUND_STATE_PAID)
	ok(t, b.ship("订单-1", nil))
	b.wantStock("MUG", "0/0/0")
	must(b.RunChecks(b.ctx, &rec.RunChecksRequest{}))(t)
	b.awaitFindings("")
}

func TestAnOrderWaitsForStockThatIsDueSoon(t *testing.T) {
	b := newShop(t, stock{"MUG": 1}).books().withTransfers()
	b = b.start(reconciliation.Outside{OrderSystemAddress: b.orderSystemAddress})
	b.policy(b.promptly())
	ok(t, b.adjust("MUG@cn", 5))
	eta := time.Now().Add(72 * time.Hour).Truncate(time.Second)
	v := b.voyage.sail(lines{"C1/MUG": 5})
	must(v.UpdateEta(v.ctx, &tr.UpdateEtaRequest{RequestId: "soon", TransferId: v.id, Eta: timestamppb.New(eta)}))(t)
	b.sell("x")

	ok(t, b.count("MUG", 0))

	waiting := b.awaitCompensation("x", "FROZEN").GetCompensation()
	equal(t, "plan", waiting.GetPlan(), rec.Plan_PLAN_LATE_SHIPMENT)
	equal(t, "expected", waiting.GetExpectedTime().AsTime(), eta.UTC())
	b.awaitActions("x", "freeze")

	must(v.UpdateEta(v.ctx, &tr.UpdateEtaRequest{RequestId: "slipped", TransferId: v.id, Eta: timestamppb.New(eta.AddDate(0, 1, 0))}))(t)
	b.awaitActions("x", compensated)
}

func TestAnOlderTabDecidesNothing(t *testing.T) {
	b := newBooks(t, stock{"MUG": 1})
	b.sell("x")
	ok(t, b.count("MUG", 0))
	seen := b.awaitCompensation("x", "FROZEN")

	ok(t, b.changePlan("x", rec.Plan_PLAN_LATE_SHIPMENT))

	id, at := seen.GetId(), seen.GetUpdateTime()
	wantReason(t, errOf(b.ChangePlan(b.ctx, &rec.ChangePlanRequest{RequestId: "a", TicketId: id, SeenUpdateTime: at, Plan: rec.Plan_PLAN_REFUND})), "STALE_VERSION")
	wantReason(t, errOf(b.DismissTicket(b.ctx, &rec.DismissTicketRequest{RequestId: "b", TicketId: id, SeenUpdateTime: at})), "STALE_VERSION")
	wantReason(t, errOf(b.ApproveTicket(b.ctx, &rec.ApproveTicketRequest{RequestId: "c", TicketId: id, SeenUpdateTime: at})), "STALE_VERSION")
	history := b.tickets("x")[0].GetHistory()
	last := history[len(history)-1]
	equal(t, "the last entry", fmt.Sprint(last.GetPerson(), " ", last.GetType(), " ", last.GetPlan()), "test ENTRY_TYPE_PLAN_CHANGED PLAN_LATE_SHIPMENT")
	equal(t, "it is after the look", last.GetTime().AsTime().After(at.AsTime()), true)
	b.awaitActions("x", "freeze")
}

func TestAPersonEntersTheAmountThatTheRecordDoesNotProve(t *testing.T) {
	b := newBooks(t, stock{"MUG": 1})
	b.policy(b.promptly())
	ok(t, b.reserve("x", lines{"MUG": 1}, confirmed))
	ok(t, b.count("MUG", 0))

	ticket := b.awaitCompensation("x", "IN_DOUBT")
	equal(t, "doubt", ticket.GetCompensation().GetProposal().GetRefund().GetDoubt(), rec.Doubt_DOUBT_NO_PAYMENT)
	b.awaitActions("x", "freeze, cancel")
	contains(t, status.Convert(b.approve("x")).Message(), "refund: is needed")

	must(b.ApproveTicket(b.ctx, &rec.ApproveTicketRequest{RequestId: "r", TicketId: ticket.GetId(), Refund: &commonv1.Money{Amount: 1250, Currency: "USD"}}))(t)

	b.awaitActions("x", "freeze, cancel, refund 12.50 USD, coupon 3.00 USD")
}

func TestARefundThatFailedStaysAFindingWhenItsTicketIsDismissed(t *testing.T) {
	b := newShop(t, stock{"MUG": 1}).books()
	b = b.start(reconciliation.Outside{OrderSystemAddress: startRelay(t, b.orderSystemAddress, func(_ context.Context, method string, pass func() error) error {
		if method == "RefundOrder" {
			return status.Error(codes.FailedPrecondition, "the card is closed")
		}
		return pass()
	})})
	b.policy(b.promptly())
	b.sell("x")
	ok(t, b.count("MUG", 0))
	failed := b.awaitCompensation("x", "REFUND_FAILED")

	dismissed := must(b.DismissTicket(b.ctx, &rec.DismissTicketRequest{RequestId: "r", TicketId: failed.GetId()}))(t).GetTicket()

	contains(t, dismissed.GetSummary(), "the refund of 14.99 USD has failed")
	equal(t, "refund", dismissed.GetCompensation().GetRefundState(), rec.RefundState_REFUND_STATE_FAILED)
	b.awaitFindings("REFUND_MISSING x")
	b.ingest(b.event(refunded, "x"))
	b.awaitFindings("")
	contains(t, b.tickets("x")[0].GetSummary(), "the refund of 14.99 USD is paid")
}

func TestOrdersThatCannotBeCompensatedHoldUpNoOther(t *testing.T) {
	const stuck = 110 // more than run at once
	b := newShop(t, stock{"MUG": stuck, "CUP": 1}).books()
	var refusing atomic.Bool
	refusing.Store(true)
	b = b.startThrough(startRelay(t, b.node.address, func(_ context.Context, method string, pass func() error) error {
		if method == "FreezeReservation" && refusing.Load() {
			return status.Error(codes.PermissionDenied, "not today")
		}
		return pass()
	}), reconciliation.Outside{})
	for n := range stuck {
		ok(t, b.reserve(fmt.Sprint("订单-", n), lines{"MUG": 1}, confirmed))
	}
	ok(t, b.reserve("gone", lines{"CUP": 1}))
	ok(t, b.count("MUG", 0))
	eventually(t, "a ticket says why it waits", func() bool {
		tickets := b.tickets(fmt.Sprint("订单-", stuck-1))
		return len(tickets) == 1 && strings.Contains(tickets[0].GetSummary(), "not today")
	})

	b.ingest(b.event(created, "gone"), b.event(cancelled, "gone"))

	b.awaitCompensation("gone", "ENDED")
	b.wantStock("CUP", "1/0/1")
	refusing.Store(false)
	becomes(t, "frozen units", func() string { return fmt.Sprint(b.stock("MUG").GetFrozen()) }, fmt.Sprint(stuck))
}
