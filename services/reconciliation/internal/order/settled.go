package order

import "slices"

// maxTopUps is how many payments are traced to the edits that called for them.
const maxTopUps = 20

// settlement is what some losses have left with the seller for good: the money for goods that were
// replaced, and what a person has entered less than the lines say.
type settlement struct {
	amount int64
	// slack is by how many minor units rounding can have moved what is left of the order.
	slack int64
	// isKnown is false if replaced goods have no price, and isProven if a loss with an entered amount has none.
	isKnown, isProven bool
}

func (s *story) settledBy(losses []Loss) settlement {
	settled := settlement{slack: s.rounded, isKnown: true, isProven: true}
	for i, loss := range losses {
		a := s.appraisalOf(loss, losses[:i])
		settled.slack += a.rounded
		switch isProven := a.doubt == "" && s.paidAsBilled(); {
		case loss.isReplaced() && !isProven:
			return settlement{}
		case loss.isReplaced():
			settled.amount += a.lost()
		case loss.isEntered() && isProven:
			settled.amount += a.lost() - loss.Refund.Money.Amount
		case loss.isEntered():
			settled.isProven = false
		}
	}
	return settled
}

// appraisalOf prices a past loss.
func (s *story) appraisalOf(loss Loss, earlier []Loss) appraisal {
	v, loss, doubt := s.versionFor(loss, s.kept()+booked([]Loss{loss}))
	if doubt != "" {
		return appraisal{doubt: doubt}
	}
	// Lines that were taken off later would leave its remaining units unaccounted for.
	whole := v.rewound()
	if whole.undoUntil(func() bool { return whole.has(loss.Remaining, nil) }) && whole.has(loss.Units, loss.Remaining) {
		v = whole
	}
	return v.rewound().appraise(loss, earlier)
}

// paidAsBilled reports whether the lines account for the payments: they come to what the order did at
// some time, leaving out top-ups for later edits, or a second payment that has been refunded.
func (s *story) paidAsBilled() bool {
	paid := sum(s.payments)
	if slices.Contains(s.totals, paid) || len(s.payments) > 1 && slices.Contains(s.totals, paid-s.refunds.unbooked) {
		return true
	}
	for _, topUp := range slices.Backward(s.payments[max(0, len(s.payments)-maxTopUps):]) {
		paid -= topUp.Money.Amount
		if paid == 0 || !s.roseBy(topUp.Money.Amount) {
			return false
		}
		if slices.Contains(s.totals, paid) {
			return true
		}
	}
	return false
}

// roseBy reports whether some edits have raised the order's total by an amount.
func (s *story) roseBy(amount int64) bool {
	earlier := map[int64]bool{}
	for _, total := range s.totals {
		if earlier[total-amount] {
			return true
		}
		earlier[total] = true
	}
	return false
}
