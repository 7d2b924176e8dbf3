package remedy

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// Candidate is an order that could give way to a shortfall.
type Candidate struct {
	Order    finding.OrderKey
	Priority int32
	Time     time.Time
	Holds    []Hold
}

func unitsIn(holds []Hold, row finding.RowKey) int64 {
	if i := slices.IndexFunc(holds, func(h Hold) bool { return h.RowKey == row }); i >= 0 {
		return holds[i].Units
	}
	return 0
}

// Units is how many the order holds in a row.
func (c Candidate) Units(row finding.RowKey) int64 { return unitsIn(c.Holds, row) }

// Uncovered is each row's shortfall less what frozen orders, and those about to be, hold of it.
// Below zero, more are frozen than need be.
type Uncovered map[finding.RowKey]int64

// Add counts holds as no longer covering or, with sign -1, as covering.
func (u Uncovered) Add(holds []Hold, sign int64) {
	for _, h := range holds {
		if _, short := u[h.RowKey]; short {
			u[h.RowKey] += sign * h.Units
		}
	}
}

// Choose covers a row with just enough orders: those of the lowest priority first, then the newest.
// It returns them in that order.
func (u Uncovered) Choose(row finding.RowKey, candidates []Candidate) (chosen []Candidate) {
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Or(cmp.Compare(a.Priority, b.Priority), b.Time.Compare(a.Time)) })
	need := u[row]
	for _, c := range candidates {
		if need > 0 && c.Units(row) > 0 {
			chosen, need = append(chosen, c), need-c.Units(row)
		}
	}
	// A large last order can make smaller ones before it needless.
	for i := len(chosen) - 1; i >= 0 && need < 0; i-- {
		if units := chosen[i].Units(row); need+units <= 0 {
			chosen, need = slices.Delete(chosen, i, i+1), need+units
		}
	}
	for _, c := range chosen {
		u.Add(c.Holds, -1)
	}
	return chosen
}

// Spares reports whether every row stays covered without these holds, and if so counts them out.
func (u Uncovered) Spares(holds []Hold) bool {
	for _, h := range holds {
		if need, short := u[h.RowKey]; short && need+h.Units > 0 {
			return false
		}
	}
	u.Add(holds, 1)
	return true
}
