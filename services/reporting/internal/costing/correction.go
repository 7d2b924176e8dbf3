package costing

import (
	"slices"
	"time"
)

// atTrueTimes dates a moment's entries by when they changed the stock.
//
// A movement that is reported after a count has seen it comes with a correction of the movement's time.
// Yet it is the count's difference that was wrong: 3 were sold on Monday, and none was missing on Friday.
// So the correction moves to the count, and the two cancel.
func (r *Replay) atTrueTimes(moment []Entry) []Entry {
	if !slices.ContainsFunc(moment, isForCount) {
		return moment
	}
	var dated []Entry
	left := r.leftAfter(moment)
	for _, e := range moment {
		count, wasSeen := r.countThatSaw(e)
		if !wasSeen {
			dated = append(dated, e)
			continue
		}
		moved := e.Quantity
		if isGain(count) && isGain(e) {
			// What the shelf cannot do without was there before the count, as with an opening count.
			moved = min(moved, max(0, left[e.To.Warehouse]))
			left[e.To.Warehouse] -= moved
			e.hidArrival = r.foundOnlyArrivals(count)
		}
		later := e
		later.OccurredAt, later.Quantity = count.OccurredAt.UTC(), moved
		e.Quantity -= moved
		dated = append(dated, e, later)
	}
	return slices.DeleteFunc(dated, func(e Entry) bool { return e.Quantity == 0 })
}

// isForCount reports whether an entry may make up for a movement that a count had seen.
func isForCount(e Entry) bool { return e.Cause == CauseCorrected && !e.AheadOfReceipt }

// leftAfter is what each warehouse will have, if all of a moment's entries stay at that moment.
func (r *Replay) leftAfter(moment []Entry) map[WarehouseID]int64 {
	left := map[WarehouseID]int64{}
	for warehouse, pool := range r.books.Pools {
		left[warehouse] = pool.Units
	}
	for _, e := range moment {
		f, isFlow := flowOf(e)
		if isFlow && f.from.side == inWarehouse {
			left[f.from.warehouse] -= f.units
		}
		if isFlow && f.to.side == inWarehouse {
			left[f.to.warehouse] += f.units
		}
	}
	return left
}

// foundOnlyArrivals reports whether all that a count gained came ahead of a receipt that is still to be
// booked. Had it known of a sale, it would have taken that many more for arrived.
func (r *Replay) foundOnlyArrivals(count Entry) bool {
	isReceived := r.books.Ahead[count.To.Warehouse] < 0
	if isReceived {
		return false
	}
	for _, e := range r.countsFrom(count.OccurredAt) {
		if e.OccurredAt.After(count.OccurredAt) {
			break
		}
		if e.To.Warehouse == count.To.Warehouse && isGain(e) && !e.AheadOfReceipt {
			return false
		}
	}
	return true
}

// countThatSaw is the first count after a correction's time that was on the books before it.
func (r *Replay) countThatSaw(e Entry) (Entry, bool) {
	if !isForCount(e) {
		return Entry{}, false
	}
	for _, count := range r.countsFrom(e.OccurredAt) {
		isDifference := isGain(count) || count.To.Bucket == BucketOutside
		if isDifference && count.To.Warehouse == e.To.Warehouse && count.ID < e.ID {
			return count, true
		}
	}
	return Entry{}, false
}

func (r *Replay) countsFrom(at time.Time) []Entry {
	first, _ := slices.BinarySearchFunc(r.facts.Counts, at, func(count Entry, at time.Time) int { return count.OccurredAt.Compare(at) })
	return r.facts.Counts[first:]
}

func isGain(e Entry) bool { return e.From.Bucket == BucketOutside }
