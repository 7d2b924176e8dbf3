package costing

import (
	"slices"
	"time"
)

// trueTime is when an entry changed the stock.
//
// A movement that is reported after a count has seen it comes with a correction of the movement's time.
// Yet it is the count's difference that was wrong: 3 were sold on Monday, and none was missing on Friday.
// So the correction moves to the count, and the two cancel.
func (r *Replay) trueTime(e Entry) time.Time {
	if e.Cause != CauseCorrected || e.AheadOfReceipt {
		return e.OccurredAt
	}
	count, wasSeen := r.countThatSaw(e)
	// If both are gains, as with an opening count, the units were there before the count.
	if !wasSeen || isGain(count) && isGain(e) {
		return e.OccurredAt
	}
	return count.OccurredAt.UTC()
}

// countThatSaw is the first count after an entry's time that was on the books before the entry.
func (r *Replay) countThatSaw(e Entry) (Entry, bool) {
	first, _ := slices.BinarySearchFunc(r.facts.Counts, e.OccurredAt, func(count Entry, at time.Time) int { return count.OccurredAt.Compare(at) })
	for _, count := range r.facts.Counts[first:] {
		isDifference := isGain(count) || count.To.Bucket == BucketOutside
		if isDifference && count.To.Warehouse == e.To.Warehouse && count.ID < e.ID {
			return count, true
		}
	}
	return Entry{}, false
}

func isGain(e Entry) bool { return e.From.Bucket == BucketOutside }
