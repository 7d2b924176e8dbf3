package remedy

import (
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// casework is a compensation with all that its rules look at.
type casework struct {
	*Compensation
	book   *Book
	ticket *Ticket
	order  *order.Order
}

func (b *Book) casework(t *Ticket) *casework {
	return &casework{Compensation: t.Compensation, book: b, ticket: t, order: b.Orders[t.OrderKey]}
}

func (b *Book) record(t *Ticket, e Entry) {
	e.Time = b.Now
	t.History = append(t.History, e)
}

func (k *casework) record(e Entry) { k.book.record(k.ticket, e) }

// settle takes the transitions that follow from how things stand, until none does.
func (k *casework) settle() {
	for moving := true; moving; {
		k.noteRefund()
		k.propose()
		moving = k.followRecord()
	}
	if loss := k.order.LossOf(k.ticket.ID); loss != nil && k.State == Ended {
		loss.State = order.LossClosed
		if k.Plan.replaces() {
			loss.State = order.LossReplaced
		}
	}
}

// followRecord takes at most one transition, and reports whether it did.
func (k *casework) followRecord() bool {
	switch {
	case k.State.takes(withdrawn) && k.isWithdrawn():
		k.withdraw()
		return true
	case k.Plan.replaces() && k.State.takes(replaced):
		return k.fire(replaced)
	case k.State == RefundDue && k.proposal().Owed.Doubt != "" && !k.mayPayEntered():
		return k.fire(doubted)
	// There is nothing to call for, or the refund that seemed to fail has been reported.
	case k.State == Refunding && k.Payout.Refund.Amount == 0,
		k.State == RefundFailed && k.Payout.State == order.RefundPaid,
		k.State == IssuingCoupon && k.Payout.Coupon.Amount == 0:
		return k.fire(done)
	default:
		return false
	}
}

func (k *casework) mayPayEntered() bool {
	return k.isApproved() && k.Consent.Reported == k.refundsReported() && k.order.CheckRefund(k.Consent.Entered) == nil
}

func (k *casework) refundsReported() int {
	reported, _ := k.order.EachRefund()
	return len(reported)
}

// unreported is the part of the booked refund that no event has reported.
func (k *casework) unreported() money.Money {
	_, losses := k.order.EachRefund()
	for _, loss := range losses {
		if loss.Ticket == k.ticket.ID {
			return loss.Refund.Money
		}
	}
	return money.Money{}
}

// isWithdrawn reports whether the order has a cancellation whose sender owes the refund.
func (k *casework) isWithdrawn() bool {
	switch {
	case k.Plan == Release:
		return true
	// After its own cancellation, any other looks like it.
	case (k.State == RefundDue || k.State == InDoubt) && k.Plan != PartialShipment, k.State == Released && k.ticket.hasTried(CancelOrder):
		return false
	default:
		return isWithdrawn(k.order, k.ticket.Kind)
	}
}

// isWithdrawn leaves out a cancellation from before a late payment, which only followed the expiry.
func isWithdrawn(o *order.Order, cause finding.Kind) bool {
	cancelled, afterPayments := o.Cancellation()
	return afterPayments || cancelled && cause == finding.Shortfall
}

func (t *Ticket) hasTried(step Step) bool {
	for _, e := range t.History {
		if e.Step == step {
			return true
		}
	}
	return false
}

// withdraw leaves only the release to do, if that.
func (k *casework) withdraw() {
	if k.Plan != Release {
		k.record(Entry{Type: EntryWithdrawn})
	}
	k.Plan = Release
	k.order.Forget(k.ticket.ID)
	k.fire(withdrawn)
}

// letGo ends a compensation that is not needed after all, if its state allows that.
func (k *casework) letGo(trigger Trigger) {
	if k.fire(trigger) {
		k.Plan, k.Taking = Fulfil, Taking{}
		k.order.Forget(k.ticket.ID)
		k.record(Entry{Type: EntrySpared})
	}
}

// noteRefund keeps the ticket's word on the refund the same as the order's.
func (k *casework) noteRefund() {
	loss := k.order.LossOf(k.ticket.ID)
	if loss == nil || loss.Refund == nil || loss.Refund.Money.Amount == 0 {
		return
	}
	state := k.order.RefundState(*loss.Refund)
	if state == order.RefundPaid && k.Payout.State != state && loss.Refund.State != state {
		k.record(Entry{Type: EntryRefundReported, Amount: k.Payout.Refund})
	}
	k.Payout.State = state
}

// setRefund records what the order system has made of the refund.
func (k *casework) setRefund(state order.RefundState, reference string) {
	loss := k.order.LossOf(k.ticket.ID)
	if loss == nil || loss.Refund == nil {
		return
	}
	loss.Refund.State = state
	if reference != "" {
		loss.Refund.Reference = reference
	}
}
