package order

import "slices"

// PaysOut reports whether the order has, or may get, a refund or coupon that statements should show.
func (o *Order) PaysOut() bool {
	return len(o.Losses) > 0 || slices.ContainsFunc(o.Events, func(e Event) bool { return e.Type == Refunded })
}

// EachRefund has every refund once: those that events have reported, and the losses with a booked
// one, for as much of it as none has.
func (o *Order) EachRefund() (reported []Event, unreported []Loss) {
	s := o.story()
	for _, loss := range o.Losses {
		if loss.Refund != nil && s.unreported(*loss.Refund) > 0 {
			rest := *loss.Refund
			rest.Money.Amount = s.unreported(rest)
			loss.Refund = &rest
			unreported = append(unreported, loss)
		}
	}
	return s.refunds.reported, unreported
}

// MovesMoney is true of a payment and a refund.
func (t Type) MovesMoney() bool { return t == Paid || t == Refunded }
