package amazon

import (
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// Amazon's totals, grandTotal and proceedsTotal, are what the seller receives. They may lack a tax
// that Amazon withholds, and may hold a tip that changes later. What the buyer paid is added up
// from the breakdowns instead.

type price struct {
	Amount   platform.Decimal `json:"amount"`
	Currency string           `json:"currencyCode"`
}

// size leaves out the sign, which the model does not settle for a discount.
func (p price) size() int64 {
	return min(platform.Decimal(strings.TrimPrefix(string(p.Amount), "-")).In(p.Currency), money.MaxAmount)
}

type breakdown struct {
	Type     string `json:"type"`
	Subtotal price  `json:"subtotal"`
}

type orderProceeds struct {
	Total      price       `json:"grandTotal"`
	Breakdowns []breakdown `json:"breakdowns"`
}

type itemProceeds struct {
	Total      price       `json:"proceedsTotal"`
	Breakdowns []breakdown `json:"breakdowns"`
}

// taxRule is whether a marketplace's prices include tax.
type taxRule int

const (
	taxUnknown taxRule = iota
	taxOnTop
	taxIncluded
)

func taxRuleOf(country string) taxRule {
	switch country {
	case "":
		return taxUnknown
	case "US", "CA":
		return taxOnTop
	default:
		return taxIncluded
	}
}

// bill is what the buyer was charged for an item, or for a whole order.
type bill struct {
	order.Charges
	// other is gift wrap and fees, which are left unexplained.
	other int64
}

func (b bill) total() int64 { return b.Total() + b.other }

// billOf adds breakdowns up. goods stands in for a missing ITEM, and proceeds is Amazon's total of them.
func billOf(parts []breakdown, goods int64, proceeds price, rule taxRule) bill {
	var b bill
	for _, part := range parts {
		switch amount := part.Subtotal.size(); part.Type {
		case "ITEM":
			b.Goods += amount
		case "DISCOUNT":
			b.Discount += amount
		case "SHIPPING":
			b.Postage += amount
		case "TAX":
			b.Tax += amount
		case "GIFT_WRAP", "COD_FEE", "OTHER":
			b.other += part.Subtotal.Amount.In(part.Subtotal.Currency)
		}
	}
	if !slices.ContainsFunc(parts, func(part breakdown) bool { return part.Type == "ITEM" }) {
		b.Goods = goods
	}
	// Where prices include tax, Amazon still adds it for a business buyer, and its total then says so.
	added, leftOut := b.total() == proceeds.size(), b.total()-b.Tax == proceeds.size()
	if rule == taxIncluded && !added || rule == taxUnknown && leftOut {
		b.Tax = 0
	}
	return b
}

// billFor is the bill for the units that are left of those ordered.
func (p itemProceeds) billFor(left, ordered, unitPrice int64, rule taxRule) bill {
	b := billOf(p.Breakdowns, unitPrice*left, p.Total, rule)
	if left == 0 {
		return bill{}
	}
	if left < ordered && b.Goods > unitPrice*left { // the breakdowns still have the cancelled units
		return bill{b.Share(left, ordered), money.Share(b.other, left, ordered)}
	}
	return b
}

// paid is what the buyer paid for an order, given the sum of its items' bills. It is 0 until Amazon states any proceeds.
func (o amazonOrder) paid(items int64, rule taxRule) int64 {
	for _, item := range o.Items {
		if len(item.Proceeds.Breakdowns) > 0 {
			return items
		}
	}
	switch {
	case len(o.Proceeds.Breakdowns) > 0:
		return billOf(o.Proceeds.Breakdowns, items, o.Proceeds.Total, rule).total()
	case o.Proceeds.Total.Amount == "":
		return 0
	default: // the buyer paid no less than the seller receives
		return max(items, o.Proceeds.Total.size())
	}
}
