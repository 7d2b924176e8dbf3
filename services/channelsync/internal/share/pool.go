package share

import "math"

// rounding is the error that adding up fractions may leave.
const rounding = 1e-9

// pool has the fraction of each warehouse's stock that is spoken for.
//
// Offers differ in their warehouses, buffers and allotments, so they have no one stock to divide.
// But each could be served alone. So all can be served together, as long as the fractions that
// they take of their own stock come to no more than 1 in any warehouse.
type pool map[string]float64

// newPool starts with what is sold already, and gives each offer some units.
func newPool(offers []Offer, given []int64) pool {
	p := pool{}
	for i, o := range offers {
		p.take(o, units(o.Unseen)+given[i])
	}
	return p
}

func (p pool) take(o Offer, units int64) {
	for _, warehouse := range o.Warehouses {
		p[warehouse] += float64(units*o.Uses) / float64(o.Stock)
	}
}

// room is how many more units an offer could be given.
func (p pool) room(o Offer) int64 {
	free := 1.0
	for _, warehouse := range o.Warehouses {
		free = min(free, 1-p[warehouse])
	}
	return max(0, int64(math.Floor((free+rounding)*float64(o.Stock)/float64(o.Uses))))
}

func (p pool) overdrawn() bool {
	for _, taken := range p {
		if taken > 1+rounding {
			return true
		}
	}
	return false
}
