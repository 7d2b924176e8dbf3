// Package share divides a SKU's last units among the marketplaces that sell it.
//
// A marketplace sells from the figure that it last heard, and its orders come in late. While each
// shows the whole stock, two of them can sell the same unit. So once no more is left than could sell
// within that lag, each is given a part, and the parts add up to the stock.
package share

import (
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// Offer is one figure that sells the SKU. Its quantities are in units of its listing, but for Stock.
type Offer struct {
	Channel listing.ChannelID
	// Lag is how long the channel's orders take to come in.
	Lag time.Duration
	// Uses is the units of the SKU in one of the listing.
	Uses int64
	// Stock is the units of the SKU that the offer could have alone, and Warehouses is where they are.
	Stock      int64
	Warehouses []string
	// Sales are its recent orders, and Unseen the falls of its figure whose orders are not in yet.
	Sales, Unseen []Sale
	// Holds is the most that the platform shows, or may be about to.
	Holds int64
	// Share is what is left of the share that it has, if Shared.
	Share  int64
	Shared bool
	// Least and Most bound what the figure can be set to.
	Least, Most int64
	// Stuck means that the platform is taking no writes.
	Stuck bool
}

// Sale is some orders of one moment.
type Sale struct {
	Time          time.Time
	Orders, Units int64
}

// Verdict is what becomes of an offer. With the zero one, it shows all that is available.
type Verdict struct {
	// Watched asks for its figure to be read often, since that shows its sales sooner than its orders do.
	Watched bool
	// Units is its share, if Shared.
	Shared bool
	Units  int64
}

// And is the stricter of two verdicts, for a kit that has one from each of its SKUs.
func (v Verdict) And(other Verdict) Verdict {
	if other.Shared && (!v.Shared || other.Units < v.Units) {
		v.Shared, v.Units = true, other.Units
	}
	v.Watched = v.Watched || other.Watched
	return v
}

// Decide returns a verdict for each of one SKU's offers.
func Decide(offers []Offer, now time.Time) []Verdict {
	verdicts := make([]Verdict, len(offers))
	for _, group := range rivals(offers) {
		for n, verdict := range decideAmong(pick(offers, group), now) {
			verdicts[group[n]] = verdicts[group[n]].And(verdict)
		}
	}
	return verdicts
}

func decideAmong(offers []Offer, now time.Time) []Verdict {
	offers = believe(offers)
	risk := assess(offers, now)
	var watched, shared []int
	for i, o := range offers {
		if risk.callsForWatching(o) {
			watched = append(watched, i)
		}
		if risk.callsForSharing(o) && !o.blocksTheOthers() {
			shared = append(shared, i)
		}
	}
	verdicts := make([]Verdict, len(offers))
	if spanChannels(pick(offers, watched)) {
		for _, i := range watched {
			verdicts[i].Watched = true
		}
	}
	if sharers := pick(offers, shared); spanChannels(sharers) {
		for n, units := range divide(sharers) {
			verdicts[shared[n]] = Verdict{Watched: true, Shared: true, Units: units}
		}
	}
	return verdicts
}

// blocksTheOthers reports whether an offer that cannot be lowered has most of the stock. It is left
// out of the sharing, or a platform that is down would stop the sales on all the others.
func (o Offer) blocksTheOthers() bool { return o.Stuck && 2*o.Least*o.Uses > o.Stock }

func pick(offers []Offer, indexes []int) []Offer {
	picked := make([]Offer, len(indexes))
	for n, i := range indexes {
		picked[n] = offers[i]
	}
	return picked
}

func spanChannels(offers []Offer) bool {
	for _, o := range offers {
		if o.Channel != offers[0].Channel {
			return true
		}
	}
	return false
}

func units(sales []Sale) (total int64) {
	for _, sale := range sales {
		total += sale.Units
	}
	return total
}
