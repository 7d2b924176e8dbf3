package costing

import (
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

type (
	// WarehouseID names a warehouse.
	WarehouseID string
	// ChannelID names a shop on a platform.
	ChannelID string
	// OrderID names an order within its channel.
	OrderID string
	// RequestID is the id under which inventory booked an entry.
	RequestID string
	// DocumentID names a document within its kind.
	DocumentID string
)

// Bucket is where the ledger has a unit.
type Bucket string

const (
	BucketOutside    Bucket = "outside"
	BucketFree       Bucket = "free"
	BucketReserved   Bucket = "reserved"
	BucketShipped    Bucket = "shipped"
	BucketExport     Bucket = "export"
	BucketInTransit  Bucket = "in_transit"
	BucketPort       Bucket = "port"
	BucketReceiving  Bucket = "receiving"
	BucketQuarantine Bucket = "quarantine"
	BucketDamaged    Bucket = "damaged"
	BucketLost       Bucket = "lost"
	BucketOnOrder    Bucket = "on_order"
	BucketBlocked    Bucket = "blocked"
	BucketSetAside   Bucket = "set_aside"
)

// Cause is what made an entry. Only those that costing tells apart are named.
type Cause string

const (
	CauseCounted   Cause = "counted"
	CauseCorrected Cause = "corrected"
	CausePurchased Cause = "purchased"
	CauseAssembled Cause = "assembled"
	CauseReturned  Cause = "returned"
	CauseRegraded  Cause = "regraded"
)

// Place is a bucket of a warehouse.
type Place struct {
	Warehouse WarehouseID
	Bucket    Bucket
}

// Order is a buyer's order.
type Order struct {
	Channel ChannelID
	ID      OrderID
}

// DocumentKind is a way in which several SKUs come to share a cost.
type DocumentKind string

const (
	Transfer DocumentKind = "transfer"
	Purchase DocumentKind = "purchase"
	Assembly DocumentKind = "assembly"
)

// Document is a transfer, a purchase order, or one packing or unpacking of kits. Its JSON form is stored.
type Document struct {
	Kind DocumentKind `json:"kind"`
	ID   DocumentID   `json:"id"`
}

// AssemblyOf names the document of an entry that has a kit_sku. None of the three ids can have a tab.
func AssemblyOf(warehouse WarehouseID, kit sku.Master, request RequestID) Document {
	return Document{Assembly, DocumentID(string(warehouse) + "\t" + string(kit) + "\t" + string(request))}
}

// Entry is a ledger entry of the SKU that is being replayed.
type Entry struct {
	ID         int64
	OccurredAt time.Time
	Quantity   int64
	From, To   Place
	Cause      Cause
	RequestID  RequestID
	// At most one of Order and Document is set.
	Order    Order
	Document Document
	// AheadOfReceipt marks incoming units that reached the shelf before their receipt was booked, and their offset at that receipt.
	AheadOfReceipt bool
	// OpensTransfer marks an entry of a transfer's first step. Units that come from outside then were
	// already under way, and at any later step they are extra ones.
	OpensTransfer bool

	// hidArrival marks a correction for a sale which made a platform's count understate what had arrived.
	hidArrival bool
}

// AffectsCost is false for an entry that a replay can do without, such as a hold.
func (e Entry) AffectsCost() bool {
	_, flows := flowOf(e)
	return flows || e.ordered() != 0
}

// ComesBack reports whether the entry takes units back from its order, whose cost is then needed.
func (e Entry) ComesBack() bool {
	f, flows := flowOf(e)
	return flows && f.from.side == withBuyer
}

// ordered is by how much the entry raises what a supplier has yet to bring.
func (e Entry) ordered() int64 {
	switch {
	case e.To.Bucket == BucketOnOrder:
		return e.Quantity
	case e.From.Bucket == BucketOnOrder:
		return -e.Quantity
	default:
		return 0
	}
}
