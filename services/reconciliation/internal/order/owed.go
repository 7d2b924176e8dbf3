package order

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/money"
)

// maxLookBack is how many older versions of an order are tried against its money.
const maxLookBack = 8

// Owed is what a loss entitles the buyer to: an amount that the record proves, or a doubt.
type Owed struct {
	// Total has no currency if nothing was paid, or if it is in doubt.
	Total money.Money `json:"total,omitzero"`
	// Items add up to Total.
	Items []OwedItem `json:"items,omitzero"`
	Doubt Doubt      `json:"doubt,omitzero"`
}

// Owed works out the refund for a loss, which need not be recorded yet. It prices the lost units by
// the order's lines, and takes that as proven if the money on record agrees.
func (o *Order) Owed(loss Loss) Owed { return o.story().owed(loss) }

func (s *story) owed(loss Loss) Owed {
	switch {
	case loss.isReplaced():
		return Owed{}
	case loss.isEntered():
		return Owed{Total: loss.Refund.Money, Items: withTerm(nil, OwedEntered, loss.Refund.Money.Amount)}
	case len(s.payments) == 0 && (loss.Unpaid || s.cashOnDelivery):
		return Owed{}
	case len(s.payments) == 0:
		return Owed{Doubt: NoPayment}
	case len(s.currencies()) > 1:
		return Owed{Doubt: MixedCurrencies}
	case s.mayRepeatPayment():
		return Owed{Doubt: UnclearPayments}
	}
	c := s.claimOf(loss)
	if c.kept <= 0 {
		return c.proven(0, nil)
	}
	if len(s.lines) == 0 {
		return c.withoutLines(loss)
	}
	v, loss, doubt := s.versionFor(loss, c.kept)
	if doubt != "" {
		return Owed{Doubt: doubt}
	}
	return c.settle(v, loss)
}

// mayRepeatPayment reports whether two sources may have reported one payment, one of them without its reference.
func (s *story) mayRepeatPayment() bool {
	unnamed := slices.ContainsFunc(s.payments, func(e Event) bool { return e.Payment == "" })
	return len(s.payments) > 1 && unnamed && sum(s.payments) > slices.Max(s.totals)
}

// claim is the money that stood against one loss before its own refund.
type claim struct {
	*story
	earlier    []Loss
	settled    settlement
	paid, kept int64
}

func (s *story) claimOf(loss Loss) claim {
	position := slices.IndexFunc(s.Losses, func(l Loss) bool { return l.Ticket == loss.Ticket })
	if position < 0 {
		position = len(s.Losses)
	}
	earlier := s.Losses[:position]
	return claim{story: s, earlier: earlier, settled: s.settledBy(earlier), paid: sum(s.payments), kept: s.kept() + booked(s.Losses[position:])}
}

func (c claim) proven(amount int64, items []OwedItem) Owed {
	return Owed{Total: money.Money{Amount: amount, Currency: c.payments[0].Money.Currency}, Items: items}
}

// allThatIsKept is for a buyer who gets nothing, of an order whose lines have no amounts.
func (c claim) allThatIsKept() Owed {
	return c.proven(c.kept, withTerm(withTerm(nil, OwedPayment, c.paid), OwedEarlierRefund, c.kept-c.paid))
}

// withoutLines is for an order of which only the payments and the reservation are known.
func (c claim) withoutLines(loss Loss) Owed {
	hasStrays := c.Reservation != nil && len(loss.Units) > 0 && len(without(c.Reservation.Released, loss.Units)) > 0
	if len(loss.Remaining) > 0 || len(c.earlier) > 0 || hasStrays || !c.delivered.IsZero() {
		return Owed{Doubt: UnpricedLines}
	}
	return c.allThatIsKept()
}

// settle prices a loss on the version before its report. If the money does not balance with that, it
// tries those around it, since a report is several edits that may come apart.
func (c claim) settle(v *version, loss Loss) Owed {
	whole := v.rewound()
	first := whole.appraise(loss, c.earlier)
	owed, balances := c.weigh(whole, first, loss)
	for step := 0; !balances && step < maxLookBack && v.has(loss.Units, loss.Remaining); step++ {
		a := v.appraise(loss, c.earlier)
		if other, balanced := c.weigh(v, a, loss); balanced && len(without(a.strays, first.strays)) == 0 {
			return other
		}
		if len(v.edits) == 0 {
			break
		}
		v.stepBack()
	}
	return owed
}

// weigh holds a loss's price in one version against the money, and reports whether the two balance.
func (c claim) weigh(v *version, a appraisal, loss Loss) (owed Owed, balances bool) {
	lost, spare := a.lost(), c.kept-a.received-c.settled.amount
	switch {
	case a.doubt != "":
		return Owed{Doubt: a.doubt}, false
	case !c.settled.isKnown:
		return Owed{Doubt: EarlierLoss}, false
	case !v.isPriced():
		return c.allThatIsKept(), false
	case spare >= 0 && max(spare-lost, lost-spare) <= c.settled.slack:
		return c.proven(spare, withTerm(a.items, OwedRounding, spare-lost)), true
	// A buyer who had not paid yet has since paid for the rest alone.
	case spare == 0 && c.kept == c.paid && (loss.Unpaid || c.cashOnDelivery):
		return c.proven(0, withTerm(a.items, OwedNotPaid, -lost)), true
	// The rest is for lines that someone else has taken off, and has yet to refund.
	case spare > lost && lost >= 0 && c.paidAsBilled():
		return c.proven(lost, a.items), false
	case spare > lost && c.paid > v.total:
		return Owed{Doubt: Overpaid}, false
	case a.getsNothing && len(a.strays) == 0 && spare < lost:
		total := min(lost, c.kept)
		notPaid := min(lost-total, max(0, v.total-c.paid))
		return c.proven(total, withTerm(withTerm(a.items, OwedNotPaid, -notPaid), OwedEarlierRefund, total+notPaid-lost)), false
	case c.paid < v.total:
		return Owed{Doubt: Underpaid}, false
	default:
		return Owed{Doubt: EarlierRefund}, false
	}
}
