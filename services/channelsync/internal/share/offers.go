package share

import (
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

// stuckAfter is how many failed visits in a row show that a listing cannot be changed.
const stuckAfter = 2

// Channel is how far a live marketplace's orders have come in.
type Channel struct {
	ID           listing.ChannelID
	PollInterval time.Duration
	OrdersIn     time.Time
}

func (c Channel) lag(now time.Time) time.Duration { return max(c.PollInterval, now.Sub(c.OrdersIn)) }

// Offers returns one for each of a listing's figures, given the listing's recent orders. The caller
// adds what they have of a SKU: Uses, Stock and Warehouses.
func Offers(channel Channel, l *listing.Listing, sales []Sale, now time.Time) []Offer {
	offers := make([]Offer, len(l.Figures))
	if len(offers) == 0 {
		return nil
	}
	for i, unseen := range unseenSales(l.Figures, sales, channel.OrdersIn) {
		offers[i] = offer(l, l.Figures[i], channel.OrdersIn)
		offers[i].Channel, offers[i].Lag, offers[i].Unseen = channel.ID, channel.lag(now), unseen
	}
	// An order need not say which figure it came from, so they take turns.
	for n, sale := range sales {
		o := &offers[n%len(offers)]
		o.Sales = append(o.Sales, sale)
	}
	return offers
}

func offer(l *listing.Listing, f listing.Figure, ordersIn time.Time) Offer {
	o := Offer{Least: f.Floor, Most: max(f.Floor, f.Available), Holds: max(f.Shown, f.Wanted, f.Available)}
	if share := l.ShareFor(f); share != nil {
		o.Shared, o.Share = true, min(f.Left(*share), f.Available)
		o.Holds = max(f.Shown, f.Wanted, o.Share)
	}
	switch inDoubt := f.Known && !f.Falls.Complete(ordersIn); {
	case l.Failures >= stuckAfter:
		o.Stuck, o.Least, o.Most = true, f.Shown, f.Shown
	case inDoubt && o.Shared: // its share may be sold, so no other can have it
		o.Least, o.Most = o.Share, o.Share
	case inDoubt: // a raise would have to wait for its orders
		o.Most = min(o.Most, f.Shown)
	}
	return o
}

// unseenSales returns each figure's falls whose orders are not in. Orders keep coming in ahead of
// ordersIn, and those explain the falls that they were placed in time for.
func unseenSales(figures []listing.Figure, sales []Sale, ordersIn time.Time) [][]Sale {
	unseen := make([][]Sale, len(figures))
	unused := make([]int64, len(sales))
	for n, sale := range sales {
		unused[n] = sale.Units
	}
	for i, f := range figures {
		for _, fall := range f.Falls.After(ordersIn) {
			for n, sale := range sales {
				// An order's time is in whole seconds.
				if sale.Time.Before(fall.From.Truncate(time.Second)) || sale.Time.After(fall.Until) {
					continue
				}
				explained := min(fall.Units, unused[n])
				fall.Units -= explained
				unused[n] -= explained
			}
			if fall.Units > 0 {
				unseen[i] = append(unseen[i], Sale{Time: fall.Until, Orders: 1, Units: fall.Units})
			}
		}
	}
	return unseen
}
