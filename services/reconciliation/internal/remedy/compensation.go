package remedy

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Plan is what a compensation is heading for.
type Plan string

const (
	Refund       Plan = "refund"
	LateShipment Plan = "late_shipment"
	Exchange     Plan = "exchange"
	Fulfil       Plan = "fulfil"
	Release      Plan = "release"
	Dismissed    Plan = "dismissed"
)

// Step is one call to inventory or to the order system.
type Step string

const (
	FreezeStock   Step = "freeze_stock"
	FreezeOrder   Step = "freeze_order"
	ReleaseStock  Step = "release_stock"
	CancelOrder   Step = "cancel_order"
	PayRefund     Step = "refund"
	GiveCoupon    Step = "coupon"
	UnfreezeStock Step = "unfreeze_stock"
	UnfreezeOrder Step = "unfreeze_order"
)

// Outside reports whether the order system takes the step.
func (s Step) Outside() bool { return s != FreezeStock && s != ReleaseStock && s != UnfreezeStock }

// Queued reports whether the step waits its turn among the few that run at once. Freezes do not.
func (s Step) Queued() bool {
	return slices.Contains([]Step{ReleaseStock, CancelOrder, PayRefund, GiveCoupon}, s)
}

// Hold is an order's units in one stock row.
type Hold struct {
	finding.RowKey
	Units int64 `json:"units"`
}

// Compensation is what is being done about one order. An order has one at a time, and no other
// after one that has released its stock.
type Compensation struct {
	Order finding.OrderKey `json:"order"`
	Cause finding.Kind     `json:"cause"`
	Why   string           `json:"why"`
	Plan  Plan             `json:"plan"`
	Holds []Hold           `json:"holds,omitzero"`
	Loss  order.Loss       `json:"loss,omitzero"`

	// Begun is a step whose outcome is not known yet. Nothing comes before it.
	Begun  Step   `json:"begun,omitzero"`
	Done   []Step `json:"done,omitzero"`
	ByHand []Step `json:"by_hand,omitzero"`
	// Trouble says why the compensation waits for a person.
	Trouble  string    `json:"trouble,omitzero"`
	Approved []Level   `json:"approved,omitzero"`
	GraceEnd time.Time `json:"grace_end,omitzero"`
	// Overflow means that too many were waiting, so that only its freeze needs no approval.
	Overflow bool `json:"overflow,omitzero"`

	Booked bool        `json:"booked,omitzero"`
	Refund money.Money `json:"refund,omitzero"`
	Coupon money.Money `json:"coupon,omitzero"`
}

// For returns the compensation that an order's finding calls for, if any.
func For(f finding.Finding, o *order.Order, p Policy) (c Compensation, called bool) {
	c = Compensation{Order: f.OrderKey, Cause: f.Kind, Why: f.Summary}
	switch {
	case o.Reservation == nil || o.Compensated || o.Booking.Key != "":
	case f.Kind == finding.CancelledButReserved && p.Repair != Off:
		c.Plan = Release
	case f.Kind == finding.PaidAfterExpiry && o.Reservation.TooLate && p.Refund != Off && !withdrawn(o, f.Kind):
		c.Plan = Refund
	}
	return c, c.Plan != ""
}

// CallOff ends a compensation whose cause has gone before it did anything.
func (c *Compensation) CallOff() {
	if c.Cause != finding.Shortfall && c.Begun == "" && len(c.Done)+len(c.ByHand) == 0 {
		c.Plan, c.Trouble = Fulfil, ""
	}
}

// withdrawn reports whether the order has a cancellation whose sender owes the refund. One from
// before a late payment does not: it only followed the expiry.
func withdrawn(o *order.Order, cause finding.Kind) bool {
	cancelled, afterPayments := o.Cancellation()
	return afterPayments || (cancelled && cause == finding.Shortfall)
}

// Heed leaves only the release to do once someone else has cancelled the order. A release that is
// under way is finished first, and after the compensation's own cancellation any other looks like it.
func (c *Compensation) Heed(o *order.Order) {
	if c.Live() && c.changeable() && c.Begun != ReleaseStock && c.Begun != CancelOrder && !c.Did(CancelOrder) && withdrawn(o, c.Cause) {
		c.Plan, c.Why = Release, c.Why+"; the order was cancelled by someone else"
		c.giveUp()
	}
}

// changeable reports whether the plan is one that gives the buyer something.
func (c Compensation) changeable() bool {
	return c.Plan == Refund || c.Plan == LateShipment || c.Plan == Exchange
}

// Mark tells the order what the compensation has taken from it.
func (c Compensation) Mark(o *order.Order) {
	if c.Cause != finding.Shortfall {
		return
	}
	o.Compensated, o.Closing = c.Begun == ReleaseStock || c.Did(ReleaseStock), nil
	// The money for an exchange or a late shipment is the seller's to keep.
	if o.Compensated && !c.Live() && c.Plan != Exchange && c.Plan != LateShipment {
		o.Close(c.Loss, c.Plan == Release)
	}
}

// Key is the idempotency key of a step. Those that give the buyer something depend on the order
// alone, so that not even a second compensation could give it twice.
func (c Compensation) Key(ticket int64, step Step) string {
	if step == PayRefund || step == GiveCoupon {
		ticket = 0
	}
	return fmt.Sprintf("tallyport-%s-%.12x", step, sha256.Sum256(fmt.Appendf(nil, "%s\t%d", c.Order.Subject(), ticket)))
}

// Did reports whether the step is done, or left to a person.
func (c Compensation) Did(step Step) bool {
	return slices.Contains(c.Done, step) || slices.Contains(c.ByHand, step)
}

// Frozen reports whether the order's units cover a shortfall now.
func (c Compensation) Frozen() bool {
	return c.Did(FreezeStock) && !c.Did(ReleaseStock) && !c.Did(UnfreezeStock)
}

// Next is the step that comes next, whether or not it may run yet. It is empty if there is none.
func (c Compensation) Next() Step {
	if c.Begun != "" {
		return c.Begun
	}
	for _, step := range c.steps() {
		if !c.Did(step) && (step != UnfreezeOrder || c.Did(FreezeOrder)) {
			return step
		}
	}
	return ""
}

// steps are those of the plan, in order.
func (c Compensation) steps() (steps []Step) {
	switch c.Plan {
	case Release:
		steps = []Step{ReleaseStock}
	case Fulfil, Dismissed:
		if c.Did(FreezeStock) && !c.Did(ReleaseStock) {
			steps = []Step{UnfreezeStock, UnfreezeOrder}
		}
	case LateShipment:
		steps = []Step{FreezeStock, FreezeOrder}
	case Exchange:
		steps = []Step{FreezeStock, FreezeOrder, ReleaseStock}
	default:
		steps = []Step{FreezeStock, FreezeOrder, ReleaseStock, CancelOrder, PayRefund, GiveCoupon}
	}
	if c.Cause == finding.PaidAfterExpiry { // its stock is gone already
		steps = slices.DeleteFunc(steps, func(s Step) bool { return !s.Queued() || s == ReleaseStock })
	}
	return steps
}

// Live reports whether the compensation may still act, or keeps its order frozen.
func (c Compensation) Live() bool { return c.Next() != "" || c.Frozen() }

// gate is the level that must allow the next step, if any. What is begun is finished.
func (c Compensation) gate() Level {
	switch next := c.Next(); {
	case c.Begun != "" || c.Booked:
		return ""
	case next == FreezeStock:
		return freezes
	case next == ReleaseStock && c.Plan == Release:
		return repairs
	case next.Queued():
		return refunds
	default:
		return ""
	}
}

func (c Compensation) allowed(p Policy) bool {
	level := c.gate()
	return level == "" || (p.mode(level) == Automatic && (level == freezes || !c.Overflow)) || (p.mode(level) != Off && slices.Contains(c.Approved, level))
}

// Ready reports whether the next step needs only its turn, and from when.
func (c Compensation) Ready(p Policy) (from time.Time, ready bool) {
	// Whoever approves a plan has decided not to wait for stock.
	if c.Next() == ReleaseStock && c.Begun == "" && c.Plan != Release && !slices.Contains(c.Approved, refunds) {
		from = c.GraceEnd
	}
	return from, c.Next() != "" && c.Trouble == "" && c.allowed(p)
}

// NeedsCaps reports whether its payouts count towards the hourly caps: no person has allowed them.
func (c Compensation) NeedsCaps() bool { return !slices.Contains(c.Approved, refunds) }

// Outcome is how a step ended.
type Outcome struct {
	// Spared means that the order is not needed for the shortfall. The step itself may still be Done.
	Done, Spared, ByHand bool
	Trouble              string
	Holds                []Hold
	Loss                 order.Loss
	RefundReference      string
}

// Finish records the outcome of the begun step.
func (c *Compensation) Finish(o Outcome, p Policy, now time.Time) {
	step := c.Begun
	switch {
	case o.Trouble != "":
		// It stays begun: it may have happened, and is tried again under the same key.
		c.Trouble = fmt.Sprintf("%s failed: %s", step, o.Trouble)
		if !slices.Contains(c.steps(), step) { // the plan changed meanwhile
			c.giveUp()
		}
		return
	case o.ByHand:
		c.ByHand = append(c.ByHand, step)
	case o.Done:
		c.Done = append(c.Done, step)
	}
	c.Begun = ""
	if o.Done && step == FreezeStock {
		c.Holds, c.GraceEnd = o.Holds, now.Add(p.GracePeriod)
	}
	if o.Done && step == ReleaseStock {
		c.Loss = o.Loss
	}
	if o.Spared && c.Plan != Dismissed {
		c.Plan = Fulfil
	}
}

// Spare lets the order go on, unless its stock may be gone.
func (c *Compensation) Spare() {
	if c.Cause != finding.Shortfall || c.Begun == ReleaseStock || c.Did(ReleaseStock) || c.Plan == Fulfil || c.Plan == Dismissed {
		return
	}
	c.Plan = Fulfil
	c.giveUp()
}

// giveUp ends the wait for a step that failed. If that was a freeze it may have happened, so it is
// left for a person to check, and undone like any other. No later step may pass for done: it is
// tried again, or dropped with its plan.
func (c *Compensation) giveUp() {
	switch {
	case c.Trouble == "" || c.Begun == "" || c.Begun == ReleaseStock:
	case !c.Begun.Queued():
		c.ByHand, c.Begun = append(c.ByHand, c.Begun), ""
	case !slices.Contains(c.steps(), c.Begun):
		c.Begun = ""
	}
	c.Trouble = ""
}
