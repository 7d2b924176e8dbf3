package listing

import "time"

// Figure is a listing's quantity at one location. Its JSON form is stored.
type Figure struct {
	Location LocationID `json:"location,omitzero"`
	// Item is empty unless the figure is that of one of the listing's MoreIDs.
	Item   IDs   `json:"item,omitzero"`
	Wanted int64 `json:"wanted"`
	// Floor is the lowest quantity that the platform would take at the last read, as during a
	// Shopee promotion. It is never above what was shown then.
	Floor int64 `json:"floor,omitzero"`
	// Unlimited is as of the last read.
	Unlimited Unlimited `json:"unlimited,omitzero"`
	// Shown is the platform's figure as last read or written, if Known. Sent is the last one written.
	Shown int64 `json:"shown,omitzero"`
	Known bool  `json:"known,omitzero"`
	Sent  int64 `json:"sent,omitzero"`
	// Lost means that the platform has shown it, and has since refused to.
	Lost bool `json:"lost,omitzero"`
	// Low is when the platform was found to show too few, and Sold is what it has sold since.
	Low  time.Time `json:"low,omitzero"`
	Sold int64     `json:"sold,omitzero"`
	// Risen is when the platform was found to have raised it, until the orders up to then are in.
	Risen time.Time `json:"risen,omitzero"`
	// Strayed means that the platform left a figure on which both sides had agreed.
	Strayed bool `json:"strayed,omitzero"`
	// Traded means that an order explains whatever the next read finds.
	Traded bool `json:"traded,omitzero"`
	// Available is what the stock allows. Wanted is less while the figure has a Share of the last units.
	Available int64  `json:"available,omitzero"`
	Share     *Share `json:"share,omitzero"`
	Falls     Falls  `json:"falls,omitzero"`
	// WithoutOrder is how many units were left out of Available, since the platform has sold them and shown no order.
	WithoutOrder int64    `json:"without_order,omitzero"`
	Own          OwnFalls `json:"own,omitzero"`
}

// Target is the nearest to Wanted that the platform takes.
func (f Figure) Target() int64 { return max(f.Wanted, f.Floor) }

// settled is false for a zero that was only read: a platform's reads can trail its writes, and
// the figure last sent may still go live.
func (f Figure) settled() bool {
	return f.Known && f.Shown == f.Target() && (f.Target() > 0 || f.Sent == 0)
}

func (f Figure) soldOut() bool { return f.Wanted == 0 && !f.settled() && f.Risen.IsZero() }

// Observe notes what the platform shows.
func (f *Figure) Observe(shown int64, now time.Time) {
	f.noteFall(shown, now)
	if !f.Low.IsZero() {
		f.Sold += max(0, f.Shown-shown)
	}
	f.Strayed = (f.Strayed || f.settled()) && shown != f.Target() && !f.Traded
	f.Shown, f.Known, f.Traded, f.Lost = shown, true, false, false
}

// Next returns the quantity to write, if any, just after Observe. Wanted must have been worked
// out after the channel's orders were in up to ordersIn.
//
// A write is absolute, so one above what the platform shows would put its latest sales back on
// sale. It waits for the orders up to when the gap was found, and leaves out what has sold since.
func (f *Figure) Next(now, ordersIn time.Time) (quantity int64, write bool) {
	f.Falls.Recent = f.Falls.After(ordersIn)
	if f.awaitsRestock(now, ordersIn) {
		return 0, false
	}
	f.Risen = time.Time{}
	switch safe := f.safeRaise(ordersIn); {
	case f.Wanted <= f.Shown:
		f.Low, f.Sold = time.Time{}, 0
		return f.Target(), !f.settled()
	case safe > f.Shown:
		f.Low, f.Sold = now, 0
		return safe, true
	case !f.Low.IsZero() && f.Low.After(ordersIn):
		return 0, false
	}
	quantity, write = f.Wanted-f.Sold, !f.Low.IsZero() && f.Wanted-f.Sold > f.Shown
	f.Low, f.Sold = now, 0 // for whatever this write leaves open
	return quantity, write
}

// Blind is Next without a read: for a zero, and for a shop whose orders reserve as they are made.
func (f *Figure) Blind(ownShop bool, now time.Time) (quantity int64, write bool) {
	if !ownShop && f.soldOut() {
		f.Falls.Missed = now
	}
	return f.Wanted, f.soldOut() || (ownShop && !f.settled())
}

// Wrote notes that the platform has taken a quantity.
func (f *Figure) Wrote(quantity int64) {
	if f.Known && quantity > f.Shown {
		f.Falls.RaisedFrom = new(f.Shown)
	}
	if f.Own.Submitted != nil {
		f.Own.Submitted = &quantity
	}
	f.Shown, f.Sent, f.Known, f.Strayed = quantity, quantity, true, false
	if f.settled() {
		f.Low, f.Sold = time.Time{}, 0
	}
}
