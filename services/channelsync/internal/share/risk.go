package share

import (
	"math"
	"slices"
	"time"
)

const (
	// Memory is how long a sale counts towards the rate of sale.
	Memory = 15 * time.Minute
	// The rate is also taken over the last minute alone, so that a rush is not averaged away.
	rushWindow = time.Minute
	// shortestSpan keeps a few orders in one second from passing for a huge rate.
	shortestSpan = 30 * time.Second

	// With fewer orders than these in Memory, a SKU sells slowly.
	ordersToWatch, ordersToShare = 2, 4
	// believableFall is the units that any one fall is taken at its word for.
	believableFall = 10
)

// risk is how near a SKU is to being sold twice, in its own units.
type risk struct {
	orders int64
	// unseen have been sold, though their orders are not in.
	unseen int64
	// reach is the most that could well sell within the channels' lags.
	reach float64
}

func (r risk) left(o Offer) float64 { return float64(o.Stock - r.unseen) }

func (r risk) callsForWatching(o Offer) bool {
	return o.Stock > 0 && r.orders >= ordersToWatch && r.left(o) <= 2*r.reach
}

// callsForSharing is slower to end a share than to begin one, so that the figures do not flap.
func (r risk) callsForSharing(o Offer) bool {
	return r.callsForWatching(o) && r.orders >= ordersToShare && (o.Shared || r.left(o) <= r.reach)
}

// CouldMatter reports whether Decide might watch or share any of the offers, given a Stock for
// each that is no higher than its real one.
func CouldMatter(offers []Offer, now time.Time) bool {
	offers = believe(offers)
	r := assess(offers, now)
	near := slices.ContainsFunc(offers, func(o Offer) bool { return r.left(o) <= 2*r.reach })
	return near && r.orders >= ordersToWatch && spanChannels(offers)
}

func assess(offers []Offer, now time.Time) risk {
	var r risk
	r.orders, r.reach = reach(offers, now, Memory)
	if orders, rush := reach(offers, now, rushWindow); orders >= ordersToShare {
		r.reach = max(r.reach, rush)
	}
	for _, o := range offers {
		r.unseen += units(o.Unseen) * o.Uses
	}
	return r
}

// reach goes by the orders of one window. It is what sells within the lags on average, and three
// standard deviations more.
func reach(offers []Offer, now time.Time, window time.Duration) (orders int64, most float64) {
	var sold, soldTimesLag, longestLag float64
	span := shortestSpan
	for _, o := range offers {
		lag := min(o.Lag, Memory).Seconds()
		longestLag = max(longestLag, lag)
		for _, sale := range slices.Concat(o.Sales, o.Unseen) {
			age := now.Sub(sale.Time)
			if age > window {
				continue
			}
			orders += sale.Orders
			sold += float64(sale.Units * o.Uses)
			soldTimesLag += float64(sale.Units*o.Uses) * lag
			span = max(span, age)
		}
	}
	if orders == 0 {
		return 0, 0
	}
	orderSize := sold / float64(orders)
	// The slowest channel is given half an order, since its sales are the last to show.
	mean := (soldTimesLag + orderSize/2*longestLag) / span.Seconds()
	return orders, mean + 3*math.Sqrt(mean*orderSize)
}

// believe trims a fall that is out of all proportion to the SKU's orders. That is more likely
// someone's edit on the platform than a sale, and must not take the SKU off the other channels.
func believe(offers []Offer) []Offer {
	var ordered int64
	for _, o := range offers {
		ordered += units(o.Sales) * o.Uses
	}
	believed := slices.Clone(offers)
	for i, o := range offers {
		believed[i].Unseen = slices.Clone(o.Unseen)
		for n, fall := range o.Unseen {
			believed[i].Unseen[n].Units = min(fall.Units, max(believableFall, ordered/o.Uses))
		}
	}
	return believed
}
