package stock

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

// RowKey names one master SKU in one warehouse.
type RowKey struct {
	Warehouse WarehouseID `json:"warehouse"`
	SKU       sku.Master  `json:"sku"`
}

// Compare orders keys as the database locks them.
func (k RowKey) Compare(other RowKey) int {
	return cmp.Or(cmp.Compare(k.Warehouse, other.Warehouse), cmp.Compare(k.SKU, other.SKU))
}

// Row holds the balances of one master SKU in one warehouse.
type Row struct {
	RowKey
	Physical int64 `json:"physical"`
	Reserved int64 `json:"reserved"`
	// Shortfall is stored, not derived, and only facts raise it. The database can then refuse
	// any other write that leaves more reserved than there is.
	Shortfall int64 `json:"shortfall,omitzero"`
	Incoming  int64 `json:"incoming,omitzero"`
	Damaged   int64 `json:"damaged,omitzero"`
	// Blocked are units whose lot is stopped, and SetAside those that wait to be regraded.
	Blocked  int64 `json:"blocked,omitzero"`
	SetAside int64 `json:"set_aside,omitzero"`
	// IncomingBlocked is the part of Incoming whose lot is stopped.
	IncomingBlocked int64 `json:"incoming_blocked,omitzero"`
	// Frozen is the part of Reserved that frozen reservations hold on the shelf.
	Frozen    int64     `json:"frozen,omitzero"`
	Version   int64     `json:"version"`
	CountedAt time.Time `json:"counted_at,omitzero"`
	Figure
	PreOrders
}

// Available is what is neither promised nor missing.
func (r Row) Available() int64 { return max(0, r.Physical-r.Reserved) }

func (r Row) missing() int64 { return max(0, r.Reserved-r.PreOrdered()-r.Physical) }

// countedSince reports whether the last count was taken when a dated movement had already
// happened, and so includes it.
func (r Row) countedSince(at time.Time) bool { return !at.IsZero() && !at.After(r.CountedAt) }

func (r *Row) add(bucket Bucket, quantity int64) {
	switch bucket {
	case Free:
		r.Physical += quantity
	case Reserved:
		r.Physical += quantity
		r.Reserved += quantity
	case OnOrder, Export, InTransit, Port, Receiving:
		r.Incoming += quantity
	case Damaged:
		r.Damaged += quantity
	case Blocked:
		r.Blocked += quantity
	case SetAside:
		r.SetAside += quantity
	case Outside, Shipped, Quarantine, Lost:
	}
}
