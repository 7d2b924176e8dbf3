package share

import "slices"

// rivals groups the offers that can sell the same unit, directly or through another offer. What sells
// from other warehouses is no risk to them. An offer with nothing left names no warehouse, so its
// sales count in every group.
func rivals(offers []Offer) (groups [][]int) {
	var soldOut []int
	for i, o := range offers {
		if len(o.Warehouses) == 0 {
			soldOut = append(soldOut, i)
			continue
		}
		joined := []int{i}
		var apart [][]int
		for _, group := range groups {
			if slices.ContainsFunc(pick(offers, group), o.sharesWarehouse) {
				joined = append(joined, group...)
			} else {
				apart = append(apart, group)
			}
		}
		groups = slices.Concat(apart, [][]int{joined})
	}
	for n, group := range groups {
		groups[n] = slices.Sorted(slices.Values(slices.Concat(group, soldOut)))
	}
	return groups
}

func (o Offer) sharesWarehouse(other Offer) bool {
	return slices.ContainsFunc(o.Warehouses, func(warehouse string) bool { return slices.Contains(other.Warehouses, warehouse) })
}
