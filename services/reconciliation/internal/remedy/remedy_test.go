package remedy

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

func TestJustEnoughOrdersAreChosen(t *testing.T) {
	row := finding.RowKey{Warehouse: "east", SKU: "MUG"}
	order := func(id finding.OrderID, priority int32, minute, units int64) Candidate {
		return Candidate{Order: finding.OrderKey{Order: id}, Priority: priority, Time: time.Unix(60*minute, 0), Holds: []Hold{{row, units}}}
	}
	for short, want := range map[int64]finding.OrderID{1: "n", 3: "o", 4: "no", 5: "nov", 99: "nov"} {
		var got finding.OrderID
		for _, c := range (Uncovered{row: short}).Choose(row, []Candidate{order("v", 9, 3, 1), order("o", 0, 1, 3), order("n", 0, 2, 1)}) {
			got += c.Order.Order
		}
		if got != want {
			t.Errorf("%d short: got %s, want %s", short, got, want)
		}
	}
}

func TestWhatAFrozenOrderWaitsFor(t *testing.T) {
	graceEnd := time.Unix(1800, 0)
	for name, c := range map[string]struct {
		change func(*Compensation, *Policy)
		want   TicketState
	}{
		"the grace period": {func(*Compensation, *Policy) {}, InProgress},
		"approval":         {func(_ *Compensation, p *Policy) { p.Refund = Approval }, NeedsApproval},
		"the breaker":      {func(_ *Compensation, p *Policy) { p.BreakerTripped = true }, NeedsApproval},
		"a full queue":     {func(c *Compensation, _ *Policy) { c.Overflow = true }, NeedsApproval},
		"refunds are off":  {func(c *Compensation, p *Policy) { c.Approved, p.Refund = []Level{refunds}, Off }, NeedsAction},
	} {
		frozen, policy := Compensation{Cause: finding.Shortfall, Plan: Refund, Done: []Step{FreezeStock, FreezeOrder}, GraceEnd: graceEnd}, Policy{Refund: Automatic}
		c.change(&frozen, &policy)
		from, ready := frozen.Ready(policy)
		if got := Compensate(frozen, policy).State; got != c.want || ready != (c.want == InProgress) || (ready && !from.Equal(graceEnd)) {
			t.Errorf("%s: the ticket is %s, and ready is %t from %v", name, got, ready, from)
		}
	}
}

func TestACapCountsRefundAndCouponInItsCurrency(t *testing.T) {
	policy := Policy{MaxOrders: 9, MaxAmounts: []money.Money{{Amount: 100, Currency: "USD"}}}
	spent := Spent{Amounts: map[string]int64{"USD": 50}}
	usd := func(amount int64) money.Money { return money.Money{Amount: amount, Currency: "USD"} }
	if !policy.Allows(spent, usd(40), usd(10), money.Money{Amount: 999, Currency: "JPY"}) || policy.Allows(spent, usd(40), usd(11)) {
		t.Error("the cap is not at 100 USD")
	}
}

// play takes steps until the ticket must wait, and returns them.
func play(t *Ticket, outcome func(Step) Outcome) (taken []Step) {
	for c := t.Compensation; len(taken) < 10; {
		if _, ready := c.Ready(automatic); !ready {
			break
		}
		c.Begun = c.Next()
		taken = append(taken, c.Begun)
		c.Finish(outcome(c.Begun), automatic, time.Time{})
	}
	t.Update(automatic)
	return taken
}

var automatic = Policy{Repair: Automatic, Freeze: Automatic, Refund: Automatic}

func failing(failed Step) func(Step) Outcome {
	return func(step Step) Outcome {
		if step == failed {
			return Outcome{Trouble: "no"}
		}
		return Outcome{Done: true}
	}
}

func TestAFreezeThatFailsAfterTheOrderIsLetGoIsUndone(t *testing.T) {
	for want, letGo := range map[TicketState]func(*Ticket){
		NeedsReview:     func(t *Ticket) { t.Compensation.Spare() },
		TicketDismissed: func(t *Ticket) { _ = t.Dismiss(automatic) },
	} {
		ticket := Compensate(Compensation{Cause: finding.Shortfall, Plan: Refund, Done: []Step{FreezeStock}, Begun: FreezeOrder}, automatic)
		letGo(&ticket)
		if got := play(&ticket, failing(FreezeOrder)); !slices.Equal(got, []Step{FreezeOrder, UnfreezeStock, UnfreezeOrder}) || ticket.State != want {
			t.Errorf("it takes %v and is %s, want %s", got, ticket.State, want)
		}
	}
}

func TestNoChangeOfPlanGetsARefundPastARefusedCancellation(t *testing.T) {
	for _, plans := range [][]Plan{{Refund}, {Exchange, Refund}} {
		ticket := Compensate(Compensation{Cause: finding.Shortfall, Plan: Refund}, automatic)
		play(&ticket, failing(CancelOrder))
		for _, plan := range plans {
			if err := ticket.ChangePlan(plan, automatic); err != nil {
				t.Fatal(err)
			}
		}
		if got := play(&ticket, failing(CancelOrder)); !slices.Equal(got, []Step{CancelOrder}) {
			t.Errorf("after %v it takes %v", plans, got)
		}
	}
}

func TestATicketListsWhatIsStillToDoByHand(t *testing.T) {
	byHand := func(step Step) Outcome { return Outcome{Done: !step.Outside(), ByHand: step.Outside()} }
	for plan, c := range map[Plan]struct {
		state TicketState
		steps string
	}{
		LateShipment: {InProgress, "[freeze order]"},
		Exchange:     {NeedsAction, "[freeze order]"},
		Fulfil:       {NeedsAction, "[unfreeze order]"},
		Dismissed:    {TicketDismissed, "[unfreeze order]"},
		Refund:       {NeedsAction, "[cancel order refund coupon]"},
	} {
		ticket := Compensate(Compensation{Cause: finding.Shortfall, Plan: plan, Done: []Step{FreezeStock}, ByHand: []Step{FreezeOrder}}, automatic)
		if play(&ticket, byHand); ticket.State != c.state || !strings.HasSuffix(ticket.Summary, "do by hand: "+c.steps) {
			t.Errorf("%s is %s: %s", plan, ticket.State, ticket.Summary)
		}
	}
}

func TestWhatIsLeftOfACompensationOnceItsOrderIsCancelled(t *testing.T) {
	const short, late = finding.Shortfall, finding.PaidAfterExpiry
	frozen, released := []Step{FreezeStock, FreezeOrder}, []Step{FreezeStock, FreezeOrder, ReleaseStock}
	for name, c := range map[string]struct {
		Compensation
		paidAt int64
		want   []Step
	}{
		"frozen":                    {Compensation{Cause: short, Done: frozen}, 1, []Step{ReleaseStock}},
		"released":                  {Compensation{Cause: short, Done: released}, 1, nil},
		"it may be its own":         {Compensation{Cause: short, Done: released, Begun: CancelOrder}, 1, []Step{CancelOrder, PayRefund, GiveCoupon}},
		"after a late payment":      {Compensation{Cause: late}, 1, nil},
		"at expiry, before it paid": {Compensation{Cause: late}, 3, []Step{CancelOrder, PayRefund, GiveCoupon}},
	} {
		c.Plan = Refund
		c.Heed(&order.Order{Events: []order.Event{{Type: order.Paid, Time: time.Unix(c.paidAt, 0)}, {Type: order.Cancelled, Time: time.Unix(2, 0)}}})
		if got := play(new(Compensate(c.Compensation, automatic)), failing("")); !slices.Equal(got, c.want) {
			t.Errorf("%s: it takes %v, want %v", name, got, c.want)
		}
	}
}
