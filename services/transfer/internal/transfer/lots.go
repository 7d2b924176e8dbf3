package transfer

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
)

// A transfer reckons by SKU, and inventory knows the lot of each unit that it holds. What is kept
// here is only the lots that people named, so that the moves of those units can name them too.

// maxLots is the most pairs of SKU and lot that one transfer names.
const maxLots = 5000

// Portion is some units of one lot or, with no label, of lots that nobody named.
type Portion struct {
	lot.Label
	Quantity int64 `json:"quantity"`
}

// Lots are units of one SKU, first to expire first. Those that are stored have no unnamed portion,
// which is the rest of the figure that they break down.
type Lots []Portion

// CountedLots are the named lots among units that were counted.
type CountedLots struct {
	Good    Lots `json:"good,omitzero"`
	Damaged Lots `json:"damaged,omitzero"`
}

// All is the good and the damaged units together.
func (c CountedLots) All() Lots { return c.Good.plus(c.Damaged) }

// LineLots are the named lots among a line's figures.
type LineLots struct {
	Packed Lots `json:"packed,omitzero"`
	// Counted is what came to the destination, or back to the origin.
	Counted CountedLots `json:"counted,omitzero"`
	Ready   Lots        `json:"ready,omitzero"`
	// Quarantined leaves out the units that are missing.
	Quarantined CountedLots `json:"quarantined,omitzero"`
}

// Labels lists each lot that was packed or counted.
func (l LineLots) Labels() (labels []lot.Label) {
	for _, portion := range l.Packed.plus(l.Counted.All()) {
		labels = append(labels, portion.Label)
	}
	return labels
}

func unnamed(units int64) Lots {
	if units <= 0 {
		return nil
	}
	return Lots{{Quantity: units}}
}

func (ls Lots) total() (units int64) {
	for _, portion := range ls {
		units += portion.Quantity
	}
	return units
}

// ByLot gives the units of each lot, under its folded number.
func (ls Lots) ByLot() map[lot.ID]int64 {
	units := make(map[lot.ID]int64, len(ls))
	for _, portion := range ls {
		units[portion.Lot.Folded()] += portion.Quantity
	}
	return units
}

// of breaks down a figure: these lots, and the rest unnamed.
func (ls Lots) of(units int64) Lots { return ls.first(units).plus(unnamed(units - ls.total())) }

func (ls Lots) named() (named Lots) {
	for _, portion := range ls {
		if portion.Lot != "" {
			named = append(named, portion)
		}
	}
	return named
}

func (ls Lots) unnamedUnits() int64 { return ls.total() - ls.named().total() }

// undated is for units that inventory has seen already. It has their dates, and may have corrected them.
func (ls Lots) undated() Lots {
	undated := slices.Clone(ls)
	for i := range undated {
		undated[i].Expiry = ""
	}
	return undated
}

// plus keeps each lot's first spelling, and its last date.
func (ls Lots) plus(more Lots) (sum Lots) {
	places := map[lot.ID]int{}
	for _, portion := range slices.Concat(ls, more) {
		i, seen := places[portion.Lot.Folded()]
		if seen {
			sum[i].Quantity += portion.Quantity
			sum[i].Expiry = cmp.Or(portion.Expiry, sum[i].Expiry)
		} else if portion.Quantity > 0 {
			places[portion.Lot.Folded()] = len(sum)
			sum = append(sum, portion)
		}
	}
	slices.SortFunc(sum, firstToExpire)
	return sum
}

// firstToExpire puts lots with no date after those with one, and unnamed units last.
func firstToExpire(a, b Portion) int {
	return cmp.Or(emptyLast(a.Expiry, b.Expiry), emptyLast(a.Lot.Folded(), b.Lot.Folded()))
}

func emptyLast[T ~string](a, b T) int {
	if a == "" || b == "" {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

// minus is what these have beyond the others, lot by lot.
func (ls Lots) minus(others Lots) (rest Lots) {
	taken := others.ByLot()
	for _, portion := range ls {
		portion.Quantity -= taken[portion.Lot.Folded()]
		if portion.Quantity > 0 {
			rest = append(rest, portion)
		}
	}
	return rest
}

// within is what the others have too, lot by lot.
func (ls Lots) within(others Lots) Lots { return ls.minus(ls.minus(others)) }

func (ls Lots) sameUnits(others Lots) bool {
	return ls.minus(others) == nil && others.minus(ls) == nil
}

func (ls Lots) first(units int64) (first Lots) {
	for _, portion := range ls {
		portion.Quantity = min(portion.Quantity, units)
		units -= portion.Quantity
		if portion.Quantity > 0 {
			first = append(first, portion)
		}
	}
	return first
}

// take picks units: the lots that were asked for, and then the first to expire. A lot that is not
// here by name may be among the unnamed units.
func (ls Lots) take(asked Lots, units int64, field string) (taken, rest Lots, err error) {
	unknown := asked.minus(ls)
	if unknown.total() > ls.unnamedUnits() {
		id := unknown[0].Lot
		return nil, nil, apierr.Invalid(field, "has more of lot %s than the %d that are there", id, ls.ByLot()[id.Folded()])
	}
	rest = ls.minus(asked).minus(unnamed(unknown.total()))
	others := rest.first(units - asked.total())
	return others.undated().plus(asked), rest.minus(others), nil
}

// surplus is what came beyond the packing list's lots. It is unknown unless that names them all.
func (l Line) surplus() Lots {
	if l.Lots.Packed.total() < l.Loaded {
		return nil
	}
	return l.Lots.Counted.All().minus(l.Lots.Packed)
}

// extras picks the units that are too many: the surplus, and then the last to expire.
func (l Line) extras(among Lots, units int64) Lots {
	surplus := among.within(l.surplus()).first(units)
	rest := among.minus(surplus)
	kept := rest.first(among.total() - units)
	return surplus.plus(rest.minus(kept))
}

func (t Transfer) checkLots() error {
	lots := 0
	for _, l := range t.Lines {
		lots += len(l.Lots.Labels())
	}
	if lots > maxLots {
		return apierr.Invalid("lines", "would bring the transfer to %d lots, and it may have %d", lots, maxLots)
	}
	return nil
}
