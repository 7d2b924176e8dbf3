package purchase

import (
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
	// FlagStuck is only ever in a timeline.
	FlagStuck Step = "flag_stuck"
)

// Item is some units of a SKU. Ordered ones have no lot and no damage.
type Item struct {
	SKU sku.Master `json:"sku"`
	lot.Label
	// Quantity includes Damaged.
	Quantity int64       `json:"quantity"`
	Damaged  int64       `json:"damaged,omitzero"`
	Cost     money.Money `json:"cost,omitzero"`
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
}

// Request is a command for an order, under the id that makes it safe to repeat.
type Request struct {
	Order   ID               `json:"order"`
	ID      RequestID        `json:"id"`
	Hash    idempotency.Hash `json:"hash"`
	Caller  caller.ID        `json:"caller"`
	Command Command          `json:"command"`
	// Replaced is what stood for the receipt that the command replaces. WithReplaced fills it in.
	Replaced []Item `json:"-"`
}

// NewRequest hashes the command.
func NewRequest(order ID, id RequestID, by caller.ID, c Command) (Request, error) {
	hash, err := idempotency.HashOf(string(c.Step), c)
	return Request{Order: order, ID: id, Hash: hash, Caller: by, Command: c}, err
}

// Key is where the request's record is kept, beside those of transfers, whose ids have no tab.
func (r Request) Key() idempotency.Key {
	return idempotency.Key{Target: "purchase\t" + string(r.Order), RequestID: string(r.ID)}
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
	// Receipt is what came, each at the order's cost of the time.
	Receipt []Item `json:"receipt,omitzero"`
	// Replaces is the receipt that this one stands in for.
	Replaces RequestID `json:"replaces,omitzero"`
}
