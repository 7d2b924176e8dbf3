package remedy

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// These are the states in which a person may choose a plan.
var (
	beforeRelease = []State{Chosen, FreezingStock, FreezingOrder, FreezeFailed, Frozen}
	afterRelease  = []State{Releasing, Released, Cancelling, CancelFailed, Replacing, RefundDue, InDoubt}
)

// HoldsStock reports whether the compensation has yet to decide about its order's units.
func (c *Compensation) HoldsStock() bool {
	return slices.Contains(beforeRelease, c.State) || c.State == Unwanted || c.State == FrozenUnwanted
}

// openPlans are those that can be chosen now.
func (k *casework) openPlans() []Plan {
	switch {
	case k.Plan == Release || k.Plan == Fulfil || k.Plan == Dismissed:
		return nil
	case slices.Contains(beforeRelease, k.State):
		if _, _, possible := k.cut(); possible {
			return []Plan{Refund, PartialShipment, LateShipment, Exchange}
		}
		return []Plan{Refund, LateShipment, Exchange}
	case slices.Contains(afterRelease, k.State) && k.Plan != PartialShipment:
		return []Plan{Refund, LateShipment, Exchange}
	default:
		return nil
	}
}

// cut is what a partial shipment would take.
func (k *casework) cut() (lines []order.Line, released []Hold, possible bool) {
	return k.Goods.after(k.order.Losses).cut(k.Missing)
}

// leastHarmful is the plan for an order whose plan no person has chosen.
func (k *casework) leastHarmful(open []Plan) Plan {
	window := k.book.Policy.LateShipmentWindow
	switch {
	case !k.Goods.Unpaid && !k.Expected.IsZero() && window > 0 && k.Expected.Before(k.book.Now.Add(window)):
		return LateShipment
	case !k.Goods.Unpaid && k.book.Policy.PartialShipment && slices.Contains(open, PartialShipment):
		return PartialShipment
	default:
		return Refund
	}
}

// propose brings the plan and the proposals up to date with the stock and the order's record.
func (k *casework) propose() {
	open := k.openPlans()
	if len(open) > 0 && slices.Contains(beforeRelease, k.State) {
		if !slices.Contains(open, k.Plan) && k.Consent.Level == refunds {
			k.Consent.Level = freezes // the plan that a person chose is no longer possible
		}
		if k.Consent.Level != refunds {
			k.Plan = k.leastHarmful(open)
		}
	}
	k.Proposals = nil
	if k.State == Ended || k.Payout.State != "" || k.Plan == Fulfil || k.Plan == Dismissed {
		return
	}
	k.Proposals = []Proposal{k.proposalOf(k.Plan)}
	for _, plan := range open {
		if plan != k.Plan {
			k.Proposals = append(k.Proposals, k.proposalOf(plan))
		}
	}
}

func (k *casework) proposalOf(plan Plan) Proposal {
	p := Proposal{Plan: plan}
	if k.HoldsStock() && plan != LateShipment {
		p.Taking = Taking{Holds: k.Goods.Holds}
	}
	if k.HoldsStock() && plan == PartialShipment {
		p.Taking.Lines, p.Taking.Holds, _ = k.cut()
	}
	if plan == Refund || plan == PartialShipment {
		loss := k.lossBy(p.Taking)
		p.Owed, p.Coupon = k.order.Owed(loss), k.coupon(loss)
	}
	p.Steps = slices.DeleteFunc(slices.Clone(stepsOf[plan]), func(step Step) bool {
		return k.isBehind(step) || step == PayRefund && p.Owed.Doubt == "" && p.Owed.Total.Amount == 0 || step == GiveCoupon && p.Coupon.Amount == 0
	})
	return p
}

// stepsOf is what each plan does, from the start.
var stepsOf = map[Plan][]Step{
	Refund:          {FreezeStock, FreezeOrder, ReleaseStock, CancelOrder, PayRefund, GiveCoupon},
	PartialShipment: {FreezeStock, FreezeOrder, ReleaseStock, RemoveLines, UnfreezeStock, UnfreezeOrder, PayRefund, GiveCoupon},
	LateShipment:    {FreezeStock, FreezeOrder},
	Exchange:        {FreezeStock, FreezeOrder, ReleaseStock},
	Release:         {ReleaseStock},
}

// isBehind reports whether a step has been taken, or is not for this compensation.
func (k *casework) isBehind(step Step) bool {
	stockWasGone := k.ticket.Kind == finding.PaidAfterExpiry && (step == FreezeStock || step == FreezeOrder || step == ReleaseStock)
	return stockWasGone || slices.ContainsFunc(k.ticket.History, func(e Entry) bool {
		return e.Step == step && (e.Type == EntryStepDone || e.Type == EntryStepByHand)
	})
}

// lossBy is the loss on record or, before that, the one that a taking would be.
func (k *casework) lossBy(taking Taking) order.Loss {
	if recorded := k.order.LossOf(k.ticket.ID); recorded != nil {
		return *recorded
	}
	units := totalOf(taking.Holds)
	return order.Loss{Ticket: k.ticket.ID, Units: k.Goods.loose(units), Remaining: k.Goods.remaining(units), Lines: taking.Lines, Unpaid: k.Goods.Unpaid}
}

// coupon makes up for the seller's fault, once for an order. A late payment is none, and a cart that
// was never paid is no order yet.
func (k *casework) coupon(loss order.Loss) money.Money {
	hadOne := slices.ContainsFunc(k.order.Losses, func(l order.Loss) bool { return l.Ticket != loss.Ticket && l.HasCoupon })
	if k.ticket.Kind != finding.Shortfall || hadOne || loss.Unpaid && k.order.Owed(loss).Total.Amount == 0 {
		return money.Money{}
	}
	return k.book.Policy.Coupons[k.ticket.Channel]
}
