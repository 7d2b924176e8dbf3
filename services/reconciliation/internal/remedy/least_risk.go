package remedy

import (
	"cmp"
	"math"
	"slices"
)

// maxExactSteps bounds orders times missing units in the exact search, to a few milliseconds.
const maxExactSteps = 1 << 20

// offer is what freezing one order covers of a pool, and what it puts at risk.
type offer struct {
	// position is the order's among the candidates, so the newest has the lowest.
	position    int
	units, risk int64
}

// leastRisk picks, from orders that come newest first, some that hold need units of a pool with few
// units at risk in all. If together they hold too few, it picks all. This is a knapsack problem, so
// a large one is only solved nearly.
func leastRisk(pool Pool, candidates []Candidate, need int64) (chosen []Candidate) {
	if need <= 0 {
		return nil
	}
	if unitsHeld(candidates, pool) <= need {
		return candidates
	}
	offers := make([]offer, len(candidates))
	for i, c := range candidates {
		offers[i] = offer{position: i, units: c.Units(pool), risk: c.AtRisk()}
	}
	cover := coverExactly
	if need > maxExactSteps/int64(len(offers)) {
		cover = coverGreedily
	}
	for _, o := range cover(offers, need) {
		chosen = append(chosen, candidates[o.position])
	}
	return chosen
}

// coverExactly finds the cover of least risk. Among equals it prefers the one with the newest order,
// then the next newest, and so on.
func coverExactly(offers []offer, need int64) (cover []offer) {
	const impossible = math.MaxInt64 / 2
	// least[n] is the least risk at which the offers seen so far, oldest first, cover n units.
	least := slices.Repeat([]int64{impossible}, int(need+1))
	least[0] = 0
	// takes[i][n] says that offer i is part of the best cover of n units by it and older ones.
	takes := make([][]bool, len(offers))
	for i, o := range slices.Backward(offers) {
		takes[i] = make([]bool, need+1)
		for n := need; n > 0; n-- {
			with := o.risk + least[max(0, n-o.units)]
			if with <= least[n] {
				least[n], takes[i][n] = with, true
			}
		}
	}
	for i, o := range offers {
		if need > 0 && takes[i][need] {
			cover = append(cover, o)
			need -= o.units
		}
	}
	return cover
}

// coverGreedily gathers the offers of least risk for each unit, and tries each one that would complete
// the cover as its last. The best of those tries is never more than twice the least risk.
func coverGreedily(offers []offer, need int64) []offer {
	riskPerUnit := func(o offer) float64 { return float64(o.risk) / float64(o.units) }
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(riskPerUnit(a), riskPerUnit(b)) })

	var gathered, bestStart []offer
	var bestLast offer
	units, risk, bestRisk := int64(0), int64(0), int64(math.MaxInt64)
	for _, o := range offers {
		switch {
		case units+o.units < need:
			gathered = append(gathered, o)
			units += o.units
			risk += o.risk
		case risk+o.risk < bestRisk:
			bestStart, bestLast, bestRisk = gathered, o, risk+o.risk
		}
	}
	return withoutNeedless(slices.Concat(bestStart, []offer{bestLast}), need)
}

// withoutNeedless drops the offers that a cover can do without, the riskiest and then the oldest
// first. It returns the rest newest first.
func withoutNeedless(cover []offer, need int64) (kept []offer) {
	surplus := -need
	for _, o := range cover {
		surplus += o.units
	}
	slices.SortFunc(cover, func(a, b offer) int { return cmp.Or(cmp.Compare(b.risk, a.risk), cmp.Compare(b.position, a.position)) })
	for _, o := range cover {
		if o.units <= surplus {
			surplus -= o.units
		} else {
			kept = append(kept, o)
		}
	}
	slices.SortFunc(kept, func(a, b offer) int { return cmp.Compare(a.position, b.position) })
	return kept
}
