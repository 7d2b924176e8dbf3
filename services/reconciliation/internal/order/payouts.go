package order

import "slices"

// PaysOut reports whether the order has, or may get, a refund or coupon that statements should show.
func (o *Order) PaysOut() bool {
	return len(o.Losses) > 0 || slices.ContainsFunc(o.Events, func(e Event) bool { return e.Type == Refunded })
}

// EachRefund has every refund once: those that events have reported, and the losses with a booked
// one that none has.
func (o *Order) EachRefund() (reported []Event, unreported []Loss) {
	s := o.story()
	for _, loss := range o.Losses {
		if r := loss.Refund; r != nil && r.Money.Amount > 0 && !s.isReported(*r) {
			unreported = append(unreported, loss)
		}
	}
	return s.refunds, unreported
}

// MovesMoney is true of a payment and a refund.
func (t Type) MovesMoney() bool { return t == Paid || t == Refunded }
