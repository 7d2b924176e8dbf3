// Package order joins what every system says about one order, and judges whether they agree.
//
// The JSON forms in this package are stored. They may gain members that are omitted when zero,
// and no more.
package order

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// MaxEvents is the most that one order takes.
const MaxEvents = 20_000

// SourceID names a system that sends events.
type SourceID string

// Type is what an event says has happened.
type Type string

const (
	Created   Type = "order_created"
	Amended   Type = "order_amended"
	Paid      Type = "order_paid"
	Cancelled Type = "order_cancelled"
	Delivered Type = "order_delivered"
	Refunded  Type = "refunded"
	Deducted  Type = "stock_deducted"
	Restored  Type = "stock_restored"
)

// Stream is a kind of event that some sources owe a channel.
type Stream string

const (
	Orders   Stream = "orders"
	Payments Stream = "payments"
	Stock    Stream = "stock"
)

// Stream is the one that an event of this type shows its source to send, if any. A source that
// only cancels or refunds does not owe every order or payment.
func (t Type) Stream() Stream {
	return map[Type]Stream{Created: Orders, Paid: Payments, Deducted: Stock}[t]
}

// Item is what a line is for: a master SKU, a listing, or neither.
type Item struct {
	SKU     sku.Master  `json:"sku,omitzero"`
	Listing sku.Listing `json:"listing,omitzero"`
}

// Event is one thing that a source says about an order.
type Event struct {
	Order     finding.OrderKey `json:"-"`
	Source    SourceID         `json:"source"`
	ID        string           `json:"id"`
	Type      Type             `json:"type"`
	Time      time.Time        `json:"time"`
	Line      string           `json:"line,omitzero"`
	LineCount int              `json:"line_count,omitzero"`
	Kind      LineKind         `json:"kind,omitzero"`
	// For names the line that some postage, a tax or a discount is for.
	For string `json:"for,omitzero"`
	Item
	Quantity int64       `json:"quantity,omitzero"`
	Money    money.Money `json:"money,omitzero"`
	Payment  string      `json:"payment,omitzero"`
	Refund   string      `json:"refund,omitzero"`

	CashOnDelivery    bool     `json:"cash_on_delivery,omitzero"`
	BalanceDue        bool     `json:"balance_due,omitzero"`
	PlatformFulfilled bool     `json:"platform_fulfilled,omitzero"`
	RefundedBy        Refunder `json:"refunded_by,omitzero"`
	// Recipe and Price are what the item was made of and cost at the event's time, where known.
	Recipe []sku.Item  `json:"recipe,omitzero"`
	Price  money.Money `json:"price,omitzero"`
}

// Refunder is who pays the buyer back for a cancellation.
type Refunder string

// ByPlatform means that a marketplace does, and that no event need report it.
const ByPlatform Refunder = "platform"

// Reservation is the order in inventory.
type Reservation struct {
	State ReservationState `json:"state"`
	// Demand is the units that it holds or has shipped, and Released those that it has given back.
	Demand   sku.Totals                 `json:"demand,omitzero"`
	Released sku.Totals                 `json:"released,omitzero"`
	Recipes  map[sku.Listing][]sku.Item `json:"recipes,omitzero"`
	// Kits are those that it has had packed. The units above count them as their components.
	Kits    kit.List `json:"kits,omitzero"`
	Amended bool     `json:"amended,omitzero"`
	// TooLate means that it was confirmed after its hold ran out, and its stock was gone.
	TooLate    bool      `json:"too_late,omitzero"`
	CreateTime time.Time `json:"create_time"`
	UpdateTime time.Time `json:"update_time"`
	ShipTime   time.Time `json:"ship_time,omitzero"`
	// Setback is set while inventory no longer has it so.
	Setback *Setback `json:"setback,omitzero"`
}

func (r *Reservation) isOpen() bool { return r.State == Held || r.State == Confirmed }

// ReservationState is inventory's name for it.
type ReservationState string

const (
	Held      ReservationState = "held"
	Confirmed ReservationState = "confirmed"
	Shipped   ReservationState = "shipped"
	Released  ReservationState = "released"
	Expired   ReservationState = "expired"
)

// Order is all that is known of one order.
type Order struct {
	Key         finding.OrderKey `json:"-"`
	Events      []Event          `json:"events,omitzero"`
	Reservation *Reservation     `json:"reservation,omitzero"`
	// Losses are what compensations have taken from it, or are about to, oldest first.
	Losses []Loss `json:"losses,omitzero"`
	// Raised has the summary of each finding that stands.
	Raised map[finding.Kind]string `json:"raised,omitzero"`

	seen map[[2]string]bool
}

// Add returns false for an event that the order has already.
func (o *Order) Add(e Event) bool {
	if o.seen == nil {
		o.seen = make(map[[2]string]bool, len(o.Events)+1)
		for _, known := range o.Events {
			o.seen[[2]string{string(known.Source), known.ID}] = true
		}
	}
	id := [2]string{string(e.Source), e.ID}
	if o.seen[id] {
		return false
	}
	o.seen[id], o.Events = true, append(o.Events, e)
	return true
}

// Reserve takes a reservation as the feed has it or, if not fromFeed, as a look-up found it.
func (o *Order) Reserve(r Reservation, fromFeed bool) {
	if known := o.Reservation; known != nil {
		known.TooLate, known.ShipTime = known.TooLate || r.TooLate, cmp.Or(r.ShipTime, known.ShipTime)
		// One commit can change an order twice, and a look-up sees only its end.
		if r.UpdateTime.Before(known.UpdateTime) || (!fromFeed && r.UpdateTime.Equal(known.UpdateTime)) {
			return
		}
		r.TooLate, r.ShipTime = known.TooLate, known.ShipTime
	}
	o.Reservation = &r
}

// inTime sorts the events by when they happened, so that their order of arrival changes nothing.
// A cancellation comes after the lines of the same instant, since it may name one.
func (o *Order) inTime() []Event {
	rank := func(e Event) int {
		if e.Type == Cancelled {
			return 1
		}
		return 0
	}
	return slices.SortedFunc(slices.Values(o.Events), func(a, b Event) int {
		return cmp.Or(a.Time.Compare(b.Time), rank(a)-rank(b), cmp.Compare(a.Source, b.Source), cmp.Compare(a.ID, b.ID))
	})
}
