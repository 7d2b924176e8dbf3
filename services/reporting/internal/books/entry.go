package books

import (
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// createStep is the reason that the transfer service gives for the entries of a transfer's first step.
const createStep = "create"

// Entry is an entry of inventory's ledger.
type Entry struct {
	ID                     int64
	SKU                    sku.Master
	Quantity               int64
	From, To               costing.Place
	Cause                  costing.Cause
	OccurredAt, RecordTime time.Time
	RequestID              costing.RequestID
	// At most one of these is set.
	Order                       costing.Order
	TransferID, PurchaseOrderID costing.DocumentID
	AllotmentID                 string
	Kit                         sku.Master

	Lot                        string
	LotAssumed, AheadOfReceipt bool
	Caller, Reason             string
}

// ForCosting is what a replay needs of the entry.
func (e Entry) ForCosting() costing.Entry {
	return costing.Entry{
		ID: e.ID, OccurredAt: e.OccurredAt, Quantity: e.Quantity, From: e.From, To: e.To, Cause: e.Cause,
		RequestID: e.RequestID, Order: e.Order, Document: e.document(), AheadOfReceipt: e.AheadOfReceipt,
		OpensTransfer: e.TransferID != "" && e.Reason == createStep,
	}
}

func (e Entry) document() costing.Document {
	switch {
	case e.TransferID != "":
		return costing.Document{Kind: costing.Transfer, ID: e.TransferID}
	case e.PurchaseOrderID != "":
		return costing.Document{Kind: costing.Purchase, ID: e.PurchaseOrderID}
	case e.Kit != "":
		return costing.AssemblyOf(e.To.Warehouse, e.Kit, e.RequestID)
	default:
		return costing.Document{}
	}
}

// Affected gives each SKU whose value some entries can change, and the earliest time from which they do.
func Affected(entries []Entry) map[sku.Master]time.Time {
	since := map[sku.Master]time.Time{}
	for _, e := range entries {
		if e.ForCosting().AffectsCost() {
			noteEarliest(since, e.SKU, e.OccurredAt)
		}
	}
	return since
}

func noteEarliest(since map[sku.Master]time.Time, id sku.Master, at time.Time) {
	earliest, isKnown := since[id]
	if !isKnown || at.Before(earliest) {
		since[id] = at
	}
}
