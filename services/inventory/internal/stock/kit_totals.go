package stock

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// A report that names no warehouse is booked in an assumed form, as well as an assumed place. When a
// warehouse's total then has the same goods in the other form, the assumption is undone.

// formCorrection compares what warehouses' totals add with what was assumed. All is in loose units
// unless it says otherwise.
type formCorrection struct {
	*parcel
	kits    kit.List
	ordered sku.Totals
	// certain had left by a warehouse's word before, and added is what no assumption has yet stood for.
	certain, added sku.Totals
	// open are the assumed units that may be undone, in the form in which they were booked.
	open sku.Totals
	// latest is the time of the last assumption that was undone.
	latest time.Time
}

// retractOtherForm undoes the assumptions that stood for portions which are about to be deducted.
func (p *parcel) retractOtherForm(totals, portions []portion) {
	if !p.r.Lines.HaveKits() {
		return
	}
	named := sku.Totals{}
	for _, each := range portions {
		if each.Warehouse != "" {
			named[each.SKU] += each.quantity
		}
	}
	kits := p.r.Lines.Kits()
	c := &formCorrection{
		parcel: p, kits: kits, ordered: kits.Unpack(p.r.Lines.asOrdered()), added: kits.Unpack(named), open: p.r.unitsBy(p.retractable),
		certain: kits.Unpack(p.r.unitsBy(func(a *Allocation) int64 { return a.Shipped - assumed(a) })),
	}
	for _, total := range totals {
		if total.Warehouse == "" { // the report itself says that these left beside the others
			c.open[total.SKU] -= total.quantity
		}
	}
	for _, k := range kits {
		c.retractPacked(k)
	}
	for _, k := range kits {
		c.retractLoose(k, named[k.SKU])
	}
	isNew := func(quantity int64) bool { return quantity > 0 }
	if !slices.ContainsFunc(slices.Collect(maps.Values(c.added)), isNew) {
		p.at = cmp.Or(p.at, c.latest) // it is the same parcel, which a count may have seen go
	}
}

// retractable is what was assumed of an allocation, has not come back, and is the caller's to correct.
func (p *parcel) retractable(a *Allocation) int64 {
	if !p.ownWarehouse(a.Warehouse) {
		return 0
	}
	return min(assumed(a), a.Shipped-a.Returned)
}

// besides is what the order has of a kit's components for its other lines.
func (c *formCorrection) besides(k kit.Kit) sku.Totals {
	units := maps.Clone(c.ordered)
	kit.Add(units, k.Recipe, -k.Quantity)
	return units
}

// retractPacked undoes a packed kit at the first of its components, since those may be reported one by one.
func (c *formCorrection) retractPacked(k kit.Kit) {
	besides, after := c.besides(k), maps.Clone(c.certain)
	kit.Add(after, c.added.Items(), 1)
	forOthers := func(master sku.Master) int64 { return besides[master] }
	n := min(c.open[k.SKU], k.ToCover(after, forOthers)-k.ToCover(c.certain, forOthers))
	if n > 0 {
		c.retract(k.SKU, n)
		kit.Add(c.added, k.Recipe, -n)
		kit.Add(c.certain, k.Recipe, n)
	}
}

// retractLoose undoes the components of up to some kits that have left packed.
func (c *formCorrection) retractLoose(k kit.Kit, packed int64) {
	n := min(packed, k.Fit(c.added), k.FitBeyond(c.open, c.besides(k)))
	for _, part := range k.Recipe {
		c.retract(part.SKU, n*part.Quantity)
	}
	kit.Add(c.added, k.Recipe, -n)
}

func (c *formCorrection) retract(master sku.Master, quantity int64) {
	c.open[master] -= quantity
	spread(c.index.matching(RowKey{SKU: master}), quantity, c.retractable, func(a *Allocation, share int64) {
		c.fact = true // a shortfall that the wrong deduction hid comes back
		for _, wrong := range a.retract(share) {
			c.undoDeduction(wrong, a, CauseRelocated)
			c.latest = wrong.At
		}
		c.takeBack(a, share)
	})
}

// takeBack gives the order units that have not left after all, as it has those that are leaving in their place.
func (p *parcel) takeBack(a *Allocation, quantity int64) {
	if p.r.total(reserved) > 0 {
		p.move(within(a.RowKey, Free, Reserved, quantity, Owner{Order: p.r.OrderKey}))
		a.Reserved += quantity
		return
	}
	if p.r.total(lapsed) > 0 {
		a.Lapsed += quantity
	}
	a.Released += quantity
}
