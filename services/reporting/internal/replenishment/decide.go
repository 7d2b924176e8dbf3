package replenishment

import (
	"cmp"
	"math/bits"
	"slices"
)

// decide works from the shelves that sell towards their origin. Each row is judged as it will be once
// it has sent what its destinations want, so that its advice stands when theirs has been taken.
func (r *row) decide() {
	for _, d := range r.destinations {
		d.decide()
	}
	r.lookAhead()
	r.supplyDestinations()

	r.Horizon, r.OnwardRate = r.horizon(), r.onwardRate()
	r.OwnNeed, r.OnwardNeed, r.Position = r.Rate.over(r.Horizon), r.onwardNeed(r.Horizon), r.position(r.Horizon)
	lasts := r.lasts(r.Position)
	if lasts == forever {
		return
	}
	daysLeft := lasts - r.untilSafe()
	r.OrderBy, r.Late = r.today.Plus(max(0, daysLeft)), daysLeft < 0
	if daysLeft < r.policy.Review {
		r.Wanted = max(0, r.OwnNeed+r.OnwardNeed-r.Position)
	}
}

// lookAhead finds how long the shelf lasts alone, and the first day that its deliveries leave short.
func (r *row) lookAhead() {
	lasts := r.lastsAtThisRate(r.onHand())
	if lasts == forever {
		return
	}
	r.Cover = new(lasts)
	stock := r.onHand()
	for _, in := range r.Incoming {
		if in.Overdue {
			continue
		}
		if r.today.Plus(lasts) < in.ETA {
			r.GapUntil = in.ETA
			break
		}
		stock += in.Units
		lasts = r.lastsAtThisRate(stock)
	}
	if lasts < forever {
		r.RunsOut = r.today.Plus(lasts)
	}
}

func (r *row) supplyDestinations() {
	wants := make([]int64, len(r.destinations))
	for i, d := range r.destinations {
		wants[i] = d.Wanted
	}
	shares := wants
	if slices.ContainsFunc(wants, func(units int64) bool { return units > 0 }) {
		shares = share(r.spare(), wants)
	}
	for i, d := range r.destinations {
		d.take(shares[i])
		d.receiving = shares[i]
		r.Sending += shares[i]
	}
}

// spare is what the row can give away and still serve its own buyers and kits, with its safety stock
// left at each delivery, until an order of today would be in.
func (r *row) spare() int64 {
	spare := r.Free
	for days := 1; days <= r.untilSafe(); days++ {
		spare = min(spare, r.stockOn(r.today.Plus(days-1-r.policy.Safety))-r.Rate.over(days)-r.packingNeed(days))
	}
	return max(0, spare)
}

// share divides units in proportion to what is wanted, if they do not suffice. The largest remainders are rounded up.
func share(units int64, wants []int64) []int64 {
	var wanted int64
	for _, want := range wants {
		wanted += want
	}
	if wanted <= units {
		return wants
	}
	shares, remainders, order := make([]int64, len(wants)), make([]uint64, len(wants)), make([]int, len(wants))
	left := units
	for i, want := range wants {
		high, low := bits.Mul64(uint64(units), uint64(want))
		quotient, remainder := bits.Div64(high, low, uint64(wanted))
		shares[i], remainders[i], order[i] = int64(quotient), remainder, i
		left -= shares[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remainders[b], remainders[a]) })
	for _, i := range order[:left] {
		shares[i]++
	}
	return shares
}

// take tells the row what it gets of what it wants.
func (r *row) take(units int64) {
	switch {
	case r.Wanted == 0:
		r.Action = None
	case units == 0:
		r.Action = Wait
	case r.origin != nil:
		r.Action = Send
	case r.source.packs:
		r.Action = Pack
	default:
		r.Action = Buy
	}
	r.Quantity = units
	if units > 0 {
		r.Arrival = r.today.Plus(r.Lead.Days)
	}
}
