// Package kit converts between the two forms in which a kit can be stocked: packed, under its own
// master SKU, and loose, as its components.
package kit

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Kit is a product with components, as a part of something that is sold. Its JSON form is stored.
type Kit struct {
	SKU sku.Master `json:"sku"`
	// Quantity is how many the whole has, counting those inside other kits.
	Quantity int64 `json:"quantity"`
	// Recipe is one kit taken apart completely.
	Recipe []sku.Item `json:"recipe"`
	// Inner are the kits inside one, at any depth.
	Inner []sku.Item `json:"inner,omitzero"`
}

// Fit is how many whole kits some loose units make.
func (k Kit) Fit(units sku.Totals) int64 { return k.FitBeyond(units, nil) }

// FitBeyond is Fit for what is left of units once some are taken off.
func (k Kit) FitBeyond(units, taken sku.Totals) int64 {
	kits := int64(math.MaxInt64)
	for _, part := range k.Recipe {
		kits = min(kits, (units[part.SKU]-taken[part.SKU])/part.Quantity)
	}
	return max(0, kits)
}

// ToCover is how many kits it takes to make up for all that units has of its components beyond has.
func (k Kit) ToCover(units sku.Totals, has func(sku.Master) int64) (kits int64) {
	for _, part := range k.Recipe {
		beyond := units[part.SKU] - has(part.SKU)
		kits = max(kits, (beyond+part.Quantity-1)/part.Quantity)
	}
	return kits
}

// Pack puts n packed kits in the place of their loose units. A negative n takes kits apart.
func (k Kit) Pack(units sku.Totals, n int64) {
	if n == 0 {
		return
	}
	change(units, k.SKU, n)
	for _, part := range k.Recipe {
		change(units, part.SKU, -n*part.Quantity)
	}
}

func change(units sku.Totals, master sku.Master, by int64) {
	units[master] += by
	if units[master] == 0 {
		delete(units, master)
	}
}

// Size is how many master SKUs the kit names.
func (k Kit) Size() int { return 1 + len(k.Recipe) + len(k.Inner) }

// List is the kits of a listing or an order, each before those inside it.
type List []Kit

// Sort brings the kits into that order. A kit has more kinds of kit inside it than any of those has.
func (l List) Sort() {
	slices.SortFunc(l, func(a, b Kit) int {
		return cmp.Or(cmp.Compare(len(b.Inner), len(a.Inner)), cmp.Compare(a.SKU, b.SKU))
	})
}

// Sum returns the kits of several things together, given each one's kits and how many there are of it.
func Sum[T any](things []T, of func(T) (kits List, times int64)) (all List) {
	position := map[sku.Master]int{}
	for _, thing := range things {
		kits, times := of(thing)
		for _, k := range kits {
			k.Quantity *= times
			at, seen := position[k.SKU]
			if seen {
				all[at].Quantity += k.Quantity
				continue
			}
			position[k.SKU] = len(all)
			all = append(all, k)
		}
	}
	all.Sort()
	return all
}

// Size is how many master SKUs the list names.
func (l List) Size() (size int) {
	for _, k := range l {
		size += k.Size()
	}
	return size
}

// Unpack returns units with every packed kit taken apart. Two forms of the same goods come out equal.
func (l List) Unpack(units sku.Totals) sku.Totals {
	if len(l) == 0 || units == nil {
		return units
	}
	loose := maps.Clone(units)
	for _, k := range l {
		k.Pack(loose, -loose[k.SKU])
	}
	return loose
}

// Add counts items a number of times. Unlike an order's, these totals have no limit.
func Add(units sku.Totals, items []sku.Item, times int64) {
	for _, item := range items {
		units[item.SKU] += item.Quantity * times
	}
}

// Quota is how many of each kit may yet be packed. It keeps parts that were ordered loose from
// being taken for a kit.
type Quota sku.Totals

// Quota allows all the kits in some number of the whole.
func (l List) Quota(times int64) Quota {
	quota := make(Quota, len(l))
	for _, k := range l {
		quota[k.SKU] = k.Quantity * times
	}
	return quota
}

// Use takes n kits off the quota, with those inside them.
func (q Quota) Use(k Kit, n int64) {
	q[k.SKU] -= n
	Add(sku.Totals(q), k.Inner, -n)
}

// Pack puts packed kits in the place of loose units, as many as the quota allows, and until units
// has as many as supply gives. Outer kits go first, since that leaves the least to find.
func (l List) Pack(units sku.Totals, quota Quota, supply func(Kit) int64) {
	for _, k := range l {
		n := min(quota[k.SKU], supply(k)-units[k.SKU], k.Fit(units))
		if n > 0 {
			k.Pack(units, n)
			quota.Use(k, n)
		}
	}
}

// Form is a number of units of the whole that each take the same stock.
type Form struct {
	Quantity int64      `json:"quantity"`
	Parts    []sku.Item `json:"parts"`
}

// Forms shares packed kits out among some units of the whole, whose recipe is given, and takes
// those that it uses off packed. The most packed units come first.
func (l List) Forms(recipe []sku.Item, quantity int64, packed sku.Totals) (forms []Form) {
	for quantity > 0 {
		one := sku.Totals{}
		Add(one, recipe, 1)
		l.Pack(one, l.Quota(1), func(k Kit) int64 { return packed[k.SKU] })

		alike := quantity
		for _, k := range l {
			if one[k.SKU] > 0 {
				alike = min(alike, packed[k.SKU]/one[k.SKU])
			}
		}
		for _, k := range l {
			packed[k.SKU] -= alike * one[k.SKU]
		}
		forms = append(forms, Form{Quantity: alike, Parts: one.Items()})
		quantity -= alike
	}
	return forms
}
