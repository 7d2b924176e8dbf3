package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// Stored is what the copy has of some SKUs.
type Stored struct {
	Postings map[sku.Master][]costing.Posting
	Parts    map[sku.Master][]costing.Part
}

// StoredFor returns what the copy has for the time of each valuation.
func (t *Tx) StoredFor(ctx context.Context, valuations []books.Valuation) (Stored, error) {
	wanted := sqlc.ListPostingsToReviseParams{
		SKUs:   postgres.Column(valuations, func(v *books.Valuation) string { return string(v.SKU) }),
		Starts: postgres.Column(valuations, func(v *books.Valuation) time.Time { return v.From }),
		Ends:   postgres.Column(valuations, func(v *books.Valuation) time.Time { return v.Until }),
	}
	stored := Stored{Postings: map[sku.Master][]costing.Posting{}, Parts: map[sku.Master][]costing.Part{}}
	var batch pgx.Batch
	postgres.QueueRows(&batch, queries.ListPostingsToRevise, wanted, func(row sqlc.Posting) {
		id := sku.Master(row.SKU)
		stored.Postings[id] = append(stored.Postings[id], postingOf(row))
	})
	postgres.QueueRows(&batch, queries.ListPartsToRevise, sqlc.ListPartsToReviseParams(wanted), func(row sqlc.Part) {
		id := sku.Master(row.SKU)
		stored.Parts[id] = append(stored.Parts[id], partOf(row))
	})
	return stored, t.tx.SendBatch(ctx, &batch).Close()
}

func postingOf(row sqlc.Posting) costing.Posting {
	return costing.Posting{
		PostingKey: costing.PostingKey{
			OccurredAt: row.OccurredAt,
			Warehouse:  costing.WarehouseID(row.WarehouseID),
			State:      costing.State(row.State),
			Kind:       costing.Kind(row.Kind),
			Order:      orderOf(row.ChannelID, row.OrderID),
			Document:   documentOf(row.DocumentKind, row.DocumentID),
		},
		Goods:    costing.Goods{Units: row.Units, Uncosted: row.Uncosted, Value: row.Value, Partial: row.Partial},
		BookedAt: row.BookedAt,
	}
}

func partOf(row sqlc.Part) costing.Part {
	return costing.Part{
		Document:   documentOf(row.DocumentKind, row.DocumentID),
		OccurredAt: row.OccurredAt,
		Goods:      costing.Goods{Units: row.Units, Uncosted: row.Uncosted, Value: row.Value, Partial: row.Partial},
		Incoming:   row.Incoming,
		Made:       row.Made,
	}
}

// ofSKU is a row with the SKU that it belongs to.
type ofSKU[T any] struct {
	sku string
	row *T
}

// gather lists the rows that each revision adds to a table.
func gather[T any](revisions []books.Revision, rowsOf func(*books.Revision) []T) (all []ofSKU[T]) {
	for i := range revisions {
		rows := rowsOf(&revisions[i])
		for j := range rows {
			all = append(all, ofSKU[T]{string(revisions[i].SKU), &rows[j]})
		}
	}
	return all
}

var postingsTable = bulk[ofSKU[costing.Posting]]{
	table: "postings",
	columns: []string{
		"sku", "booked_at", "occurred_at", "warehouse_id", "state", "kind",
		"channel_id", "order_id", "document_kind", "document_id",
		"units", "uncosted", "value", "partial",
	},
	values: func(item *ofSKU[costing.Posting]) []any {
		p := item.row
		return []any{
			item.sku, p.BookedAt, p.OccurredAt, string(p.Warehouse), string(p.State), string(p.Kind),
			string(p.Order.Channel), string(p.Order.ID), string(p.Document.Kind), string(p.Document.ID),
			p.Units, p.Uncosted, p.Value, p.Partial,
		}
	},
}

var partsTable = bulk[ofSKU[costing.Part]]{
	table: "parts",
	columns: []string{
		"sku", "occurred_at", "document_kind", "document_id",
		"units", "uncosted", "value", "partial", "incoming", "made",
	},
	values: func(item *ofSKU[costing.Part]) []any {
		p := item.row
		return []any{
			item.sku, p.OccurredAt, string(p.Document.Kind), string(p.Document.ID),
			p.Goods.Units, p.Goods.Uncosted, p.Goods.Value, p.Goods.Partial, p.Incoming, p.Made,
		}
	},
}

var checkpointsTable = bulk[ofSKU[costing.Checkpoint]]{
	table:   "checkpoints",
	columns: []string{"sku", "at", "checkpoint"},
	values:  func(item *ofSKU[costing.Checkpoint]) []any { return []any{item.sku, item.row.At, asJSON(item.row)} },
}

// Revise writes revisions, and marks the documents that they change as stale. A SKU stays stale from where its valuation was cut.
func (t *Tx) Revise(ctx context.Context, revisions []books.Revision) error {
	err := t.clearRevised(ctx, revisions)
	if err != nil {
		return err
	}
	err = postingsTable.insert(ctx, t.tx, gather(revisions, func(r *books.Revision) []costing.Posting { return r.PostingChanges.Added }))
	if err != nil {
		return err
	}
	err = partsTable.insert(ctx, t.tx, gather(revisions, func(r *books.Revision) []costing.Part { return r.PartChanges.Added }))
	if err != nil {
		return err
	}
	err = checkpointsTable.insert(ctx, t.tx, gather(revisions, func(r *books.Revision) []costing.Checkpoint { return r.Checkpoints }))
	if err != nil {
		return err
	}
	unfinished := map[sku.Master]time.Time{}
	for _, r := range revisions {
		if !r.IsWhole() {
			unfinished[r.SKU] = r.Until
		}
	}
	return t.markSKUs(ctx, unfinished)
}

// skuMoments are pairs of a SKU and a time, as the arguments of a statement.
type skuMoments struct {
	SKUs    []string
	Moments []time.Time
}

func (m *skuMoments) add(id sku.Master, moments ...time.Time) {
	for _, moment := range moments {
		m.SKUs = append(m.SKUs, string(id))
		m.Moments = append(m.Moments, moment)
	}
}

func (t *Tx) clearRevised(ctx context.Context, revisions []books.Revision) error {
	var postings, parts, starts skuMoments
	var documents []costing.Document
	for _, r := range revisions {
		postings.add(r.SKU, r.PostingChanges.Cleared...)
		parts.add(r.SKU, r.PartChanges.Cleared...)
		starts.add(r.SKU, r.From)
		documents = append(documents, r.Documents...)
	}
	var batch pgx.Batch
	postgres.Queue(&batch, queries.ClearOpenPostings, sqlc.ClearOpenPostingsParams{
		SKUs: postings.SKUs, Moments: postings.Moments, ClosedUntil: t.Progress.Closing.Until,
	})
	postgres.Queue(&batch, queries.ClearParts, sqlc.ClearPartsParams(parts))
	postgres.Queue(&batch, queries.ClearCheckpointsAfter, sqlc.ClearCheckpointsAfterParams(starts))
	postgres.Queue(&batch, queries.UnmarkSKUs, starts.SKUs)
	postgres.Queue(&batch, queries.MarkDocuments, sqlc.MarkDocumentsParams(keysOf(documents)))
	return t.tx.SendBatch(ctx, &batch).Close()
}
