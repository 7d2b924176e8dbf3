package order

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Owed is what a loss entitles the buyer to: an amount that the record proves, or a doubt.
type Owed struct {
	// Total has no currency if nothing was paid, or if it is in doubt.
	Total money.Money `json:"total,omitzero"`
	// Items add up to Total.
	Items []OwedItem `json:"items,omitzero"`
	Doubt Doubt      `json:"doubt,omitzero"`
}

// OwedItem is one term of the sum. It is below zero where it lowers the refund.
type OwedItem struct {
	Kind OwedKind `json:"kind"`
	Item
	Quantity int64 `json:"quantity,omitzero"`
	Amount   int64 `json:"amount"`
}

// OwedKind is what a term is for.
type OwedKind string

const OwedGoods OwedKind = "goods"

// Doubt is why the record proves no amount.
type Doubt string

const (
	NoPayment       Doubt = "no_payment"
	MixedCurrencies Doubt = "mixed_currencies"
	UnclearPayments Doubt = "unclear_payments"
	UnpricedLines   Doubt = "unpriced_lines"
	EarlierRefund   Doubt = "earlier_refund"
	Overpaid        Doubt = "overpaid"
)

var doubts = map[Doubt]string{
	NoPayment:       "no payment is on record",
	MixedCurrencies: "its payments are not all in the order's currency",
	UnclearPayments: "a payment without a reference may be a second report of another",
	UnpricedLines:   "only part of the order is lost, and its lines' amounts are not all on record",
	EarlierRefund:   "only part of the order is lost, and an earlier refund may have been for that part",
	Overpaid:        "more was paid than the order comes to",
}

// Explain words the doubt, to follow "since".
func (d Doubt) Explain() string { return doubts[d] }

// Explain words how the total was worked out.
func (o Owed) Explain() string { return "" }

// Owed works out the refund for a loss, which need not be recorded yet.
func (o *Order) Owed(loss Loss) Owed {
	s := o.story()
	paid, kept, total := sum(s.payments), max(0, s.kept()), s.total()
	unnamed := slices.ContainsFunc(s.payments, func(e Event) bool { return e.Payment == "" })
	switch partial := s.partial(loss); {
	case len(s.payments) == 0 && (loss.Unpaid || s.cashOnDelivery):
		return Owed{}
	case len(s.payments) == 0:
		return Owed{Doubt: NoPayment}
	case len(s.currencies()) > 1:
		return Owed{Doubt: MixedCurrencies}
	case len(s.payments) > 1 && unnamed && (!s.priced() || paid > slices.Max(s.totals)):
		return Owed{Doubt: UnclearPayments}
	case partial && !s.priced():
		return Owed{Doubt: UnpricedLines}
	case partial && kept > 0 && kept < min(paid, total.Amount):
		return Owed{Doubt: EarlierRefund}
	case partial:
		kept = min(kept, s.worth(loss.Units))
	case s.priced() && kept > total.Amount:
		return Owed{Doubt: Overpaid}
	}
	return Owed{Total: money.Money{Amount: kept, Currency: s.payments[0].Money.Currency}, Items: []OwedItem{{Kind: OwedGoods, Amount: kept}}}
}

// CheckRefund refuses an amount that a person has entered, if the record shows that it cannot be
// right. The error reads on after the name of the field.
func (o *Order) CheckRefund(amount money.Money) error {
	s := o.story()
	if currencies := s.currencies(); len(currencies) > 0 && !slices.Contains(currencies, amount.Currency) {
		return fmt.Errorf("is in %s, and the order in %s", amount.Currency, currencies[0])
	}
	if len(s.payments) > 0 && amount.Amount > max(0, s.kept()) {
		return fmt.Errorf("is more than the %s that was paid and not refunded", money.Format(max(0, s.kept()), amount.Currency))
	}
	return nil
}

// priced reports whether the order's total is known.
func (s *story) priced() bool { return s.total().Currency != "" && len(s.lines) >= s.lineCount }

// partial reports whether the buyer gets some of the order in spite of a loss.
func (s *story) partial(loss Loss) bool {
	return len(loss.Remaining) > 0 || slices.ContainsFunc(s.lines, func(line Event) bool { return line.PlatformFulfilled })
}

// worth is what the buyer paid for some units, in whole kits.
func (s *story) worth(units sku.Totals) (amount int64) {
	left := maps.Clone(units)
	for _, line := range s.lines {
		parts, lost := s.parts(line), line.Quantity
		if !line.needsStock() || parts == nil {
			continue
		}
		for _, part := range parts {
			lost = min(lost, left[part.SKU]/part.Quantity)
		}
		if lost > 0 {
			left.Add(parts, -lost)
			amount += line.share(lost)
		}
	}
	return amount
}

// share is what some of a line's units come to.
func (e Event) share(units int64) int64 { return money.Share(e.Money.Amount, units, e.Quantity) }
