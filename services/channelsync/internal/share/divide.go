package share

import (
	"cmp"
	"slices"
)

// steps is into how many lots a large stock is cut, which bounds the work of dividing it.
const steps = 100

// divide returns each offer's next share. A unit is given to one only after another has been seen
// to let go of it, so moving units takes two rounds.
func divide(offers []Offer) []int64 {
	shares := targets(offers)
	held := newPool(offers, each(offers, func(o Offer) int64 { return o.Holds }))
	for _, i := range bestSellersFirst(offers) {
		o := offers[i]
		if shares[i] > o.Holds {
			more := min(shares[i]-o.Holds, held.room(o))
			held.take(o, more)
			shares[i] = o.Holds + more
		}
	}
	return shares
}

// targets leaves the shares where they are, unless an offer has under half of what it should. Each
// move costs two writes, and hides a unit for a moment.
func targets(offers []Offer) []int64 {
	ideal := fill(offers, each(offers, func(o Offer) int64 { return o.Least }))
	kept := each(offers, func(o Offer) int64 { return max(o.Least, min(o.Share, o.Most)) })
	if newPool(offers, kept).overdrawn() {
		return ideal
	}
	kept = fill(offers, kept)
	for i := range offers {
		if 2*kept[i] < ideal[i] {
			return ideal
		}
	}
	return kept
}

// fill hands out what some shares leave over. First each offer is kept on sale with one unit, though
// one that has sold nothing must leave half still to be given. The rest goes by what each sells within its lag.
func fill(offers []Offer, shares []int64) []int64 {
	p, unsold := newPool(offers, shares), newPool(offers, make([]int64, len(offers)))
	room := func(i int) int64 { return min(p.room(offers[i]), offers[i].Most-shares[i]) }
	give := func(i int, units int64) {
		p.take(offers[i], units)
		shares[i] += units
	}
	order := bestSellersFirst(offers)
	for _, i := range order {
		o := offers[i]
		leavesHalf := 2*(p.room(o)-1) >= unsold.room(o)
		if shares[i] == 0 && room(i) > 0 && (o.sold() > 0 || leavesHalf) {
			give(i, 1)
		}
	}
	for {
		open := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return room(i) <= 0 })
		if len(open) == 0 {
			return shares
		}
		neediest := slices.MaxFunc(open, func(a, b int) int {
			return cmp.Compare(offers[a].need()/float64(shares[a]+1), offers[b].need()/float64(shares[b]+1))
		})
		give(neediest, min(room(neediest), 1+offers[neediest].Stock/offers[neediest].Uses/steps))
	}
}

// sold is the offer's recent sales, as far as they are known.
func (o Offer) sold() int64 { return units(o.Sales) + units(o.Unseen) }

// need is in proportion to what the offer sells within its lag.
func (o Offer) need() float64 { return float64(o.sold()) * min(o.Lag, Memory).Seconds() }

// bestSellersFirst returns the offers' indexes. Of two that sell alike, the one with the shorter lag is first.
func bestSellersFirst(offers []Offer) []int {
	order := make([]int, len(offers))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(offers[b].sold(), offers[a].sold()), cmp.Compare(offers[a].Lag, offers[b].Lag))
	})
	return order
}

func each(offers []Offer, quantity func(Offer) int64) []int64 {
	quantities := make([]int64, len(offers))
	for i, o := range offers {
		quantities[i] = quantity(o)
	}
	return quantities
}
