package order

import "slices"

// IsOpen reports whether more may have to be done about the order, so that its record is needed.
func (o *Order) IsOpen(hasLiveTicket bool) bool {
	if hasLiveTicket || len(o.Raised) > 0 || o.holdsStock() {
		return true
	}
	s := o.story()
	if len(o.Losses) > 0 {
		return slices.ContainsFunc(o.Losses, s.isUnsettled)
	}
	if !s.cancelled.IsZero() {
		return s.kept() > 0 && s.sellerOwesCancellation()
	}
	return s.awaitsGoods()
}

// holdsStock is false for an unpaid hold that inventory has lost, which would never be heard of again.
func (o *Order) holdsStock() bool {
	r := o.Reservation
	return r != nil && (r.State == Confirmed || r.State == Held && r.Setback == nil)
}

func (s *story) isUnsettled(loss Loss) bool {
	return loss.isOpen() || loss.Refund != nil && s.unpaid(*loss.Refund) > 0
}

// awaitsGoods reports whether the buyer has committed to goods that the seller is not known to have sent.
func (s *story) awaitsGoods() bool {
	r := s.Reservation
	sent := r != nil && r.State == Shipped || !s.delivered.IsZero()
	nothingToSend := len(s.lines) > 0 && len(s.lines) >= s.lineCount && len(s.ordered()) == 0
	committed := s.kept() > 0 || r == nil && (s.cashOnDelivery || len(s.deducted) > 0)
	return committed && !sent && !nothingToSend
}
