package order

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/pkg/money"
)

// CheckRefund refuses an amount that a person has entered, if the record shows that it cannot be
// right. The error reads on after the name of the field.
func (o *Order) CheckRefund(amount money.Money) error {
	s := o.story()
	currency, limit, what := s.refundLimit(amount.Currency)
	switch {
	case amount.Currency != currency:
		return fmt.Errorf("is in %s, and the order in %s", amount.Currency, currency)
	case amount.Amount > max(0, limit):
		return fmt.Errorf("is more than the %s %s", money.Format(max(0, limit), currency), what)
	default:
		return nil
	}
}

// refundLimit is the most that can go back, in the wanted currency if the buyer has paid in that.
func (s *story) refundLimit(wanted string) (currency string, limit int64, what string) {
	currency = wanted
	if len(s.payments) > 0 && sumIn(s.payments, wanted) == 0 {
		currency = s.payments[0].Money.Currency
	}
	if len(s.payments) > 0 {
		return currency, sumIn(s.payments, currency) - s.refunded(), "that was paid and not refunded"
	}
	currency = cmp.Or(append(s.currencies(), wanted)...)
	if !s.wasPriced() {
		return currency, money.MaxAmount, "that any refund can be"
	}
	return currency, slices.Max(s.totals) - s.refunded(), "that the order came to, less its refunds"
}

// wasPriced reports whether all of the order's lines came, each with an amount.
func (s *story) wasPriced() bool {
	isUnpriced := func(e Event) bool { return e.Type == Created && e.lacksAmount() }
	return len(s.lines) >= max(1, s.lineCount) && !slices.ContainsFunc(s.events, isUnpriced)
}
