// Package order merges a platform's snapshots of an order, in whatever sequence they come.
package order

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

type ID string

// Snapshot is an order as its platform described it at one moment. Of the buyer it has only the
// country. Its JSON form is stored.
type Snapshot struct {
	ID      ID        `json:"-"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	// ShipTime is when the last parcel left, if the platform says.
	ShipTime time.Time `json:"ship_time,omitzero"`
	// Location is where the units are that their lines do not locate.
	Location listing.LocationID `json:"location,omitzero"`
	Lines    []Line             `json:"lines"`
	// Country is the ISO 3166-1 code of where it goes, if the platform says.
	Country string `json:"country,omitzero"`
	// Unlisted are those of its locations that the connection does not list. Listed, only for Take, are those that it does.
	Unlisted []listing.LocationID `json:"unlisted,omitzero"`
	Listed   []listing.LocationID `json:"-"`
	// Services are the SKUs on it that take no stock, by the platform's word.
	Services []sku.Listing `json:"services,omitzero"`
	// MayChangeHands means that the platform can take over a line that has not shipped, or give it back.
	MayChangeHands bool `json:"-"`

	Paid bool `json:"paid,omitzero"`
	// PaysLater is cash on delivery, or a payment that is authorised and not yet taken.
	PaysLater bool `json:"pays_later,omitzero"`
	// BalanceDue means that the platform knows of a part that is still to be paid.
	BalanceDue bool `json:"balance_due,omitzero"`
	Cancelled  bool `json:"cancelled,omitzero"`
	PreOrder   bool `json:"pre_order,omitzero"`

	// Amounts are in the currency's minor unit, and 0 where the platform does not state them.
	Currency string `json:"currency,omitzero"`
	Total    int64  `json:"total,omitzero"`
	Received int64  `json:"received,omitzero"`
	Refunded int64  `json:"refunded,omitzero"`
	Extras   Extras `json:"extras,omitzero"`
	// Itemised is false for an order that was stored before Extras and its lines' Charged were.
	Itemised bool `json:"itemised,omitzero"`
	// PricesOnly means that discounts, postage and tax are left out, though the platform knows them.
	PricesOnly bool `json:"-"`
	// PlatformRefunds means that the platform pays the buyer back for a cancellation by itself.
	PlatformRefunds bool `json:"platform_refunds,omitzero"`
	// Nets means that the platform states only the total, and refunds any fall in it by itself.
	Nets bool `json:"-"`

	// Reduced is the part of Refunded by which the total fell with no units cancelled.
	Reduced int64 `json:"reduced,omitzero"`

	Returns  []Return  `json:"returns,omitzero"`
	Undoings []Undoing `json:"undoings,omitzero"`
	// Bundles are listings that the lines have as their parts, and that a return names whole.
	Bundles map[sku.Listing]Units `json:"bundles,omitzero"`
	// AwaitsReturn means that goods may be on their way back, and the platform has to be asked about them.
	AwaitsReturn bool `json:"-"`

	// Names are those that its lines with no SKU have been given. The nameless ones are only for Take.
	Names    map[LineID]sku.Listing `json:"names,omitzero"`
	nameless map[LineID]Line

	// Unreadable says why the rest cannot be trusted.
	Unreadable error `json:"-"`
	// Doubt says why the platform's latest description could be used only in part. Hidden means that
	// the platform no longer shows the order at all, and Provisional that it has never been read whole.
	Doubt       string `json:"doubt,omitzero"`
	Hidden      bool   `json:"hidden,omitzero"`
	Provisional bool   `json:"provisional,omitzero"`
}

// Collects is for a platform that takes the buyer's money itself. Paid and Total must be set.
func (s *Snapshot) Collects() {
	s.Nets, s.PlatformRefunds = s.Paid, true
	if s.Paid {
		s.Received = s.Total
	}
}

// Line is all that an order has of one listing.
type Line struct {
	Listing  sku.Listing `json:"listing"`
	Quantity int64       `json:"quantity"`
	Shipped  int64       `json:"shipped,omitzero"`
	// Before is the part of Shipped that left before the cut-over.
	Before int64 `json:"before,omitzero"`
	// Undone is the units of its shipments that were cancelled, and UndoneLeft when the last of those was said to have left.
	Undone     int64     `json:"undone,omitzero"`
	UndoneLeft time.Time `json:"-"`
	// Amount is the price of its units, for an order that is not Itemised.
	Amount            int64   `json:"amount,omitzero"`
	Charged           Charges `json:"charged,omitzero"`
	PlatformFulfilled bool    `json:"platform_fulfilled,omitzero"`
	// Assigned is which locations have its units, shipped or not, and Sent where its parcels left from.
	// Each goes only as far as the platform says. An adapter gives Parcels in place of Sent.
	Assigned []Portion `json:"assigned,omitzero"`
	Sent     []Portion `json:"sent,omitzero"`
	// MayBeService means that it needs no shipping, and that the platform has not said if it is stocked.
	MayBeService bool `json:"-"`

	// Parcels and Reserved are only for First: when its units left, if the platform says, and how
	// many someone has reserved already.
	Parcels  []Parcel `json:"-"`
	Reserved int64    `json:"-"`
	// Opened is only for First too: when its goods were put on the books, if no count says so.
	Opened time.Time `json:"-"`

	// Formerly is the name that the line has in an order stored by an earlier release, if that differs.
	Formerly sku.Listing `json:"-"`

	// isMixed means that Add has been given its units at different prices.
	isMixed bool
}

// Parcel is some units of a line that left together.
type Parcel struct {
	Time     time.Time
	Quantity int64
	Location listing.LocationID
}

// left counts the units of the line's parcels that left before a time.
func (l Line) left(before time.Time) (units int64) {
	for _, parcel := range l.Parcels {
		if parcel.Time.Before(before) {
			units += parcel.Quantity
		}
	}
	return min(units, l.Shipped)
}

// Add adds a platform's line to the one for its listing.
func (s *Snapshot) Add(line Line) {
	// One unit too many is still refused by inventory, and overflows no sum.
	line.Quantity, line.Shipped = min(max(0, line.Quantity), sku.MaxQuantity+1), min(max(0, line.Shipped), sku.MaxQuantity+1)
	if line.Amount < 0 || line.Amount > money.MaxAmount {
		line.Amount = 0 // stock must be reserved all the same
	}
	if !line.Charged.isPlausible() || line.Quantity == 0 {
		line.Charged = Charges{}
	}
	line.Listing = sku.Listing(strings.TrimSpace(string(line.Listing)))
	if known := s.line(line.Listing); known != nil {
		known.addCharges(line)
		known.Quantity, known.Shipped, known.Amount = known.Quantity+line.Quantity, known.Shipped+line.Shipped, known.Amount+line.Amount
		known.Parcels = append(known.Parcels, line.Parcels...)
		known.Undone, known.UndoneLeft = known.Undone+line.Undone, stamp.Latest(known.UndoneLeft, line.UndoneLeft)
		known.Assigned = append(known.Assigned, line.Assigned...)
		known.MayBeService = known.MayBeService && line.MayBeService
	} else {
		s.Lines = append(s.Lines, line)
	}
}

func (s *Snapshot) line(wanted sku.Listing) *Line {
	if i := slices.IndexFunc(s.Lines, func(l Line) bool { return l.Listing == wanted }); i >= 0 {
		return &s.Lines[i]
	}
	return nil
}

// CutOver is when inventory took over a channel's shipments.
type CutOver struct {
	Time time.Time
	// CaughtUp is when the first import finished, if it has.
	CaughtUp time.Time
	// ReturnsFrom is when the seller stopped booking returns by hand, if that was later.
	ReturnsFrom time.Time
	// Lateness is how long the platform may hide an order.
	Lateness time.Duration
}

// First is what to keep of an order that is seen for the first time.
func First(s Snapshot, cut CutOver) Snapshot {
	// The first import finds every order that was open at the cut-over, so one that turns up only
	// later had shipped by then, unless it was so young that the platform may have hidden it.
	passedOver := s.Updated.After(cut.CaughtUp) && s.Created.Before(cut.CaughtUp.Add(-cut.Lateness))
	before := s.Updated.Before(cut.Time) || passedOver
	if !s.ShipTime.IsZero() {
		before = s.ShipTime.Before(cut.Time)
	}
	s.Lines, s.Updated, s.Itemised = slices.Clone(s.Lines), cmp.Or(s.Updated, s.Created), true
	for i := range s.Lines {
		line := &s.Lines[i]
		line.Quantity, line.Sent = max(line.Quantity, line.Shipped), line.sent()
		switch {
		case !s.Created.Before(cut.Time.Truncate(time.Second)):
		case line.Parcels != nil:
			line.Before = line.left(cut.Time)
		case before:
			line.Before = line.Shipped
		}
		line.Before = max(line.Before, s.leftBeforeOpening(*line))
		// Units that are reserved have to ship. Inventory knows whether a count has seen them go.
		line.Before = min(line.Before, max(0, line.Quantity-line.Reserved))
	}
	s.refundCancellation()
	return s
}

// Merge adds another snapshot. The newer says what was ordered. What cannot be undone is taken
// from either, since two can carry the same time: payment, shipment and cancellation.
func (s Snapshot) Merge(other Snapshot) Snapshot {
	// Some platforms empty the lines of a cancelled order.
	newer := !other.Updated.Before(s.Updated) && !other.Cancelled && !s.Cancelled && !s.isNetOf(other)
	before := s
	s.Lines = slices.Clone(s.Lines)
	for _, line := range other.Lines {
		if s.line(line.Listing) == nil && (newer || line.Shipped > 0) {
			s.Lines = append(s.Lines, Line{Listing: line.Listing, PlatformFulfilled: line.PlatformFulfilled})
		}
	}
	for i := range s.Lines {
		line, theirs := &s.Lines[i], cmp.Or(other.line(s.Lines[i].Listing), new(Line))
		if newer {
			line.Quantity, line.Amount = theirs.Quantity, theirs.Amount
		}
		if newer && other.MayChangeHands && line.Shipped == 0 && theirs.Quantity > 0 {
			line.PlatformFulfilled = theirs.PlatformFulfilled
		}
		s.mergeShipments(line, *theirs, !other.Updated.Before(s.Updated))
		line.Quantity = max(line.Quantity, line.Shipped)
	}
	if newer {
		s.Currency, s.Total, s.Location = cmp.Or(other.Currency, s.Currency), other.Total, cmp.Or(other.Location, s.Location)
		s.BalanceDue = other.BalanceDue
	}
	s.noteServices(other.Services)
	if len(other.Bundles) > len(s.Bundles) {
		s.Bundles = other.Bundles
	}
	if newer || s.Country == "" {
		s.Country = cmp.Or(other.Country, s.Country)
	}
	if newer && s.Itemised {
		s.mergeCharges(other)
	}
	s.Updated, s.ShipTime = stamp.Latest(s.Updated, other.Updated), stamp.Latest(s.ShipTime, other.ShipTime)
	s.Paid, s.PaysLater, s.Cancelled = s.Paid || other.Paid, s.PaysLater || other.PaysLater, s.Cancelled || other.Cancelled
	s.PreOrder = s.PreOrder || other.PreOrder
	s.PlatformRefunds = s.PlatformRefunds || other.PlatformRefunds
	s.Received, s.Refunded = max(s.Received, other.Received), max(s.Refunded, other.Refunded)
	if newer && other.Nets && other.Total > 0 {
		s.net(before, other)
	}
	s.refundCancellation()
	return s
}

// Confirmed reports whether the order may ship.
func (s Snapshot) Confirmed() bool {
	return s.Paid || s.PaysLater || slices.ContainsFunc(s.Lines, func(l Line) bool { return l.Shipped > 0 })
}

// Left is when the last parcel left, as nearly as is known.
func (s Snapshot) Left() time.Time { return cmp.Or(s.ShipTime, s.Updated) }

// Listings leaves out names that no listing can have.
func (s Snapshot) Listings() (names []sku.Listing) {
	for _, line := range s.Lines {
		if _, err := sku.ParseListing(string(line.Listing)); err == nil {
			names = append(names, line.Listing)
		}
	}
	return names
}

// Units is a number of each listing.
type Units map[sku.Listing]int64

// Covers reports whether there are at least as many of each listing as in other.
func (u Units) Covers(other Units) bool {
	for name, quantity := range other {
		if u[name] < quantity {
			return false
		}
	}
	return true
}

// Ours is what the order takes from our stock, and how much of that has shipped.
func (s Snapshot) Ours() (ordered, shipped Units) {
	ordered, shipped = Units{}, Units{}
	for _, line := range s.Lines {
		elsewhere, leftElsewhere := s.elsewhere(line)
		if !line.PlatformFulfilled && line.Quantity > line.Before+elsewhere {
			ordered[line.Listing] = line.Quantity - line.Before - elsewhere
		}
		if !line.PlatformFulfilled && line.Shipped > line.Before+leftElsewhere {
			shipped[line.Listing] = line.Shipped - line.Before - leftElsewhere
		}
	}
	return ordered, shipped
}

// State is a name of OrderState.
type State string

func (s Snapshot) State() State {
	var ordered, shipped int64
	for _, line := range s.Lines {
		ordered, shipped = ordered+line.Quantity, shipped+line.Shipped
	}
	switch {
	case s.Cancelled:
		return "cancelled"
	case shipped > 0 && shipped < ordered:
		return "partly_shipped"
	case shipped > 0, !s.IsKnown() && len(s.Returns) > 0:
		return "shipped"
	case s.Confirmed():
		return "confirmed"
	default:
		return "unpaid"
	}
}

// Order is a merged snapshot, and how far it has been carried out.
type Order struct {
	Snapshot
	// Revision rises with each change and each attempt.
	Revision int64
	// Unreported are the events that reconciliation has yet to hear.
	Unreported []Event
	// Waiting says why the reservation does not match.
	Waiting  string
	Unmapped []sku.Listing
	Attempts int
	// Placed stands for the warehouses that its reservation was last brought to.
	Placed string
}
