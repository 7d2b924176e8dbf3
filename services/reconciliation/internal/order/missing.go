package order

import (
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// debt is money that should have gone back to the buyer. Its amount is 0 if that is not known.
type debt struct {
	amount int64
	why    string
}

// refundMissing raises one finding for all that the buyer is still owed. It reports whether the
// record shows what the buyer should be left paying.
func (j *judge) refundMissing(currency string) (isAccounted bool) {
	var debts []debt
	for _, r := range j.Refunds() {
		switch unpaid := j.unpaid(r); {
		case unpaid == 0 || r.State == RefundBooked:
		case r.State == RefundFailed:
			debts = append(debts, debt{unpaid, "its refund failed"})
		case r.State == RefundByHand:
			debts = append(debts, debt{unpaid, "its refund was left to a person"})
		default:
			debts = append(debts, debt{unpaid, "less was reported than its refund was booked for"})
		}
	}
	unbooked, isAccounted := j.unbooked()
	debts = append(debts, unbooked...)
	if len(debts) > 0 {
		j.raise(finding.RefundMissing, "%s", describeDebts(debts, currency))
	}
	return isAccounted
}

func describeDebts(debts []debt, currency string) string {
	total, prefix := money.Money{Currency: currency}, ""
	var reasons []string
	for _, d := range debts {
		total.Amount += d.amount
		if d.amount == 0 {
			prefix = "at least "
		}
		if !slices.Contains(reasons, d.why) {
			reasons = append(reasons, d.why)
		}
	}
	if total.Amount == 0 {
		return "a refund is owed: " + strings.Join(reasons, "; ")
	}
	return prefix + total.String() + " was not refunded: " + strings.Join(reasons, "; ")
}

const notBooked = "its stock was taken away, and no refund was booked"

// unbooked returns what the buyer is owed beside the booked refunds.
func (j *judge) unbooked() (debts []debt, isAccounted bool) {
	if j.kept() <= 0 || len(j.Losses) == 0 && !j.sellerOwesCancellation() {
		return nil, j.kept() <= 0 || !j.cancelled.IsZero()
	}
	abandoned, isInDoubt := j.abandoned()
	if slices.ContainsFunc(j.Losses, Loss.isOpen) { // whose compensation will see to the rest
		return abandoned, true
	}
	excess, isKnown := j.excess()
	switch {
	// A refund of exactly what the lost units cost has settled them, whenever it was made.
	case isInDoubt && (!isKnown || excess != 0 || j.refunds.unbooked == 0):
		return abandoned, true
	case isKnown && excess > 0 && slices.ContainsFunc(j.Losses, Loss.isAbandoned):
		return []debt{{excess, notBooked}}, true
	case !isKnown && len(abandoned) > 0:
		return abandoned, true
	}
	owed, isOwed := j.forOthersChanges(excess, isKnown)
	if isOwed && j.settled(Payments, stamp.Latest(j.cancelled, j.lastChange()).Add(j.paymentWindow)) {
		return []debt{owed}, true
	}
	return nil, isKnown || isOwed
}

// sellerOwesCancellation is false for a cancellation that a marketplace refunds by itself.
func (s *story) sellerOwesCancellation() bool {
	isPlatforms := func(e Event) bool {
		return e.Type == Cancelled && (e.RefundedBy == ByPlatform || e.isVague())
	}
	return !s.cancelled.IsZero() && !slices.ContainsFunc(s.events, isPlatforms)
}

// lastChange is when the order's lines, payments or, after a loss, its stock last changed.
func (s *story) lastChange() time.Time {
	last := stamp.Latest(s.amended, s.payments[len(s.payments)-1].Time)
	if s.Reservation != nil && len(s.Losses) > 0 {
		last = stamp.Latest(last, s.Reservation.UpdateTime)
	}
	return last
}

// abandoned returns the losses that ended with no refund booked, and have had none reported since.
func (s *story) abandoned() (debts []debt, isInDoubt bool) {
	for _, loss := range s.Losses {
		if !loss.isAbandoned() || s.refunds.unbooked > loss.RefundedBefore {
			continue
		}
		switch owed := s.owed(loss); {
		case owed.Doubt != "":
			debts, isInDoubt = append(debts, debt{0, notBooked + ", since " + owed.Doubt.Explain()}), true
		case owed.Total.Amount > 0:
			debts = append(debts, debt{owed.Total.Amount, notBooked})
		}
	}
	return debts, isInDoubt
}

// excess is what the seller has kept beyond the price of all that the buyer gets, if the record shows that.
func (s *story) excess() (amount int64, isKnown bool) {
	a, settled := s.appraiseEnd(s.coming()), s.settledBy(s.Losses)
	amount = s.kept() - a.received - settled.amount
	// A buyer who had not paid yet may have paid for the rest alone.
	paidLater := s.cashOnDelivery || slices.ContainsFunc(s.Losses, func(l Loss) bool { return l.Unpaid })
	isBilled := s.paidAsBilled() || a.getsNothing || paidLater && amount == 0
	if a.doubt != "" || !settled.isProven || !isBilled {
		return 0, false
	}
	if max(amount, -amount) <= settled.slack && !a.getsNothing {
		return 0, true
	}
	return amount, true
}

// coming is the units of stock that the buyer has had, or is still to get.
func (s *story) coming() sku.Totals {
	r, last := s.Reservation, s.lastLoss()
	switch {
	case last != nil && last.endsOrder():
		return last.Remaining
	case !s.cancelled.IsZero() && (r == nil || s.holdsStock() && r.ShipTime.IsZero()):
		return nil
	case r == nil:
		return last.Remaining
	default:
		return r.Demand
	}
}

// appraiseEnd prices what the buyer gets after every loss.
func (s *story) appraiseEnd(coming sku.Totals) appraisal {
	v := s.latest()
	if !v.undoUntil(func() bool { return v.has(coming, nil) }) {
		return appraisal{doubt: UnitsDiffer}
	}
	v = v.rewound()
	a := v.appraise(Loss{Remaining: coming}, s.Losses)
	// The losses' lines only help to tell which lines are left.
	if a.doubt != "" && !slices.ContainsFunc(s.Losses, Loss.isReplaced) {
		return v.appraise(Loss{Remaining: coming}, nil)
	}
	return a
}
