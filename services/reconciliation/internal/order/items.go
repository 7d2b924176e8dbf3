package order

import (
	"slices"
	"strings"

	"github.com/tallyport/tallyport/pkg/money"
)

const (
	// maxGoodsItems is how many lines get a term of their own. The others share one, with no item.
	maxGoodsItems = 50
	// maxGoodsExplained is how many of those Explain names.
	maxGoodsExplained = 3
)

// OwedItem is one term of the sum. It is below zero where it lowers the refund.
type OwedItem struct {
	Kind OwedKind `json:"kind"`
	Item
	Quantity int64 `json:"quantity,omitzero"`
	Amount   int64 `json:"amount"`
}

// OwedKind is what a term is for.
type OwedKind string

const (
	OwedGoods OwedKind = "goods"
	// OwedPieces are single units out of a pack, named by their master SKU.
	OwedPieces   OwedKind = "pieces"
	OwedDiscount OwedKind = "discount"
	OwedPostage  OwedKind = "postage"
	OwedTax      OwedKind = "tax"
	// OwedUnexplained is what the order's sender could not break down.
	OwedUnexplained OwedKind = "unexplained"
	// OwedPayment stands for the goods where the lines have no amounts.
	OwedPayment       OwedKind = "payment"
	OwedEarlierRefund OwedKind = "earlier_refund"
	OwedNotPaid       OwedKind = "not_paid"
	OwedRounding      OwedKind = "rounding"
	OwedEntered       OwedKind = "entered"
)

var chargeKinds = map[LineKind]OwedKind{
	Discount: OwedDiscount, Postage: OwedPostage, Tax: OwedTax, UnexplainedCharge: OwedUnexplained, UnexplainedDiscount: OwedUnexplained,
}

var kindWords = map[OwedKind]string{
	OwedGoods: "for other goods", OwedDiscount: "discount", OwedPostage: "postage", OwedTax: "tax", OwedUnexplained: "not broken down",
	OwedPayment: "paid", OwedEarlierRefund: "refunded earlier", OwedNotPaid: "never paid", OwedRounding: "rounding", OwedEntered: "entered by a person",
}

// lostShares is a split before and after one loss.
type lostShares struct {
	*split
	before, after           []int64
	takenBefore, takenAfter []int64
}

// items has a term for each line of goods, and then one for each kind of charge.
func (l lostShares) items() (items []OwedItem) {
	others := map[OwedKind]int64{}
	for i, line := range l.lines {
		amount, pieces := l.after[i]-l.before[i], l.takenAfter[i]-l.takenBefore[i]
		switch each := l.piecesEach(i); {
		case !line.kind().IsGoods():
			others[chargeKinds[line.kind()]] += amount
		case pieces == 0 || len(items) == maxGoodsItems:
			others[OwedGoods] += amount
		case pieces%each == 0:
			items = append(items, OwedItem{Kind: OwedGoods, Item: line.Item, Quantity: pieces / each, Amount: amount})
		default:
			items = append(items, OwedItem{Kind: OwedPieces, Item: Item{SKU: l.parts[i][0].SKU}, Quantity: pieces, Amount: amount})
		}
	}
	for _, kind := range []OwedKind{OwedGoods, OwedDiscount, OwedPostage, OwedTax, OwedUnexplained} {
		items = withTerm(items, kind, others[kind])
	}
	return items
}

func withTerm(items []OwedItem, kind OwedKind, amount int64) []OwedItem {
	if amount == 0 {
		return items
	}
	return append(items, OwedItem{Kind: kind, Amount: amount})
}

// Explain words how the total was worked out, such as "30.00 for 1 x MUG - 6.00 discount".
func (o Owed) Explain() string {
	var phrase strings.Builder
	for _, item := range shortened(o.Items) {
		switch {
		case item.Amount < 0:
			phrase.WriteString(" - ")
		case phrase.Len() > 0:
			phrase.WriteString(" + ")
		}
		figure, _, _ := strings.Cut(money.Format(max(item.Amount, -item.Amount), o.Total.Currency), " ")
		phrase.WriteString(figure + " " + item.words())
	}
	return phrase.String()
}

// shortened adds up the goods after the first few.
func shortened(items []OwedItem) []OwedItem {
	end := slices.IndexFunc(items, func(item OwedItem) bool { return item.Kind != OwedGoods && item.Kind != OwedPieces })
	if end < 0 {
		end = len(items)
	}
	if end <= maxGoodsExplained+1 {
		return items
	}
	rest := OwedItem{Kind: OwedGoods}
	for _, item := range items[maxGoodsExplained:end] {
		rest.Amount += item.Amount
	}
	return slices.Concat(items[:maxGoodsExplained], []OwedItem{rest}, items[end:])
}

func (item OwedItem) words() string {
	if item.Item == (Item{}) {
		return kindWords[item.Kind]
	}
	return "for " + Line{Item: item.Item, Quantity: item.Quantity}.String()
}
