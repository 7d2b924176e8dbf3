// Package finding names what reconciliation finds, and the orders and stock rows that it is about.
package finding

import (
	"fmt"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Kind is the rule that a finding breaks.
type Kind string

const (
	OrderWithoutReservation Kind = "order_without_reservation"
	ReservationWithoutOrder Kind = "reservation_without_order"
	OrderIncomplete         Kind = "order_incomplete"
	QuantityMismatch        Kind = "quantity_mismatch"
	AmountMismatch          Kind = "amount_mismatch"
	CurrencyMismatch        Kind = "currency_mismatch"
	PriceMismatch           Kind = "price_mismatch"
	PaidTwice               Kind = "paid_twice"
	PaidAfterExpiry         Kind = "paid_after_expiry"
	PaymentMissing          Kind = "payment_missing"
	PaymentUnreadable       Kind = "payment_unreadable"
	PaymentWithoutOrder     Kind = "payment_without_order"
	RefundExceedsPayment    Kind = "refund_exceeds_payment"
	RefundMissing           Kind = "refund_missing"
	IllegalStatusChange     Kind = "illegal_status_change"
	CancelledButReserved    Kind = "cancelled_but_reserved"
	Shortfall               Kind = "shortfall"
	SKUMinuteMismatch       Kind = "sku_minute_mismatch"
	GateMismatch            Kind = "gate_mismatch"
	LedgerMismatch          Kind = "ledger_mismatch"
	TransitMismatch         Kind = "transit_mismatch"
	SourceSilent            Kind = "source_silent"
	StatementMismatch       Kind = "statement_mismatch"
	Anomaly                 Kind = "anomaly"
)

// State is whether a finding still wants attention.
type State string

const (
	Open      State = "open"
	Resolved  State = "resolved"
	Dismissed State = "dismissed"
)

type (
	ChannelID   string
	OrderID     string
	WarehouseID string
)

// OrderKey names an order.
type OrderKey struct {
	Channel ChannelID `json:"channel"`
	Order   OrderID   `json:"order,omitzero"`
}

func (k OrderKey) String() string { return fmt.Sprintf("%s/%s", k.Channel, k.Order) }

// RowKey names a stock row.
type RowKey struct {
	Warehouse WarehouseID `json:"warehouse,omitzero"`
	SKU       sku.Master  `json:"sku,omitzero"`
}

// Evidence is the figures behind a finding, by name.
type Evidence map[string]string

// Gap is how many units of a SKU an order of some minute asked for, and how many were deducted.
type Gap struct {
	Minute   time.Time  `json:"minute"`
	SKU      sku.Master `json:"sku"`
	Ordered  int64      `json:"ordered"`
	Deducted int64      `json:"deducted"`
}

// Finding is a mismatch. Its JSON form is stored.
type Finding struct {
	Kind Kind `json:"kind"`
	// Subject tells it from others of its kind, so that it is raised once.
	Subject string `json:"subject"`
	OrderKey
	RowKey
	Summary  string   `json:"summary"`
	Evidence Evidence `json:"evidence,omitzero"`
	Gaps     []Gap    `json:"gaps,omitzero"`
}

// Subject joins ids, which hold no control characters, into a finding's or ticket's subject.
func Subject(parts ...string) string { return strings.Join(parts, "\t") }

// Subject is that of the findings about the order.
func (k OrderKey) Subject() string { return Subject(string(k.Channel), string(k.Order)) }

// Subject is that of the findings about the row.
func (k RowKey) Subject() string { return Subject(string(k.Warehouse), string(k.SKU)) }

// Record is a finding as it is kept.
type Record struct {
	ID int64
	Finding
	State State
	// Dismissal says who dismissed it, and why.
	Dismissal              string
	CreateTime, UpdateTime time.Time
}
