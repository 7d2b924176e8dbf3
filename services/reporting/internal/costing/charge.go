package costing

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// ChargeID names a charge within its document.
type ChargeID string

// Spread is what a charge is divided by.
type Spread string

const (
	ByCost     Spread = "cost"
	ByQuantity Spread = "quantity"
	ByWeight   Spread = "weight"
	ByVolume   Spread = "volume"
)

// Charge is freight, duty or the like.
type Charge struct {
	ID ChargeID
	// Amount is in the reporting currency.
	Amount int64
	Spread Spread
	// Measures has the weight or volume of one unit.
	Measures map[sku.Master]int64
}

// Allocation is one line's part of one charge. With no SKU, it is a charge that has no goods to go to.
type Allocation struct {
	Charge ChargeID
	SKU    sku.Master
	Amount int64
	// Spread is the one that was used.
	Spread Spread
}

// WithIncoming counts what a purchase order has yet to bring among the line's goods. Otherwise a first
// small delivery would bear the freight of the whole order.
func (l Line) WithIncoming(price money.Price, currency string) Line {
	if l.Incoming > 0 {
		l.Goods = l.Goods.Plus(atPrice(price, l.Incoming, currency))
	}
	l.Incoming = 0
	return l
}

// SpreadCharges divides each charge among the lines, to the minor unit. A purchase order's must be WithIncoming.
func SpreadCharges(lines []Line, charges []Charge) (allocations []Allocation, shares map[sku.Master]Share) {
	lines = sortedLines(lines, func(l Line) bool { return l.Goods.Units > 0 })
	shares = map[sku.Master]Share{}
	for _, charge := range charges {
		if len(lines) == 0 {
			allocations = append(allocations, Allocation{Charge: charge.ID, Amount: charge.Amount, Spread: charge.Spread})
			continue
		}
		spread, weights := weigh(lines, charge.Spread, charge.Measures)
		for i, amount := range apportion(charge.Amount, weights) {
			l := lines[i]
			allocations = append(allocations, Allocation{charge.ID, l.SKU, amount, spread})
			shares[l.SKU] = Share{Units: l.Goods.Units, Value: shares[l.SKU].Value + amount}
		}
	}
	return allocations, shares
}

// sortedLines has those that are wanted, in an order that decides who gets an odd cent.
func sortedLines(lines []Line, isWanted func(Line) bool) []Line {
	wanted := slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return !isWanted(l) })
	slices.SortFunc(wanted, func(a, b Line) int { return cmp.Compare(a.SKU, b.SKU) })
	return wanted
}

// weigh goes by quantity while a line lacks what was asked for, which would otherwise go free.
func weigh(lines []Line, spread Spread, measures map[sku.Master]int64) (Spread, []*big.Int) {
	var weights []*big.Int
	total := new(big.Int)
	for _, l := range lines {
		weight, isKnown := weightOf(l, spread, measures)
		if !isKnown {
			return weigh(lines, ByQuantity, nil)
		}
		weights = append(weights, weight)
		total.Add(total, weight)
	}
	if total.Sign() == 0 {
		return weigh(lines, ByQuantity, nil)
	}
	return spread, weights
}

func weightOf(l Line, spread Spread, measures map[sku.Master]int64) (weight *big.Int, isKnown bool) {
	units := big.NewInt(l.Goods.Units)
	switch spread {
	case ByCost:
		return big.NewInt(l.Goods.Value), l.Goods.Uncosted == 0 && l.Goods.Value >= 0
	case ByWeight, ByVolume:
		return units.Mul(units, big.NewInt(measures[l.SKU])), measures[l.SKU] > 0
	default:
		return units, true
	}
}

// apportion rounds each part down, and gives what is left to those that lost most by that.
func apportion(amount int64, weights []*big.Int) []int64 {
	total := new(big.Int)
	for _, weight := range weights {
		total.Add(total, weight)
	}
	parts, remainders, order := make([]int64, len(weights)), make([]big.Int, len(weights)), make([]int, len(weights))
	left := amount
	for i, weight := range weights {
		part := new(big.Int).Mul(big.NewInt(amount), weight)
		part.DivMod(part, total, &remainders[i])
		parts[i], order[i] = part.Int64(), i
		left -= parts[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return remainders[b].Cmp(&remainders[a]) })
	for _, i := range order[:left] {
		parts[i]++
	}
	return parts
}
