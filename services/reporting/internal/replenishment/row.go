package replenishment

import (
	"slices"
	"sort"
)

// row is a shelf while it is being planned. Its times are in days from today.
type row struct {
	Shelf
	Advice
	today  Day
	policy Policy

	source    source
	hasSource bool
	// origin supplies this row, and this row its destinations and kits.
	origin       *row
	destinations []*row
	kits         []draw
	// receiving is what it has been told to take from its origin.
	receiving int64
}

// rows are those of one SKU, by warehouse.
type rows []*row

func (all rows) in(warehouse WarehouseID) *row {
	i := slices.IndexFunc(all, func(r *row) bool { return r.Warehouse == warehouse })
	if i < 0 {
		return nil
	}
	return all[i]
}

// untilSafe is how long the shelf must last if it orders today: until the delivery, and its safety stock beyond.
func (r *row) untilSafe() int { return r.Lead.Days + r.policy.Safety }

func (r *row) horizon() int { return r.untilSafe() + r.policy.cover() }

func (r *row) onHand() int64 { return r.Free + r.Allotted }

// position is all that the row can count on for some days, which are at least its horizon.
func (r *row) position(days int) int64 {
	last := r.today.Plus(max(days, r.horizon()))
	units := r.onHand() + r.receiving - r.Sending
	for _, in := range r.Incoming {
		if in.ETA <= last {
			units += in.Units
		}
	}
	return units
}

// stockOn is what the shelf will have had by some day, with no overdue delivery.
func (r *row) stockOn(day Day) int64 {
	units := r.onHand()
	for _, in := range r.Incoming {
		if in.ETA <= day && !in.Overdue {
			units += in.Units
		}
	}
	return units
}

// need is all that will be asked of the row in some days.
func (r *row) need(days int) int64 { return r.Rate.over(days) + r.onwardNeed(days) }

// onwardNeed takes each destination alone, since one's surplus is of no use to another.
func (r *row) onwardNeed(days int) int64 {
	units := r.packingNeed(days)
	for _, d := range r.destinations {
		until := days + d.untilSafe()
		units += max(0, d.need(until)-d.position(until))
	}
	return units
}

func (r *row) packingNeed(days int) (units int64) {
	for _, k := range r.kits {
		units += k.need(days)
	}
	return units
}

func (r *row) onwardRate() (daily float64) {
	for _, d := range r.destinations {
		daily += d.Rate.Daily() + d.onwardRate()
	}
	for _, k := range r.kits {
		daily += float64(k.quantity) * (k.rate.Daily() + k.kit.onwardRate())
	}
	return daily
}

// lastsAtThisRate is lasts by the shelf's own sales as they have been, however few the days. It is for warnings.
func (r *row) lastsAtThisRate(units int64) int {
	return sort.Search(forever, func(days int) bool { return r.Rate.ifItGoesOn(days+1)+r.onwardNeed(days+1) > units })
}

// lasts is for how many whole days some units meet the need, or forever.
func (r *row) lasts(units int64) int {
	return sort.Search(forever, func(days int) bool { return r.need(days+1) > units })
}
