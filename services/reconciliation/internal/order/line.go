package order

import (
	"cmp"
	"strings"
)

// LineKind is what a line of an order is for.
type LineKind string

const (
	Goods LineKind = "goods"
	// UnstockedGoods, such as a gift card, reach the buyer whatever becomes of the stock.
	UnstockedGoods LineKind = "unstocked_goods"
	Postage        LineKind = "postage"
	Tax            LineKind = "tax"
	Discount       LineKind = "discount"
	// These two make the lines add up, where the sender cannot tell postage, tax and discounts apart.
	UnexplainedCharge   LineKind = "unexplained_charge"
	UnexplainedDiscount LineKind = "unexplained_discount"
)

// IsGoods reports whether the buyer gets something for a line of this kind.
func (k LineKind) IsGoods() bool { return k == Goods || k == UnstockedGoods }

// Attaches reports whether a line of this kind can be for another line.
func (k LineKind) Attaches() bool { return k == Postage || k == Tax || k == Discount }

func (k LineKind) lowers() bool { return k == Discount || k == UnexplainedDiscount }

// kind is the one that the line states, or else the one that its form implies.
func (e Event) kind() LineKind {
	switch {
	case e.Kind != "":
		return e.Kind
	case e.Item != (Item{}):
		return Goods
	case e.PlatformFulfilled:
		return UnstockedGoods
	default:
		return Postage
	}
}

// name is how another line refers to this one.
func (e Event) name() string { return cmp.Or(e.Line, string(e.SKU), string(e.Listing)) }

// goods reports whether the line is for something that the buyer is to get, from whomever.
func (e Event) goods() bool { return e.Quantity > 0 && e.kind().IsGoods() }

// needsStock reports whether the seller ships any of the line.
func (e Event) needsStock() bool { return e.Quantity > 0 && e.kind() == Goods && !e.PlatformFulfilled }

// isVague reports whether channel sync has sent the event without saying what it is. It does so for
// goods that have no SKU, and for orders that it first reported before it knew kinds: on those it
// spread every discount evenly, and made one charge of all else, gift cards included.
func (e Event) isVague() bool {
	return e.Kind == "" && e.RefundedBy == "" && strings.HasPrefix(string(e.Source), "channel-sync/")
}

// asLine returns the event as the line that follows another: of the same kind unless it says
// otherwise, and with a discount's amount below zero.
func (e Event) asLine(earlier Event) Event {
	if e.Kind == "" && earlier.Kind != "" {
		e.Kind, e.Item = earlier.Kind, cmp.Or(e.Item, earlier.Item)
	}
	if e.Kind == earlier.Kind {
		e.For = cmp.Or(e.For, earlier.For)
	}
	if e.Kind.lowers() {
		e.Money.Amount = -e.Money.Amount
	}
	return e
}
