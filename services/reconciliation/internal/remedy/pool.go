package remedy

import (
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// Pool is units of a stock row that can stand in for each other: those on its shelf, or those that
// pre-orders wait for. Each is short by itself, and only its own orders can cover that.
type Pool struct {
	finding.RowKey
	Waiting bool `json:"waiting,omitzero"`
}

// ByRow adds up what an order has on a shelf and what it waits for there, which come in that order.
func ByRow(holds []Hold) (merged []Hold) {
	for _, h := range holds {
		last := len(merged) - 1
		if last >= 0 && merged[last].RowKey == h.RowKey {
			merged[last].Units += h.Units
		} else {
			merged = append(merged, Hold{Pool{RowKey: h.RowKey}, h.Units})
		}
	}
	return merged
}

// youngest picks, from pre-orders that come newest first, those whose turn would never come, less any
// that the others make room for.
func youngest(pool Pool, candidates []Candidate, need int64) (chosen []Candidate) {
	var cover []offer
	var units int64
	for i, c := range candidates {
		if units >= need {
			break
		}
		cover = append(cover, offer{position: i, units: c.Units(pool)})
		units += c.Units(pool)
	}
	for _, o := range withoutNeedless(cover, need) {
		chosen = append(chosen, candidates[o.position])
	}
	return chosen
}
