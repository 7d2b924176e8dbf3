package imports

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/lot"
)

// hasLots reports whether the order has as many of each lot named as the contents, and no units whose lot they could name.
func (rec record) hasLots(contents []content) bool {
	master := contents[0].master
	named := filter(rec.named, func(c content) bool { return c.master == master })
	mine := filter(contents, func(c content) bool { return c.Lot != "" })
	return len(mine) == 0 || len(without(mine, named)) == 0 && (rec.others[master] == 0 || totalsOf(named)[master] == rec.shipped[master])
}

// byLot breaks down one SKU's total: quantity of the parcel's own, after base units of earlier ones, whose named lots stay.
func (rec record) byLot(mine []content, base, quantity int64) []content {
	master := mine[0].master
	mine = firstUnits(filter(mine, func(c content) bool { return c.Lot != "" }), quantity)
	if len(mine) == 0 {
		return firstUnits([]content{{master: master, quantity: base + quantity}}, base+quantity)
	}
	theirs := filter(rec.named, func(c content) bool { return c.master == master })
	// More are named than the earlier parcels had, so the rest are this one's from an earlier report.
	surplus := totalsOf(theirs)[master] - base
	theirs = firstUnits(without(theirs, firstUnits(mine, surplus)), base)
	totals := slices.Concat(theirs, mine)
	if unnamed := base + quantity - totalsOf(totals)[master]; unnamed > 0 {
		totals = append(totals, content{master: master, quantity: unnamed})
	}
	return totals
}

// firstUnits returns as much of some contents as comes to limit.
func firstUnits(contents []content, limit int64) (first []content) {
	for _, c := range contents {
		c.quantity = min(c.quantity, limit)
		if c.quantity > 0 {
			first = append(first, c)
			limit -= c.quantity
		}
	}
	return first
}

// without takes units from the contents that are of their lots.
func without(contents, taken []content) (rest []content) {
	left := map[lot.ID]int64{}
	for _, c := range taken {
		left[c.Lot.Folded()] += c.quantity
	}
	for _, c := range contents {
		share := min(c.quantity, left[c.Lot.Folded()])
		left[c.Lot.Folded()] -= share
		c.quantity -= share
		if c.quantity > 0 {
			rest = append(rest, c)
		}
	}
	return rest
}
