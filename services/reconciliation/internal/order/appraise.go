package order

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// appraisal is what one version of an order says about a loss. It does not look at the refunds.
type appraisal struct {
	// items are what the lost units cost.
	items []OwedItem
	// received is what the buyer should pay for all that they still get.
	received int64
	// getsNothing means that the buyer is left with no goods at all.
	getsNothing bool
	// strays are the order's units that are neither lost nor coming, as when someone else has released them.
	strays sku.Totals
	// rounded is how many amounts another system may have rounded the other way.
	rounded int64
	doubt   Doubt
}

func (a appraisal) lost() (amount int64) {
	for _, item := range a.items {
		amount += item.Amount
	}
	return amount
}

// versionFor returns the latest version that has all the units of a loss, and the loss in its terms.
func (s *story) versionFor(loss Loss, kept int64) (*version, Loss, Doubt) {
	v := s.latest()
	if len(loss.Units) > 0 && v.undoUntil(func() bool { return v.has(loss.Units, loss.Remaining) }) {
		return v, loss, ""
	}
	if len(loss.Remaining) > 0 {
		return nil, loss, UnitsDiffer
	}
	// All of its stock is gone, so the version that matters is the one that was paid for.
	v = s.latest()
	if !v.undoUntil(func() bool { return v.total >= kept && v.isPriced() }) {
		v = s.latest()
	}
	stocked := v.split(loss).open
	if len(loss.Units) > 0 && !maps.Equal(stocked, nonZero(v.units)) {
		return nil, loss, UnitsDiffer
	}
	loss.Units = stocked
	return v, loss, ""
}

// split leaves out the lines that inventory has never heard of, which the buyer gets in some other way.
func (v *version) split(loss Loss) *split {
	reserved := v.everReserved(loss)
	return newSplit(newBill(v.lines), func(line Event) []sku.Item {
		parts := v.parts(line)
		if len(reserved) > 0 && !slices.ContainsFunc(parts, func(part sku.Item) bool { return reserved[part.SKU] }) {
			return nil
		}
		return parts
	})
}

// everReserved has the SKUs that inventory has held for the order. It is empty if they are not known.
func (s *story) everReserved(loss Loss) map[sku.Master]bool {
	known := []sku.Totals{loss.Units, loss.Remaining}
	for _, other := range s.Losses {
		known = append(known, other.Units, other.Remaining)
	}
	if r := s.Reservation; r != nil {
		known = append(known, r.Demand, r.Released)
	}
	reserved := map[sku.Master]bool{}
	for _, units := range known {
		for master := range units {
			reserved[master] = true
		}
	}
	return reserved
}

// isPriced reports whether every line's amount is known. A line without one is free if the others
// come to exactly what was paid.
func (v *version) isPriced() bool {
	return !slices.ContainsFunc(v.lines, Event.lacksAmount) || v.total > 0 && v.total == sum(v.payments)
}

// appraise prices a loss that follows some earlier ones.
func (v *version) appraise(loss Loss, earlier []Loss) (a appraisal) {
	p := v.split(loss)
	a.doubt = p.takeEarlier(earlier, loss)
	before, _ := p.worth()
	takenBefore := slices.Clone(p.taken)
	a.doubt = cmp.Or(a.doubt, p.take(loss.Units, loss.Lines))
	after, _ := p.worth()
	lost := lostShares{split: p, before: before, after: after, takenBefore: takenBefore, takenAfter: slices.Clone(p.taken)}

	a.strays = without(p.open, loss.Remaining)
	a.doubt = cmp.Or(a.doubt, p.take(a.strays, nil))
	gone, rounded := p.worth()

	ships := len(loss.Remaining) > 0 || slices.ContainsFunc(earlier, Loss.isReplaced) || slices.ContainsFunc(v.lines, Event.shipsFromPlatform)
	a.getsNothing = !ships && !p.leavesGoods()
	for i, line := range v.lines {
		if a.getsNothing || !ships && p.isOnOrder(i, Postage) {
			gone[i] = line.Money.Amount
			if len(a.strays) == 0 {
				after[i] = line.Money.Amount
			}
		}
		a.received += line.Money.Amount - gone[i]
	}
	a.items, a.rounded = lost.items(), rounded
	a.doubt = cmp.Or(v.doubtAboutLines(p.bill, a.getsNothing && len(a.strays) == 0, ships), a.doubt)
	return a
}

// takeEarlier takes the units of earlier losses that the order system has not taken off the order:
// first those that are all still there, and then what is left of the others.
func (p *split) takeEarlier(earlier []Loss, loss Loss) (doubt Doubt) {
	var others []Loss
	for _, other := range slices.Backward(earlier) {
		spare := without(p.open, loss.Units, loss.Remaining)
		if len(without(other.Units, spare)) == 0 && p.makeUp(other.Lines, other.Units) {
			doubt = cmp.Or(doubt, p.take(other.Units, other.Lines))
		} else {
			others = append(others, other)
		}
	}
	for _, other := range others {
		spare := without(p.open, loss.Units, loss.Remaining)
		if !p.isRidOf(other.Lines) {
			doubt = cmp.Or(doubt, p.take(common(other.Units, spare), nil))
		}
	}
	return doubt
}

// isRidOf reports whether the order has had some lines, and has no unit of them left.
func (p *split) isRidOf(named []Line) bool {
	for _, line := range named {
		isKnown := slices.ContainsFunc(p.lines, func(e Event) bool { return e.Item == line.Item })
		if !isKnown || p.piecesLeft(p.withItem[line.Item]) > 0 {
			return false
		}
	}
	return len(named) > 0
}

func (e Event) shipsFromPlatform() bool {
	return e.PlatformFulfilled && (e.Quantity > 0 || e.Money.Amount > 0)
}

// leavesGoods reports whether any goods are not taken.
func (p *split) leavesGoods() bool {
	for i, line := range p.lines {
		if line.goods() && p.taken[i] < p.pieces(i) || line.kind() == UnstockedGoods && line.Money.Amount > 0 {
			return true
		}
	}
	return false
}

// doubtAboutLines is why a bill's amounts do not show what is lost and what is not, if they do not.
func (v *version) doubtAboutLines(b bill, isAllLost, ships bool) Doubt {
	switch {
	case len(v.lines) < v.lineCount:
		return MissingLines
	case !ships && v.mayHideGoods(isAllLost):
		return UnclearCharge
	case isAllLost:
		return ""
	case !v.isPriced():
		return UnpricedLines
	}
	var discounted int64
	for i, line := range v.lines {
		if b.isUnplaced(i) || line.isVague() && line.Money.Amount != 0 && len(v.lines) > 1 {
			return UnsharedAmount
		}
		if b.discountable(i) || b.isOnOrder(i, Discount) {
			discounted += line.Money.Amount
		}
	}
	if discounted < 0 { // so some of the discount is on the postage or the tax
		return UnsharedAmount
	}
	return ""
}

// mayHideGoods reports whether there is a sign that the buyer has received something that no line
// names as goods. A charge of no stated kind is otherwise postage.
func (v *version) mayHideGoods(isAllLost bool) bool {
	var charges int64
	for _, line := range v.lines {
		if line.Kind != "" || line.kind() != Postage || line.Money.Amount == 0 {
			continue
		}
		if line.isVague() {
			return true
		}
		charges += line.Money.Amount
	}
	delivered := isAllLost && !v.delivered.IsZero() && (v.Reservation == nil || v.Reservation.ShipTime.IsZero())
	return delivered || charges > 0 && charges > slices.Max(v.totals)-charges
}

// without returns the units that are left when others are taken away.
func without(units sku.Totals, others ...sku.Totals) sku.Totals {
	left := sku.Totals{}
	for master, n := range units {
		for _, other := range others {
			n -= other[master]
		}
		if n > 0 {
			left[master] = n
		}
	}
	return left
}

func nonZero(units sku.Totals) sku.Totals { return without(units) }

// common returns the units that are in both.
func common(a, b sku.Totals) sku.Totals { return without(a, without(a, b)) }
