package remedy

import (
	"maps"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Plan is what a compensation is heading for.
type Plan string

const (
	Refund          Plan = "refund"
	PartialShipment Plan = "partial_shipment"
	LateShipment    Plan = "late_shipment"
	Exchange        Plan = "exchange"
	Fulfil          Plan = "fulfil"
	Release         Plan = "release"
	Dismissed       Plan = "dismissed"
)

// replaces reports whether the buyer gets goods, and no refund, for stock that has been released.
func (p Plan) replaces() bool { return p == Exchange || p == LateShipment }

// Compensation is what is being done about one order. An order has one at a time.
type Compensation struct {
	State State `json:"state"`
	Plan  Plan  `json:"plan"`
	// Reason says what called for it.
	Reason string `json:"reason"`
	// Goods is kept up to date until the release.
	Goods Goods `json:"goods,omitzero"`
	// Missing is the order's share of the shortfalls, and Expected when goods on their way should have covered them.
	Missing  []Hold    `json:"missing,omitzero"`
	Expected time.Time `json:"expected,omitzero"`
	GraceEnd time.Time `json:"grace_end,omitzero"`

	// Proposals say what each plan that is still open would do, the current one first.
	Proposals []Proposal `json:"proposals,omitzero"`
	Consent   Consent    `json:"consent,omitzero"`
	// Overflow means that too many were waiting, so that only its freeze needs no approval.
	Overflow bool `json:"overflow,omitzero"`

	// Taking is what the release is for, from when it begins.
	Taking Taking `json:"taking,omitzero"`
	// Payout is set once it is booked.
	Payout Payout `json:"payout,omitzero"`
	// LastError says why a step has failed.
	LastError string `json:"last_error,omitzero"`
}

// Taking is stock that a plan takes from an order. Lines are set if the order goes on without them.
type Taking struct {
	Holds []Hold       `json:"holds,omitzero"`
	Lines []order.Line `json:"lines,omitzero"`
}

// Proposal is all that is left to do under a plan.
type Proposal struct {
	Plan   Plan        `json:"plan"`
	Steps  []Step      `json:"steps,omitzero"`
	Taking Taking      `json:"taking,omitzero"`
	Owed   order.Owed  `json:"owed,omitzero"`
	Coupon money.Money `json:"coupon,omitzero"`
}

// Consent is what a person has allowed. It covers no more than they were shown.
type Consent struct {
	Level Level `json:"level"`
	// Units are those to release, if that was still to come.
	Units     sku.Totals `json:"units,omitzero"`
	MaxRefund int64      `json:"max_refund,omitzero"`
	MaxCoupon int64      `json:"max_coupon,omitzero"`
	// Entered is the refund that they gave in place of one that is in doubt.
	Entered money.Money `json:"entered,omitzero"`
	// Reported is how many refunds had been reported. After another, what they entered may be paid already.
	Reported int `json:"reported,omitzero"`
	// Expected is when the missing goods were due, if they were.
	Expected time.Time `json:"expected,omitzero"`
}

// Payout is what the buyer gets.
type Payout struct {
	// Number counts the order's earlier refunds.
	Number int               `json:"number,omitzero"`
	Refund money.Money       `json:"refund,omitzero"`
	State  order.RefundState `json:"state,omitzero"`
	Owed   order.Owed        `json:"owed,omitzero"`
	Coupon money.Money       `json:"coupon,omitzero"`
	// Payments are the references of those that the refund goes back to.
	Payments []string `json:"payments,omitzero"`
}

// Live reports whether the compensation may still act.
func (c *Compensation) Live() bool { return c != nil && c.State != Ended }

// fire takes a transition, and reports whether the state has it.
func (c *Compensation) fire(trigger Trigger) bool {
	if !c.State.takes(trigger) {
		return false
	}
	c.State, c.LastError = next[c.State][trigger], ""
	return true
}

// waitsForStock reports whether the order stays frozen until its goods come.
func (c *Compensation) waitsForStock() bool { return c.State == Frozen && c.Plan == LateShipment }

// waitHasGrown reports whether a late shipment is over a day later than the person who chose it was shown.
func (c *Compensation) waitHasGrown() bool {
	shown := c.Consent.Expected
	if !c.waitsForStock() || c.Consent.Level != refunds || shown.IsZero() {
		return false
	}
	return c.Expected.IsZero() || c.Expected.After(shown.Add(24*time.Hour))
}

// Next is the step that comes next, whether or not it may run yet. It is empty if there is none.
func (c *Compensation) Next() Step {
	switch {
	case c.State.UnderWay() != "":
		return c.State.UnderWay()
	case c.waitsForStock():
		return ""
	case c.State == InDoubt:
		return PayRefund
	case c.State.hasFailed():
		return next[c.State][approved].UnderWay()
	default:
		return next[c.State][begin].UnderWay()
	}
}

// Gate is the level that must allow the next step, if one must.
func (c *Compensation) Gate() Level { return gates[c.State] }

// proposal is that of the current plan.
func (c *Compensation) proposal() Proposal {
	if len(c.Proposals) == 0 {
		return Proposal{Plan: c.Plan}
	}
	return c.Proposals[0]
}

// isApproved reports whether a person has allowed the next step, as it would now be taken.
func (c *Compensation) isApproved() bool {
	a, now := c.Consent, c.proposal()
	switch {
	case c.Gate() == freezes:
		return a.Level == freezes || a.Level == refunds
	case c.Gate() != a.Level:
		return false
	case c.State == Frozen:
		return len(a.Units) == 0 || maps.Equal(a.Units, totalOf(now.Taking.Holds))
	case c.State == RefundDue && now.Owed.Doubt != "":
		return a.Entered.Currency != "" && now.Coupon.Amount <= a.MaxCoupon
	case c.State == RefundDue:
		return now.Owed.Total.Amount <= a.MaxRefund && now.Coupon.Amount <= a.MaxCoupon
	default:
		return true
	}
}

// isAllowed reports whether the next step needs nobody's word.
func (c *Compensation) isAllowed(p Policy) bool {
	switch mode := p.mode(c.Gate()); {
	case c.Gate() == "":
		return true
	case mode == Off:
		return false
	default:
		return c.isApproved() || mode == Automatic && (!c.Overflow || c.Gate() == freezes)
	}
}

// Ready reports whether the next step needs only its turn, and from when.
func (c *Compensation) Ready(p Policy) (from time.Time, ready bool) {
	switch {
	case c.State.UnderWay() != "":
		return time.Time{}, true
	case !c.State.takes(begin) || c.waitsForStock() || !c.isAllowed(p):
		return time.Time{}, false
	case c.State == Frozen && !c.isApproved(): // whoever approves a plan has decided not to wait for stock
		return c.GraceEnd, true
	default:
		return time.Time{}, true
	}
}
