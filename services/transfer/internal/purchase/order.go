// Package purchase holds the rules of purchase orders: what is still to come from a supplier, and
// where each receipt, amendment and closing moves the units.
//
// The JSON forms in this package are stored. They may gain members that are omitted when zero,
// and no more.
package purchase

import (
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
)

type (
	ID          string
	WarehouseID string
	RequestID   string
	// Booking is the request id under which inventory's ledger has a step.
	Booking string
)

// State is how far an order has come.
type State string

const (
	Open      State = "open"
	Received  State = "received"
	Closed    State = "closed"
	Cancelled State = "cancelled"
)

// Shown is the state as messages spell it.
func (s State) Shown() string { return strings.ToUpper(string(s)) }

func (s State) ended() bool { return s == Closed || s == Cancelled }

// Order is goods that a supplier is to bring to one warehouse. It has no State until it is created.
type Order struct {
	ID        ID          `json:"id"`
	Supplier  string      `json:"supplier"`
	Warehouse WarehouseID `json:"warehouse"`
	ETA       time.Time   `json:"eta"`
	State     State       `json:"state"`
	Stuck     bool        `json:"stuck,omitzero"`
	// Lines are sorted by SKU.
	Lines []Line `json:"lines"`
	// Receipts is how many deliveries have come. Corrections do not count.
	Receipts int `json:"receipts,omitzero"`
	// EarlierPrices are oldest first. They outlive their line, since the ledger keeps a receipt that was taken back.
	EarlierPrices map[sku.Master][]EarlierPrice `json:"earlier_prices,omitempty"`
	// Rates are by currency.
	Rates      map[string]money.Rate `json:"rates,omitempty"`
	CreateTime time.Time             `json:"create_time"`
	UpdateTime time.Time             `json:"update_time"`
}

// Line is what became of one SKU.
type Line struct {
	SKU     sku.Master  `json:"sku"`
	Cost    money.Price `json:"cost,omitzero"`
	Ordered int64       `json:"ordered,omitzero"`
	// Received includes Damaged.
	Received int64 `json:"received,omitzero"`
	Damaged  int64 `json:"damaged,omitzero"`
}

// Over is how many units came beyond those ordered.
func (l Line) Over() int64 { return max(0, l.Received-l.Ordered) }

func (l Line) undelivered() int64 { return max(0, l.Ordered-l.Received) }

// Incoming is how many of a line's units are still to come. Inventory has them on order.
func (o Order) Incoming(l Line) int64 {
	if o.State.ended() {
		return 0
	}
	return l.undelivered()
}

// Short is how many of a line's units were given up when the order was closed.
func (o Order) Short(l Line) int64 { return l.undelivered() - o.Incoming(l) }

// SKUs are those of the order's lines.
func (o Order) SKUs() []sku.Master {
	masters := make([]sku.Master, len(o.Lines))
	for i, l := range o.Lines {
		masters[i] = l.SKU
	}
	return masters
}

// stateOf is the state that follows from an order's lines.
func stateOf(lines []Line, ended bool) State {
	anyCame := slices.ContainsFunc(lines, func(l Line) bool { return l.Received > 0 })
	anyToCome := slices.ContainsFunc(lines, func(l Line) bool { return l.undelivered() > 0 })
	switch {
	case ended && anyCame:
		return Closed
	case ended:
		return Cancelled
	case anyToCome:
		return Open
	default:
		return Received
	}
}
