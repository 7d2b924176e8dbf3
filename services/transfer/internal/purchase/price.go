package purchase

import (
	"maps"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
)

// EarlierPrice is a price that a line had while the order's receipts up to a number came.
type EarlierPrice struct {
	Cost    money.Price `json:"cost"`
	Through int         `json:"through"`
}

// Price is a line's cost, with the rate of its currency.
func (o Order) Price(l Line) money.Price { return o.withRate(l.Cost) }

// PriceIn is the price of a SKU in the receipt with a number: the one of its time or, if there was
// none, the first that was given later.
func (o Order) PriceIn(receipt int, master sku.Master) money.Price {
	for _, earlier := range o.EarlierPrices[master] {
		if receipt <= earlier.Through {
			return o.withRate(earlier.Cost)
		}
	}
	return o.Price(o.line(master))
}

func (o Order) withRate(price money.Price) money.Price {
	price.Rate = o.Rates[price.Currency]
	return price
}

// Rate is the one rate that the lines' prices have. It is empty if they have several.
func (o Order) Rate() money.Rate {
	rates := map[string]money.Rate{}
	var last money.Rate
	for _, l := range o.Lines {
		rate, hasRate := o.Rates[l.Cost.Currency]
		if hasRate {
			rates[l.Cost.Currency], last = rate, rate
		}
	}
	if len(rates) > 1 {
		return ""
	}
	return last
}

// settlePrices follows a step's changes to the lines.
func (p *planner) settlePrices(c Command, reporting string) error {
	keptAny := p.keepEarlierPrices()
	switch {
	case c.Reprice:
		p.reprice(c.Items)
	case keptAny:
		p.note("what has come keeps its price")
	}
	if c.Rate == "" {
		return nil
	}
	return p.setRate(c, reporting)
}

// keepEarlierPrices leaves the receipts so far at their price, on each line whose price has changed.
// It reports whether any of those lines has had goods.
func (p *planner) keepEarlierPrices() (keptAny bool) {
	for _, before := range p.order.Lines {
		if before.Cost.Currency == "" || before.Cost == p.line(before.SKU).Cost {
			continue
		}
		keptAny = keptAny || p.line(before.SKU).Received > 0
		earlier := p.order.EarlierPrices[before.SKU]
		covered := 0
		if len(earlier) > 0 {
			covered = earlier[len(earlier)-1].Through
		}
		if p.order.Receipts > covered {
			p.order.EarlierPrices[before.SKU] = append(slices.Clip(earlier), EarlierPrice{Cost: before.Cost, Through: p.order.Receipts})
		}
	}
	return keptAny
}

// reprice has the prices of the items, or all if they have none, hold for what has come too.
func (p *planner) reprice(items []Item) {
	priced := slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return item.Cost.Currency == "" })
	for _, item := range priced {
		delete(p.order.EarlierPrices, item.SKU)
	}
	if len(priced) == 0 {
		maps.DeleteFunc(p.order.EarlierPrices, func(master sku.Master, _ []EarlierPrice) bool { return p.line(master).Cost.Currency != "" })
	}
	p.notePricing("what has come is repriced")
}

// setRate gives one currency its rate. Each currency has its own, so a line that moves to another
// never takes the rate with it.
func (p *planner) setRate(c Command, reporting string) error {
	currency, err := p.currencyOfRate(c, reporting)
	if err != nil {
		return err
	}
	rate, err := cost.RateOf(currency, c.Rate, reporting)
	if err != nil {
		return apierr.Invalid("exchange_rate", "%v", err)
	}
	if rate == "" || rate == p.order.Rates[currency] {
		return nil
	}
	p.order.Rates[currency] = rate
	if c.Step == Amend {
		p.notePricing("a new exchange rate")
	}
	return nil
}

// currencyOfRate is the one that the command names, or else the only one of the lines that needs a rate.
func (p *planner) currencyOfRate(c Command, reporting string) (string, error) {
	used := map[string]bool{}
	for _, l := range p.lines {
		if l.Cost.Currency != "" {
			used[l.Cost.Currency] = true
		}
	}
	if c.RateCurrency != "" {
		if len(used) > 0 && !used[c.RateCurrency] && !p.hadPriceIn(c.RateCurrency) {
			return "", apierr.Invalid("rate_currency", "is %s, but none of the order's prices is", c.RateCurrency)
		}
		return c.RateCurrency, nil
	}
	foreign := slices.DeleteFunc(slices.Sorted(maps.Keys(used)), func(currency string) bool { return currency == reporting })
	switch {
	case len(foreign) > 1:
		return "", apierr.Invalid("rate_currency", "is needed, since the lines are in %s: give their rates one at a time", strings.Join(foreign, " and "))
	case len(foreign) == 1:
		return foreign[0], nil
	case len(used) == 0 && c.Rate != "1":
		return "", apierr.Invalid("rate_currency", "is needed with exchange_rate, since no line has a unit_cost")
	default:
		return reporting, nil
	}
}

func (p *planner) hadPriceIn(currency string) bool {
	for _, earlier := range p.order.EarlierPrices {
		if slices.ContainsFunc(earlier, func(e EarlierPrice) bool { return e.Cost.Currency == currency }) {
			return true
		}
	}
	return false
}

// priceClosed amends a closed order, which takes prices and nothing else.
func (p *planner) priceClosed(c Command) error {
	ended := &EndedError{Order: p.order.ID, State: p.order.State, Step: c.Step}
	newSupplier := c.Supplier != "" && c.Supplier != p.order.Supplier
	newETA := !c.ETA.IsZero() && !c.ETA.Equal(p.order.ETA)
	if newSupplier || newETA {
		return ended
	}
	for _, item := range c.Items {
		l := p.line(item.SKU)
		if item.Quantity != l.Ordered && item.Quantity != l.Received {
			return ended
		}
		if item.Cost.Currency == "" || item.Cost.Same(l.Cost) {
			continue
		}
		if l.Cost.Currency != "" && l.Received > 0 && !c.Reprice {
			return apierr.Invalid("reprice_received", "is needed to change the price of %s: the order is closed, and what has come keeps its price without it", l.SKU)
		}
		l.Cost = item.Cost
		p.pricing = true
		p.keep(l)
	}
	if p.pricing {
		p.note("priced after closing")
	}
	return nil
}

// checkTotals refuses a line that is worth more than can be added up. Its message names no price,
// since a warehouse's receipt may be the cause.
func (o Order) checkTotals(reporting string) error {
	for _, l := range o.Lines {
		fits := cost.Fits(o.Price(l), max(l.Ordered, l.Received), reporting)
		for _, earlier := range o.EarlierPrices[l.SKU] {
			fits = fits && cost.Fits(o.withRate(earlier.Cost), l.Received, reporting)
		}
		if !fits {
			return apierr.Invalid("lines", "make %s worth more than %d minor units: check its quantity, its unit_cost and the exchange_rate", l.SKU, money.MaxValue)
		}
	}
	return nil
}
