package order

import (
	"math/big"
	"slices"

	"github.com/tallyport/tallyport/pkg/money"
)

// bill is an order's lines at one moment, and how the amounts of some go with others.
type bill struct {
	lines []Event
	// owner is the line that each one goes with. It is the line itself for goods, and for what is on the whole order.
	owner []int
}

// maxNesting allows for a discount on the tax on the postage of a line.
const maxNesting = 3

func newBill(lines []Event) bill {
	named := make(map[string]int, len(lines))
	for i, line := range lines {
		named[line.name()] = i
	}
	b := bill{lines: lines, owner: make([]int, len(lines))}
	sole, hasSole := soleLine(lines)
	for i := range lines {
		owner := i
		for range maxNesting {
			if next, known := named[lines[owner].For]; known && lines[owner].For != "" {
				owner = next
			}
		}
		if hasSole && lines[owner].kind() == Tax && lines[owner].For == "" {
			owner = sole
		}
		b.owner[i] = owner
	}
	return b
}

// soleLine returns the only line that a tax on the whole order can be for, if there is just one.
func soleLine(lines []Event) (position int, found bool) {
	isTaxable := func(line Event) bool {
		return line.Money.Amount > 0 && line.For == "" && line.kind() != Tax
	}
	position = slices.IndexFunc(lines, isTaxable)
	return position, position >= 0 && lines[position].goods() && !slices.ContainsFunc(lines[position+1:], isTaxable)
}

// isOnOrder reports whether a line is of a kind and for the whole order, or goes with one that is.
func (b bill) isOnOrder(i int, kind LineKind) bool {
	owner := b.lines[b.owner[i]]
	return owner.kind() == kind && owner.For == ""
}

// isUnplaced reports whether a line's amount belongs to no goods, and is no postage or discount on the order.
func (b bill) isUnplaced(i int) bool {
	owner := b.lines[b.owner[i]]
	isForGoods := owner.goods() || owner.kind() == UnstockedGoods
	return b.lines[i].Money.Amount != 0 && !isForGoods && !b.isOnOrder(i, Postage) && !b.isOnOrder(i, Discount)
}

// discountable reports whether a line counts towards what a discount on the order is shared by.
func (b bill) discountable(i int) bool {
	line, owner := b.lines[i], b.lines[b.owner[i]]
	return line.kind().IsGoods() || line.kind() == Discount && owner.kind().IsGoods() && line.For == owner.name()
}

// fraction is a part of a line's goods. Its zero value is none of them.
type fraction struct{ part, whole int64 }

func (f fraction) of(amount int64) int64 { return money.Share(amount, f.part, f.whole) }

// divides reports whether its share of an amount needs no rounding.
func (f fraction) divides(amount int64) bool {
	return f.whole == 0 || f.of(amount)+fraction{f.whole - f.part, f.whole}.of(amount) == amount
}

// shares returns how much of each line's amount goes with some of the goods, rounded towards zero,
// and how many of those amounts were rounded.
func (b bill) shares(goods []fraction) (amounts []int64, rounded int64) {
	amounts = make([]int64, len(b.lines))
	share := func(i int, f fraction) {
		amounts[i] = f.of(b.lines[i].Money.Amount)
		if !f.divides(b.lines[i].Money.Amount) {
			rounded++
		}
	}
	var byValue fraction
	for i, line := range b.lines {
		if of := goods[b.owner[i]]; of.part > 0 {
			share(i, of)
		}
		if b.discountable(i) {
			byValue.part += amounts[i]
			byValue.whole += line.Money.Amount
		}
	}
	for i := range b.lines {
		if b.isOnOrder(i, Discount) {
			share(i, byValue)
		}
	}
	return amounts, rounded
}

// costAlike reports whether a piece of each of some lines costs the same, with all that goes with it.
func (b bill) costAlike(positions []int, pieces func(int) int64) bool {
	if len(positions) < 2 {
		return true
	}
	costs := make([]int64, len(b.lines))
	for i, line := range b.lines {
		costs[b.owner[i]] += line.Money.Amount
	}
	first := big.NewRat(costs[positions[0]], pieces(positions[0]))
	return !slices.ContainsFunc(positions, func(i int) bool { return big.NewRat(costs[i], pieces(i)).Cmp(first) != 0 })
}
