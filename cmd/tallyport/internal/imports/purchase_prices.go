package imports

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/money"
)

// orderPrices is what an order's SKUs cost once a request has taken effect, so that a dry run can say it too.
type orderPrices struct {
	id, reporting string
	// prices has the zero Price for a SKU with none.
	prices map[string]money.Price
	rates  map[string]money.Rate
}

// pricesAfter takes a nil order for one that is new.
func pricesAfter(order *transferv1.PurchaseOrder, wanted *filedOrder, reporting string) orderPrices {
	p := orderPrices{id: wanted.id, reporting: reporting, prices: map[string]money.Price{}, rates: map[string]money.Rate{}}
	earlier := map[string]money.Price{}
	for _, l := range order.GetLines() {
		price := operator.PriceOf(l)
		earlier[l.GetSku()] = price
		if l.GetExchangeRate() != "" {
			p.rates[price.Currency] = money.Rate(l.GetExchangeRate())
		}
		if l.GetReceived() > 0 || l.GetOrdered() > 0 && len(wanted.lines) == 0 {
			p.prices[l.GetSku()] = price
		}
	}
	for _, line := range wanted.lines {
		if line.GetUnitCost() != nil {
			earlier[line.GetSku()] = operator.PriceOf(line)
		}
		p.prices[line.GetSku()] = earlier[line.GetSku()]
	}
	if wanted.rate == "" {
		return p
	}
	foreign := p.foreignCurrencies()
	switch {
	case wanted.rateCurrency != "":
		p.rates[wanted.rateCurrency] = wanted.rate
	case len(foreign) == 1:
		p.rates[foreign[0]] = wanted.rate
	}
	return p
}

func (p orderPrices) foreignCurrencies() []string {
	foreign := map[string]bool{}
	for _, price := range p.prices {
		if price.Currency != "" && price.Currency != p.reporting {
			foreign[price.Currency] = true
		}
	}
	return slices.Sorted(maps.Keys(foreign))
}

func (p orderPrices) describedRates() (described []string) {
	for _, currency := range p.foreignCurrencies() {
		if p.rates[currency] != "" {
			described = append(described, p.rates[currency].Describe(currency, p.reporting))
		}
	}
	return described
}

// noteUnknownCosts says which units will have no known cost, and what to do about it.
func (p orderPrices) noteUnknownCosts(r *report) {
	var unpriced []string
	for _, master := range slices.Sorted(maps.Keys(p.prices)) {
		if p.prices[master].Currency == "" {
			unpriced = append(unpriced, master)
		}
	}
	if len(unpriced) > 0 {
		r.noteOrder(p.id, "there is no price for %s, so those units have no known cost: give it with `tallyport purchase amend %s FILE`", someOf(unpriced), p.id)
	}
	for _, currency := range p.foreignCurrencies() {
		if p.rates[currency] == "" {
			r.noteOrder(p.id, "its prices in %s have no exchange rate, so those units have no known cost: "+
				"give what 1 %[1]s is worth in %s with `tallyport purchase amend %s --currency %[1]s --exchange-rate RATE`", currency, p.reporting, p.id)
		}
	}
}

// noteOldPrices names the SKUs whose received units keep a price that the amendment changes.
func (p orderPrices) noteOldPrices(r *report, before *transferv1.PurchaseOrder) {
	var kept []string
	for _, l := range before.GetLines() {
		if l.GetReceived() > 0 && l.GetUnitCost() != nil && !operator.PriceOf(l).Same(p.prices[l.GetSku()]) {
			kept = append(kept, l.GetSku())
		}
	}
	if len(kept) > 0 {
		r.noteOrder(p.id, "the units of %s that have come keep the price that they came at: if that was wrong, run this again with --reprice-received", someOf(kept))
	}
}

func (r *report) noteOrder(id, format string, args ...any) {
	r.note(table.Place{Path: "purchase order " + id}, format, args...)
}

func someOf(skus []string) string {
	const shown = 10
	if len(skus) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(skus[:shown], ", "), len(skus)-shown)
	}
	return strings.Join(skus, ", ")
}
