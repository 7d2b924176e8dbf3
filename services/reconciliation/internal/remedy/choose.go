package remedy

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// Candidate is an order that could give way to a shortfall.
type Candidate struct {
	Order finding.OrderKey
	// Unpaid means that it is only held.
	Unpaid   bool
	Priority int32
	Time     time.Time
	Holds    []Hold
}

func unitsIn(holds []Hold, pool Pool) int64 {
	if i := slices.IndexFunc(holds, func(h Hold) bool { return h.Pool == pool }); i >= 0 {
		return holds[i].Units
	}
	return 0
}

// Units is how many the order has in a pool.
func (c Candidate) Units(pool Pool) int64 { return unitsIn(c.Holds, pool) }

// AtRisk is all that the order has open, of any SKU: a freeze holds up the whole of it.
func (c Candidate) AtRisk() (units int64) {
	for _, h := range c.Holds {
		units += h.Units
	}
	return units
}

// compareRank puts first the order that gives way first, whatever their sizes and ages.
func (c Candidate) compareRank(other Candidate) int {
	switch {
	case c.Unpaid == other.Unpaid:
		return cmp.Compare(c.Priority, other.Priority)
	case c.Unpaid:
		return -1
	default:
		return 1
	}
}

func unitsHeld(candidates []Candidate, pool Pool) (units int64) {
	for _, c := range candidates {
		units += c.Units(pool)
	}
	return units
}

// Uncovered is each pool's shortfall less what frozen orders, and those about to be, hold of it.
// Below zero, more are frozen than need be.
type Uncovered map[Pool]int64

// Add counts holds as no longer covering or, with sign -1, as covering.
func (u Uncovered) Add(holds []Hold, sign int64) {
	for _, h := range holds {
		if _, short := u[h.Pool]; short {
			u[h.Pool] += sign * h.Units
		}
	}
}

// Choose covers a pool, and returns the orders that give way: unpaid ones first, then by rising
// priority, then the newest. A rank gives only what all the ranks before it cannot, and does so with
// the fewest units put at risk or, among pre-orders, with the youngest. No chosen order could be spared.
func (u Uncovered) Choose(pool Pool, candidates []Candidate) (chosen []Candidate) {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.Units(pool) == 0 })
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Or(a.compareRank(b), b.Time.Compare(a.Time)) })

	pick := leastRisk
	if pool.Waiting {
		pick = youngest
	}

	// From the last rank down, since what it must give may make some of the earlier ones needless.
	need := u[pool]
	for len(candidates) > 0 {
		start, _ := slices.BinarySearchFunc(candidates, candidates[len(candidates)-1], Candidate.compareRank)
		earlier, rank := candidates[:start], candidates[start:]
		taken := pick(pool, rank, need-unitsHeld(earlier, pool))
		need -= unitsHeld(taken, pool)
		chosen = slices.Concat(taken, chosen)
		candidates = earlier
	}
	for _, c := range chosen {
		u.Add(c.Holds, -1)
	}
	return chosen
}

// Spares reports whether every pool stays covered without these holds, and if so counts them out.
func (u Uncovered) Spares(holds []Hold) bool {
	for _, h := range holds {
		if need, short := u[h.Pool]; short && need+h.Units > 0 {
			return false
		}
	}
	u.Add(holds, 1)
	return true
}
