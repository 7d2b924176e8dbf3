package remedy

import (
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Result is how a step's call ended.
type Result string

const (
	Done Result = "done"
	// ByHand means that there is no order system to take the step.
	ByHand Result = "by_hand"
	// Unsupported means that the order system lacks the call that removes lines.
	Unsupported Result = "unsupported"
	Failed      Result = "failed"
	// NotShort means that inventory did not need the order for a shortfall.
	NotShort Result = "not_short"
)

// Outcome is what a step's call has shown. With no Result it has shown nothing, and is made again.
type Outcome struct {
	Result Result `json:"result,omitzero"`
	Error  string `json:"error,omitzero"`
	// Goods is the order after a freeze or a release, and Released what the latter freed.
	Goods    Goods      `json:"goods,omitzero"`
	Released sku.Totals `json:"released,omitzero"`
	// MovedTo are its holds, if other warehouses have taken it over.
	MovedTo   []Hold `json:"moved_to,omitzero"`
	Reference string `json:"reference,omitzero"`
}

// Advance records the outcome of a step, if one is given, and begins the next. Both happen under the
// order's lock, so a refund is booked against what its events then say.
type Advance struct {
	Ticket   int64
	Order    finding.OrderKey
	Finished Step
	Outcome  Outcome
	// May says which steps the caller can take.
	May func(Step) bool

	// Begun is the step to take now, if there is one.
	Begun Step
}

func (c *Advance) needs(n *Needs) { n.addTicket(c.Ticket, c.Order) }

func (c *Advance) apply(b *Book) error {
	t, err := b.ticket(c.Ticket, c.Order)
	if err != nil {
		return err
	}
	k := b.casework(t)
	c.Begun = ""
	if c.Finished != "" && c.Finished == k.State.UnderWay() {
		k.finish(c.Finished, c.Outcome)
	}
	k.settle()
	// A refund is booked only on a book that was loaded for it, which the caller's next turn will be.
	for k.mayBegin(c.May) && (k.State != RefundDue || b.Spent != nil) {
		k.begin()
		k.settle()
	}
	if step := k.State.UnderWay(); step != "" && c.May(step) {
		c.Begun = step
	}
	return nil
}

func (k *casework) mayBegin(may func(Step) bool) bool {
	from, ready := k.Ready(k.book.Policy)
	return ready && k.State.takes(begin) && !from.After(k.book.Now) && may(k.Next())
}

func (k *casework) begin() {
	switch k.Next() {
	case ReleaseStock:
		k.Taking = k.proposal().Taking
		if k.Plan != Release { // recorded first, so that the release is never taken for a mismatch
			k.order.Lose(k.lossBy(k.Taking))
		}
	case PayRefund:
		if !k.bookPayout() {
			return
		}
	}
	k.fire(begin)
}

// bookPayout sets the refund and the coupon aside before the refund's call goes out, unless that
// would pass an hourly cap: then it trips the breaker.
func (k *casework) bookPayout() (booked bool) {
	proposal := k.proposal()
	payout := Payout{
		Number: len(k.order.Refunds()), Refund: proposal.Owed.Total, State: order.RefundBooked, Owed: proposal.Owed,
		Coupon: proposal.Coupon, Payments: k.order.PaymentReferences(),
	}
	entered := proposal.Owed.Doubt != ""
	if entered {
		payout.Refund = k.Consent.Entered
	}
	capped := !k.isApproved() && payout.Refund.Amount+payout.Coupon.Amount > 0
	if capped && !k.book.Policy.Allows(*k.book.Spent, payout.Refund, payout.Coupon) {
		k.book.tripBreaker()
		return false
	}

	k.Payout = payout
	loss := k.lossBy(Taking{})
	loss.HasCoupon = payout.Coupon.Amount > 0
	k.order.Lose(loss)
	if payout.Refund.Amount > 0 || entered {
		k.order.Book(k.ticket.ID, order.Refund{Key: k.ticket.Key(PayRefund), Money: payout.Refund, Entered: entered, Time: k.book.Now})
		k.record(Entry{Type: EntryRefundBooked, Amount: payout.Refund})
	}
	k.book.changes.Payouts = append(k.book.changes.Payouts, BookedPayout{Order: k.ticket.OrderKey, Payout: payout, Capped: capped})
	return true
}

func (k *casework) finish(step Step, o Outcome) {
	if len(o.MovedTo) > 0 {
		k.record(Entry{Type: EntryMoved, From: warehousesOf(k.Goods.Holds), To: warehousesOf(o.MovedTo)})
	}
	switch o.Result {
	case NotShort:
		k.letGo(notShort)
	case Failed:
		k.fail(step, o.Error)
	case Unsupported:
		k.awaitRemoval()
	case ByHand:
		k.record(Entry{Type: EntryStepByHand, Step: step})
		k.complete(step, o)
	case Done:
		k.record(Entry{Type: EntryStepDone, Step: step})
		k.complete(step, o)
	}
}

// awaitRemoval keeps the order frozen until a person has taken its lines off, or it would ship whole.
// Their approval, which has the step tried again, says that they have.
func (k *casework) awaitRemoval() {
	request := "the order system has no such call, so first take " + nameLines(k.Taking.Lines) + " off the order by hand"
	if asked := k.ticket.last(EntryStepFailed); asked != nil && asked.Note == request {
		k.finish(RemoveLines, Outcome{Result: Done})
		return
	}
	k.fail(RemoveLines, request)
}

// fail leaves the step to be tried again under the same key, since it may have happened.
func (k *casework) fail(step Step, why string) {
	if !k.fire(failed) {
		return
	}
	k.LastError = why
	k.record(Entry{Type: EntryStepFailed, Step: step, Note: why})
	if step == PayRefund {
		k.setRefund(order.RefundFailed, "")
	}
}

func (k *casework) complete(step Step, o Outcome) {
	trigger := done
	switch {
	case step == FreezeStock && len(o.MovedTo) > 0:
		k.Plan, trigger = Fulfil, moved
	case step == FreezeStock:
		k.Goods, k.GraceEnd = o.Goods, k.book.Now.Add(k.book.Policy.GracePeriod)
	case step == ReleaseStock && k.Plan != Release:
		k.order.Lose(order.Loss{Ticket: k.ticket.ID, Units: o.Goods.loose(o.Released), Remaining: o.Goods.remaining(nil), Lines: k.Taking.Lines, Unpaid: o.Goods.Unpaid})
		if k.Plan == PartialShipment {
			trigger = partReleased
		}
	case step == PayRefund && o.Result == ByHand:
		k.setRefund(order.RefundByHand, "")
	case step == PayRefund:
		k.setRefund(order.RefundPaid, o.Reference)
	}
	k.fire(trigger)
}
