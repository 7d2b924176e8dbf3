package order

import "slices"

// forOthersChanges is what the buyer is owed for a cancellation, an edit or a release that was not Tallyport's.
func (s *story) forOthersChanges(excess int64, isKnown bool) (owed debt, isOwed bool) {
	const cancelled, reduced = "it was cancelled", "it was paid for goods that the buyer will not get"
	isCancelled := !s.cancelled.IsZero() && !slices.ContainsFunc(s.Losses, Loss.endsOrder)
	switch {
	case !s.cancelled.IsZero() && !s.sellerOwesCancellation():
		return debt{}, false
	case isKnown && excess > 0 && isCancelled:
		return debt{excess, cancelled}, true
	case isKnown && excess > 0:
		return debt{excess, reduced}, true
	case isCancelled && !s.refundedCancellation() && !isKnown:
		return debt{0, cancelled}, true
	// With nothing left to ship, a cancellation can only be of the whole.
	case isCancelled && !s.refundedCancellation() && len(s.Losses) == 0 && !s.holdsStock() && !s.hasReleasedOthers():
		return debt{s.kept(), cancelled}, true
	default:
		return debt{0, reduced}, !isKnown && s.refunds.unbookedEvents < s.refundsCalledFor(isCancelled)
	}
}

// refundsCalledFor counts the occasions for a refund that Tallyport has not booked. Where no amount
// can be checked, each needs a refund of its own.
func (s *story) refundsCalledFor(isCancelled bool) (count int) {
	for i, loss := range s.Losses {
		if !loss.isAbandoned() {
			continue
		}
		if a := s.appraisalOf(loss, s.Losses[:i]); a.doubt != "" || a.lost() > 0 {
			count++
		}
	}
	if isCancelled {
		count++
	}
	if s.wasReducedByOthers() && (!isCancelled || s.hasOthersEdit()) {
		count++
	}
	return count
}

// hasOthersEdit reports whether goods that no loss names have been taken off the order since it was paid.
func (s *story) hasOthersEdit() bool {
	lost := map[Item]bool{}
	for _, loss := range s.Losses {
		for _, line := range loss.Lines {
			lost[line.Item] = true
		}
	}
	return slices.ContainsFunc(s.edits, func(e edit) bool {
		isReduced := e.before.Money.Amount > 0 && e.before.Quantity > s.lines[e.position].Quantity
		return isReduced && !lost[e.before.Item] && e.time.After(s.payments[0].Time)
	})
}

// wasReducedByOthers reports whether someone else has taken units off the order since it was paid.
func (s *story) wasReducedByOthers() bool {
	return s.hasReleasedOthers() && s.amended.After(s.payments[0].Time)
}

// hasReleasedOthers reports whether inventory has given back units that no compensation took.
func (s *story) hasReleasedOthers() bool {
	if s.Reservation == nil || slices.ContainsFunc(s.Losses, func(l Loss) bool { return len(l.Units) == 0 }) {
		return false
	}
	others := s.Reservation.Released
	for _, loss := range s.Losses {
		others = without(others, loss.Units)
	}
	return len(others) > 0
}

// refundedCancellation reports whether a refund has been reported that the edits before the cancellation do not explain.
func (s *story) refundedCancellation() bool {
	last := len(s.refunds.reported) - 1
	if s.refunds.unbooked == 0 {
		return false
	}
	return !s.refunds.reported[last].Time.Before(s.cancelled) || s.kept()+booked(s.Losses) < min(sum(s.payments), sum(s.lines))
}
