package order

import (
	"cmp"
	"fmt"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxItemised is the most listings whose charges get lines of their own, since reconciliation takes 5,000 an order.
const maxItemised = 1000

// LineKind is a name of reconciliation's LineKind.
type LineKind string

const (
	Goods               LineKind = "goods"
	UnstockedGoods      LineKind = "unstocked_goods"
	Postage             LineKind = "postage"
	Tax                 LineKind = "tax"
	Discount            LineKind = "discount"
	UnexplainedCharge   LineKind = "unexplained_charge"
	UnexplainedDiscount LineKind = "unexplained_discount"
)

// Billed is a line of an order's bill.
type Billed struct {
	Listing sku.Listing `json:"listing,omitzero"`
	// Line is its id, and For that of the line that it goes with.
	Line      string   `json:"charge,omitzero"`
	For       string   `json:"for,omitzero"`
	Kind      LineKind `json:"kind,omitzero"`
	Quantity  int64    `json:"quantity,omitzero"`
	Amount    int64    `json:"amount,omitzero"`
	Currency  string   `json:"currency,omitzero"`
	NotOurs   bool     `json:"not_ours,omitzero"`
	PaysLater bool     `json:"pays_later,omitzero"`
}

func (b Billed) empty() bool { return b.Quantity == 0 && (b.Listing != "" || b.Amount == 0) }

// bill returns lines that add up to what the buyer pays. A line keeps its place for good.
func (s Snapshot) bill() []Billed {
	var bill []Billed
	if s.Itemised {
		bill = s.itemisedBill()
	} else {
		bill = s.spreadBill()
	}
	for i, line := range bill {
		if s.Currency == "" && line.Kind != "" { // an amount of no currency says nothing
			line.Amount = 0
		}
		if line.empty() {
			bill[i].Amount, bill[i].NotOurs = 0, false
		} else {
			bill[i].Currency, bill[i].PaysLater = s.Currency, s.PaysLater
		}
	}
	return bill
}

// itemisedBill has what the platform states, and the rest of its total as unexplained.
func (s Snapshot) itemisedBill() []Billed {
	var lines []Billed
	var shippedBefore, fromElsewhere int64
	for i, line := range s.Lines {
		before := line.Charged.Share(line.Before, line.Quantity)
		charged, id := line.Charged.plus(before, -1), fmt.Sprint("goods/", i)
		shippedBefore += max(0, before.Total())
		if line.Quantity == line.Before {
			charged = Charges{}
		}
		units, notOurs := s.billedUnits(line)
		if units < line.Quantity-line.Before {
			ours := charged.Share(units, line.Quantity-line.Before)
			fromElsewhere += max(0, charged.Total()-ours.Total())
			charged = ours
		}
		lines = append(lines, Billed{Line: id, Kind: Goods, Listing: line.Listing, Quantity: units, Amount: charged.Goods, NotOurs: notOurs})
		if len(s.Lines) > maxItemised {
			charged = Charges{}
		}
		lines = append(lines,
			Billed{Line: id + "/discount", Kind: Discount, For: id, Amount: charged.Discount},
			Billed{Line: id + "/postage", Kind: Postage, For: id, Amount: charged.Postage},
			Billed{Line: id + "/tax", Kind: Tax, For: id, Amount: charged.Tax})
	}
	lines = append([]Billed{
		{Line: "postage", Kind: Postage, Amount: s.Extras.Postage},
		{Line: "postage/tax", Kind: Tax, For: "postage", Amount: s.Extras.PostageTax},
		{Line: "goods that need no shipping", Kind: UnstockedGoods, Amount: s.Extras.Unstocked},
		// With no kind, reconciliation takes it that the buyer may or may not get them.
		{Line: "goods without a SKU", Amount: s.Extras.Unnamed},
		{Line: "shipped before the cut-over", Kind: UnstockedGoods, Amount: shippedBefore, NotOurs: true},
		{Line: "from unlisted locations", Kind: UnstockedGoods, Amount: fromElsewhere, NotOurs: true},
	}, lines...)

	explained := totalOf(lines)
	rest := cmp.Or(s.Total, explained) - explained
	return append([]Billed{
		{Line: "unexplained charge", Kind: UnexplainedCharge, Amount: max(0, rest)},
		{Line: "unexplained discount", Kind: UnexplainedDiscount, Amount: max(0, -rest)},
	}, lines...)
}

// billedUnits is a line's quantity on the bill. A line is ours or not as a whole, so one that is partly
// at unlisted locations has only our part.
func (s Snapshot) billedUnits(line Line) (units int64, notOurs bool) {
	units = line.Quantity - line.Before
	elsewhere, _ := s.elsewhere(line)
	if line.PlatformFulfilled || elsewhere == units {
		return units, true
	}
	return units - elsewhere, false
}

func totalOf(lines []Billed) (total int64) {
	for _, line := range lines {
		if line.Kind == Discount || line.Kind == UnexplainedDiscount {
			line.Amount = -line.Amount
		}
		total += line.Amount
	}
	return total
}

// spreadBill is for an order that was first reported with no kinds, and must go on as it began: a
// discount lowers each line, and all else is one charge.
func (s Snapshot) spreadBill() []Billed {
	var goods int64
	for _, line := range s.Lines {
		goods += line.Amount
	}
	total := cmp.Or(s.Total, goods)
	bill := []Billed{{Line: "charges", Amount: total}, {Line: "shipped before the cut-over", NotOurs: true}}
	for _, line := range s.Lines {
		amount := money.Share(line.Amount, min(total, goods), goods)
		before := money.Share(amount, line.Before, line.Quantity)
		bill[0].Amount, bill[1].Amount = bill[0].Amount-amount, bill[1].Amount+before
		units, notOurs := s.billedUnits(line)
		bill = append(bill, Billed{Listing: line.Listing, Quantity: units, Amount: amount - before, NotOurs: notOurs})
	}
	return bill
}
