package simulator

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	// Price is that of every unit before its discount and tax, in US cents.
	Price = 1499
	// Buyer is the name on every order, so that a leak can be searched for.
	Buyer = "Simulated Buyer"
)

// Order is a sale. Its times are whole seconds, as on the platforms.
type Order struct {
	ID    string
	Lines []Line
	// Country is where it goes. It may be empty.
	Country string
	// Postage is for the whole order. GiftCard is the price of one, which only Shopify sells.
	Postage, GiftCard int64

	Paid, Cash, Cancelled, PlatformFulfilled bool
	// Marketplace is where on Amazon it was placed, if not in the main one. Hidden keeps it out of searches there.
	Marketplace string
	Hidden      bool
	// PreOrder is known only to Amazon.
	PreOrder                   bool
	Created, Updated, ShipTime time.Time
	// Parcels gains one whenever units have shipped that are in none.
	Parcels []Parcel

	// Counter is the location of Shopify's point of sale that made it, and Deposit what has been paid of one that is not Paid.
	Counter string
	Deposit int64
	// IsBooking makes it goods that Shopee has sent ahead. MatchedTo is the booking that an order gets its goods from.
	IsBooking bool
	MatchedTo string
	Returns   []Return
	// CancelledParcels never left. CameBack is when the carrier brought back a parcel that it could not deliver.
	CancelledParcels []Parcel
	CameBack         time.Time
	// Garbled are fields that fail; see Garble.
	Garbled []string
}

// Parcel is units by SKU that left together.
type Parcel struct {
	Time     time.Time
	Units    map[string]int64
	Location string
}

// packed writes each line of a parcel, given its place in the order.
func (o *Order) packed(p Parcel, write func(line int, units int64) object) (lines []object) {
	for i, line := range o.Lines {
		if p.Units[line.SKU] > 0 {
			lines = append(lines, write(i, p.Units[line.SKU]))
		}
	}
	return lines
}

// Line is units of a listing. Removed have been edited out since, and Refunded after they had shipped.
type Line struct {
	SKU                                  string
	Quantity, Removed, Shipped, Refunded int64
	// Discount and Tax are on each unit.
	Discount, Tax int64
	// Location is where its open units are to ship from, if not from the usual one. Only Shopify knows NoShipping.
	Location   string
	NoShipping bool

	sold sold
}

func (l Line) current() int64 { return l.Quantity - l.Removed }

func (l Line) total() int64 { return l.current() * (Price - l.Discount + l.Tax) }

// Ship sends all that is left of the order.
func (o *Order) Ship() {
	for i, line := range o.Lines {
		o.Lines[i].Shipped = line.current()
	}
}

func (o *Order) units() (ordered, shipped int64) {
	for _, line := range o.Lines {
		ordered, shipped = ordered+line.current(), shipped+line.Shipped
	}
	return ordered, shipped
}

func (o *Order) total() int64 {
	total := o.Postage + o.GiftCard
	for _, line := range o.Lines {
		total += line.total()
	}
	return total
}

// stage is how far an order has come, which each platform has its own word for.
type stage int

const (
	unpaid stage = iota
	ready
	partlyShipped
	shipped
	cancelled
)

func (o *Order) stage() stage {
	switch ordered, sent := o.units(); {
	case o.Cancelled:
		return cancelled
	case sent == ordered:
		return shipped
	case sent > 0:
		return partlyShipped
	case o.Paid || o.Cash:
		return ready
	default:
		return unpaid
	}
}

// Sell takes an order, lowers the figures and returns its id, or "" if the market shows too few.
// An unknown listing is always in stock. Times that are left out are now. A given id is a number.
func (m *Market) Sell(o Order) string {
	defer m.lock()()
	if slices.ContainsFunc(o.Lines, func(line Line) bool {
		l := m.bySKU(line.SKU)
		return l != nil && !l.untracked && !l.sellsWhenOut && o.MatchedTo == "" && l.shown[line.at()] < line.Quantity
	}) {
		return ""
	}
	o.ID, o.Lines = cmp.Or(o.ID, fmt.Sprint(820982911946154000+m.sold)), slices.Clone(o.Lines)
	m.noteSold(o.Lines)
	o.Created = cmp.Or(o.Created, time.Now()).Truncate(time.Second)
	o.Updated = cmp.Or(o.Updated, o.Created).Truncate(time.Second)
	o.pack(cmp.Or(o.ShipTime, o.Updated))
	m.orders, m.sold = append(m.orders, &o), m.sold+1
	m.restock(&o, -1)
	return o.ID
}

// Change edits an order. Units that leave it unshipped go back on sale.
func (m *Market) Change(id string, edit func(*Order)) {
	defer m.lock()()
	o := m.order(id)
	m.restock(o, 1)
	edit(o)
	o.Updated = time.Now().Truncate(time.Second)
	o.pack(o.Updated)
	m.restock(o, -1)
}

// Has reports whether the market knows an order.
func (m *Market) Has(id string) bool {
	defer m.lock()()
	return slices.ContainsFunc(m.orders, func(o *Order) bool { return o.ID == id })
}

// Forget drops the orders and writes from before a time, so that a market can run for good.
func (m *Market) Forget(before time.Time) {
	defer m.lock()()
	m.orders = slices.DeleteFunc(m.orders, func(o *Order) bool { return o.Updated.Before(before) })
	m.writes = slices.DeleteFunc(m.writes, func(w Write) bool { return w.Time.Before(before) })
}

func (m *Market) restock(o *Order, sign int64) {
	for _, line := range o.Lines {
		taken := line.current()
		if o.Cancelled {
			taken = line.Shipped
		}
		if l := m.bySKU(line.SKU); l != nil && !o.PlatformFulfilled && o.MatchedTo == "" {
			l.shown[line.at()] += sign * taken
		}
	}
}

func (m *Market) order(id string) *Order {
	return m.orders[slices.IndexFunc(m.orders, func(o *Order) bool { return o.ID == id })]
}

// changed returns the orders last changed from one time to another, both included, oldest first.
func (m *Market) changed(from, to time.Time, wanted func(*Order) bool) []*Order {
	found := slices.DeleteFunc(slices.Clone(m.orders), func(o *Order) bool { return o.Updated.Before(from) || o.Updated.After(to) || !wanted(o) })
	slices.SortStableFunc(found, func(a, b *Order) int { return a.Updated.Compare(b.Updated) })
	return found
}

func anyOrder(o *Order) bool { return !o.IsBooking }
