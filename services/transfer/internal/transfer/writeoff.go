package transfer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// defaultWriteOffLimit is in a currency's major unit.
const defaultWriteOffLimit = 100

// WriteOffLimits are the most that one transfer's missing units may be worth, in each currency's
// minor unit, and still be written off without an exception.
type WriteOffLimits map[string]int64

// NewWriteOffLimits reads the limits that differ from the default, as decimals such as "99.50".
func NewWriteOffLimits(changed map[string]string) (WriteOffLimits, error) {
	limits := WriteOffLimits{}
	for code, decimal := range changed {
		currency := strings.ToUpper(code)
		if err := money.CheckCurrency(currency); err != nil {
			return nil, err
		}
		amount, err := money.Parse(decimal, currency)
		if err != nil {
			return nil, err
		}
		limits[currency] = amount
	}
	return limits, nil
}

func (limits WriteOffLimits) of(currency string) int64 {
	limit, changed := limits[currency]
	if changed {
		return limit
	}
	return defaultWriteOffLimit * int64(math.Pow10(money.Digits(currency)))
}

// Worth is the declared value of some of the line's units. It is zero if none was declared.
func (l Line) Worth(units int64) money.Money {
	return money.Money{Amount: units * l.Value.Amount, Currency: l.Value.Currency}
}

// FindsShortages reports whether the step compares what came with what was sent.
func (s Step) FindsShortages() bool { return s == CompleteTally || s == ConfirmReturn }

// Unvalued lists the SKUs that are under way with no declared value.
func (t Transfer) Unvalued() (skus []sku.Master) {
	for _, l := range t.Lines {
		if l.Underway > 0 && l.Value.Currency == "" {
			skus = append(skus, l.SKU)
		}
	}
	return skus
}

// fillValues gives each line with no declared value that of its product.
func (p *planner) fillValues(products map[sku.Master]money.Money) {
	for i := range p.Lines {
		l := &p.Lines[i]
		l.Value = cmp.Or(l.Value, products[l.SKU])
	}
}

// shortage is what a line's missing units are worth.
type shortage struct {
	SKU   sku.Master
	Worth money.Money
}

// exceededBy returns the SKUs whose shortages need an exception. The cheapest are written off
// first, until the next would take its currency's total over the limit.
func (limits WriteOffLimits) exceededBy(shortages []shortage) map[sku.Master]bool {
	slices.SortStableFunc(shortages, func(a, b shortage) int { return cmp.Compare(a.Worth.Amount, b.Worth.Amount) })
	totals := map[string]int64{}
	tooDear := map[sku.Master]bool{}
	for _, s := range shortages {
		currency := s.Worth.Currency
		totals[currency] += s.Worth.Amount
		tooDear[s.SKU] = totals[currency] > limits.of(currency)
	}
	return tooDear
}
