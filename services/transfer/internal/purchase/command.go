package purchase

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Step is the kind of a command.
type Step string

const (
	Create  Step = "create"
	Receive Step = "receive"
	Amend   Step = "amend"
	Close   Step = "close"
	// These are only ever in a timeline.
	FlagStuck  Step = "flag_stuck"
	AddCharge  Step = "add_charge"
	VoidCharge Step = "void_charge"
)

// Item is some units of a SKU. Ordered ones have no lot and no damage, and received ones no cost.
type Item struct {
	SKU sku.Master `json:"sku"`
	lot.Label
	// Quantity includes Damaged.
	Quantity int64       `json:"quantity"`
	Damaged  int64       `json:"damaged,omitzero"`
	Cost     money.Price `json:"cost,omitzero"`
}

// Command is what a request asks of an order. Each step reads the fields that its call has.
type Command struct {
	Step      Step        `json:"step"`
	Supplier  string      `json:"supplier,omitzero"`
	Warehouse WarehouseID `json:"warehouse,omitzero"`
	ETA       time.Time   `json:"eta,omitzero"`
	// Items has one for each SKU and label, sorted.
	Items      []Item    `json:"items,omitzero"`
	Reason     string    `json:"reason,omitzero"`
	OccurredAt time.Time `json:"occurred_at,omitzero"`
	// DateConfirmed vouches for an OccurredAt that is long before the order was created.
	DateConfirmed bool `json:"date_confirmed,omitzero"`
	AfterClosing  bool `json:"after_closing,omitzero"`
	// Replaces is the receipt that Items correct.
	Replaces RequestID `json:"replaces,omitzero"`
	// Seen is the UpdateTime of the order that an amendment was made for.
	Seen time.Time `json:"seen,omitzero"`
	// Rate is of RateCurrency or, without that, of the lines' currency.
	Rate         money.Rate `json:"rate,omitzero"`
	RateCurrency string     `json:"rate_currency,omitzero"`
	// Reprice has the prices hold for what has come too.
	Reprice bool `json:"reprice,omitzero"`
}

// prices reports whether the command gives a price or a rate, or applies one.
func (c Command) prices() bool {
	return c.Rate != "" || c.Reprice || slices.ContainsFunc(c.Items, func(item Item) bool { return item.Cost.Currency != "" })
}

// Request is a command for an order, under the id that makes it safe to repeat.
type Request struct {
	Order   ID               `json:"order"`
	ID      RequestID        `json:"id"`
	Hash    idempotency.Hash `json:"hash"`
	Caller  caller.ID        `json:"caller"`
	Command Command          `json:"command"`
	// ReportingCurrency is what rates convert to. It is the service's, and is not hashed.
	ReportingCurrency string `json:"reporting_currency,omitzero"`
	// Replaced is what stood for the receipt that the command replaces. WithReplaced fills it in.
	Replaced Entry `json:"-"`
}

// NewRequest hashes the command.
func NewRequest(order ID, id RequestID, by caller.ID, c Command) (Request, error) {
	hash, err := idempotency.HashOf(string(c.Step), c)
	return Request{Order: order, ID: id, Hash: hash, Caller: by, Command: c}, err
}

// Target is where the records of an order's requests are kept, beside those of transfers, whose ids have no tab.
func (id ID) Target() string { return "purchase\t" + string(id) }

// Key is where the request's record is kept.
func (r Request) Key() idempotency.Key {
	return idempotency.Key{Target: r.Order.Target(), RequestID: string(r.ID)}
}

// Entry is a step in a timeline.
type Entry struct {
	Step       Step      `json:"step"`
	RequestID  RequestID `json:"request_id,omitzero"`
	Caller     caller.ID `json:"caller"`
	OccurredAt time.Time `json:"occurred_at"`
	RecordTime time.Time `json:"record_time"`
	State      State     `json:"state"`
	// Note names no cost, since warehouses read it.
	Note string `json:"note,omitzero"`
	// PricingReason is the reason given for a change of prices or rates. It may well name them.
	PricingReason string `json:"pricing_reason,omitzero"`
	// Receipt is what came.
	Receipt []Item `json:"receipt,omitzero"`
	// Number counts the order's receipts from 1. A correction has that of its receipt.
	Number int `json:"number,omitzero"`
	// Booking is empty for a step that moved no stock.
	Booking Booking `json:"booking,omitzero"`
	// Replaces is the receipt that this one stands in for.
	Replaces RequestID `json:"replaces,omitzero"`
}
