package costing

import (
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// ShareAssembly gives what packing or unpacking made the cost of what it used up. An unpacked kit's
// cost is divided by what its components cost in that warehouse.
func ShareAssembly(lines []Line) map[sku.Master]Share {
	used := sortedLines(lines, func(l Line) bool { return l.Made == 0 && l.Goods.Units > 0 })
	made := sortedLines(lines, func(l Line) bool { return l.Made > 0 })
	shares := map[sku.Master]Share{}
	if len(used) == 0 || len(made) == 0 {
		return shares
	}
	var total int64
	for _, l := range used {
		total += l.Goods.Value
	}
	_, weights := weigh(made, ByCost, nil)
	for i, value := range apportion(total, weights) {
		shares[made[i].SKU] = madeFrom(used, total, Goods{Units: made[i].Made, Value: value})
	}
	return shares
}

// madeFrom marks as uncosted as many units as may hold an uncosted one. The others have the full cost of their parts.
func madeFrom(used []Line, total int64, made Goods) Goods {
	var fullCost int64
	for _, l := range used {
		clean := l.Goods.costed()
		made.Uncosted = max(made.Uncosted, made.Units-money.Share(made.Units, clean.Units, l.Goods.Units))
		whole, _ := clean.like(l.Goods.Units) // with no costed unit, none of those made is costed either
		fullCost += whole.Value
	}
	if made.Uncosted == 0 {
		return made
	}
	ownFullCost := fraction(fullCost, made.Value, total)
	made.Partial = max(0, made.Value-fraction(ownFullCost, made.Units-made.Uncosted, made.Units))
	return made
}
