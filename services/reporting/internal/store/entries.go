package store

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

func entriesTable(closedUntil time.Time) bulk[books.Entry] {
	return bulk[books.Entry]{
		table: "entries",
		columns: []string{
			"id", "booked_at", "occurred_at", "record_time",
			"sku", "quantity", "cause", "affects_cost", "ahead_of_receipt",
			"from_warehouse_id", "from_bucket", "to_warehouse_id", "to_bucket",
			"channel_id", "order_id", "allotment_id", "transfer_id", "purchase_order_id", "kit_sku",
			"lot", "lot_assumed", "caller", "request_id", "reason",
		},
		values: func(e *books.Entry) []any {
			return []any{
				e.ID, costing.BookingTime(e.OccurredAt, closedUntil), e.OccurredAt, e.RecordTime,
				string(e.SKU), e.Quantity, string(e.Cause), e.ForCosting().AffectsCost(), e.AheadOfReceipt,
				string(e.From.Warehouse), string(e.From.Bucket), string(e.To.Warehouse), string(e.To.Bucket),
				string(e.Order.Channel), string(e.Order.ID), e.AllotmentID, string(e.TransferID), string(e.PurchaseOrderID), string(e.Kit),
				e.Lot, e.LotAssumed, e.Caller, string(e.RequestID), e.Reason,
			}
		},
	}
}

// AddEntries stores entries, and marks what they affect as stale.
func (t *Tx) AddEntries(ctx context.Context, entries []books.Entry) error {
	err := entriesTable(t.Progress.Closing.Until).insert(ctx, t.tx, entries)
	if err != nil {
		return err
	}
	return t.markSKUs(ctx, books.Affected(entries))
}

func (t *Tx) markSKUs(ctx context.Context, affected map[sku.Master]time.Time) error {
	if len(affected) == 0 {
		return nil
	}
	var params sqlc.MarkSKUsParams
	for id, since := range affected {
		params.SKUs = append(params.SKUs, string(id))
		params.Since = append(params.Since, since)
	}
	return queries.MarkSKUs(ctx, t.tx, params)
}

// FirstBooked is when the earliest entry counts, or zero if there is none.
func (t *Tx) FirstBooked(ctx context.Context) (time.Time, error) {
	return queries.GetFirstBooked(ctx, t.tx)
}

// Rebook is for when months have been opened again. It moves the entries that had been booked
// after them to where they now belong, and marks the SKUs with such postings as stale.
func (t *Tx) Rebook(ctx context.Context) error {
	closedUntil := t.Progress.Closing.Until
	late := costing.BookingTime(time.Time{}, closedUntil)
	err := queries.RebookEntries(ctx, t.tx, sqlc.RebookEntriesParams{ClosedUntil: closedUntil, LateBookedAt: late})
	if err != nil {
		return err
	}
	return queries.MarkLatePostings(ctx, t.tx, closedUntil)
}
