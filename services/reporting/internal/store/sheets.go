package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

const (
	// maxSheets is how many documents are spread together, and maxSheetLines how many lines, unless one alone has more.
	maxSheets     = 500
	maxSheetLines = 10_000
)

// IsAnythingStale reports whether a SKU or a document waits to be valued again.
func (t *Tx) IsAnythingStale(ctx context.Context) (bool, error) {
	return queries.IsAnythingStale(ctx, t.tx)
}

// StaleSheets returns those of some stale documents, from first on.
func (t *Tx) StaleSheets(ctx context.Context, first costing.Document) ([]books.Sheet, error) {
	stale, err := queries.ListStaleDocuments(ctx, t.tx, sqlc.ListStaleDocumentsParams{FirstKind: string(first.Kind), FirstID: string(first.ID), MaxRows: maxSheets})
	if err != nil || len(stale) == 0 {
		return nil, err
	}
	documents := postgres.Convert(stale, func(row sqlc.StaleDocument) costing.Document { return documentOf(row.DocumentKind, row.DocumentID) })
	sheets, err := t.sumParts(ctx, documents, maxSheetLines)
	if err != nil {
		return nil, err
	}
	return sheets, t.fillSheets(ctx, sheets)
}

// sumParts starts the sheets of as many of the documents as fit whole, and at least of the first.
func (t *Tx) sumParts(ctx context.Context, documents []costing.Document, maxLines int) ([]books.Sheet, error) {
	keys := keysOf(documents)
	rows, err := queries.SumParts(ctx, t.tx, sqlc.SumPartsParams{Kinds: keys.Kinds, IDs: keys.IDs, MaxRows: int64(maxLines)})
	if err != nil {
		return nil, err
	}
	sheets := postgres.Convert(documents, func(d costing.Document) books.Sheet {
		return books.Sheet{Document: d, Since: map[sku.Master]time.Time{}, Prices: map[sku.Master]money.Price{}}
	})
	for _, row := range rows {
		sheet, id := &sheets[row.N-1], sku.Master(row.SKU)
		goods := costing.Goods{Units: row.Units, Uncosted: row.Uncosted, Value: row.Value, Partial: row.Partial}
		sheet.Sums = append(sheet.Sums, costing.Line{SKU: id, Goods: goods, Incoming: row.Incoming, Made: row.Made})
		sheet.Since[id] = row.Since
	}
	if len(rows) < maxLines {
		return sheets, nil
	}
	whole := rows[len(rows)-1].N - 1
	if whole == 0 {
		return t.sumParts(ctx, documents[:1], 2*maxLines)
	}
	return sheets[:whole], nil
}

func (t *Tx) fillSheets(ctx context.Context, sheets []books.Sheet) error {
	byDocument := map[costing.Document]*books.Sheet{}
	for i := range sheets {
		byDocument[sheets[i].Document] = &sheets[i]
	}
	keys := keysOf(postgres.Column(sheets, func(s *books.Sheet) costing.Document { return s.Document }))
	var batch pgx.Batch
	var unreadable error
	postgres.QueueRows(&batch, queries.ListPricesToSpread, sqlc.ListPricesToSpreadParams(keys), func(row sqlc.ListPricesToSpreadRow) {
		byDocument[documentOf(string(costing.Purchase), row.PurchaseOrderID)].Prices[sku.Master(row.SKU)] = row.Price
	})
	postgres.QueueRows(&batch, queries.ListChargesToSpread, sqlc.ListChargesToSpreadParams(keys), func(row sqlc.Charge) {
		charge := costing.Charge{ID: costing.ChargeID(row.ID), Amount: row.Value, Spread: costing.Spread(row.Spread)}
		unreadable = errors.Join(unreadable, json.Unmarshal(row.Measures, &charge.Measures))
		sheet := byDocument[documentOf(row.DocumentKind, row.DocumentID)]
		sheet.Charges = append(sheet.Charges, charge)
	})
	postgres.QueueRows(&batch, queries.ListLinesToSpread, sqlc.ListLinesToSpreadParams(keys), func(row sqlc.Line) {
		sheet := byDocument[documentOf(row.DocumentKind, row.DocumentID)]
		sheet.Lines = append(sheet.Lines, lineOf(row))
	})
	postgres.QueueRows(&batch, queries.ListAllocationsToSpread, sqlc.ListAllocationsToSpreadParams(keys), func(row sqlc.Allocation) {
		sheet := byDocument[documentOf(row.DocumentKind, row.DocumentID)]
		sheet.Allocations = append(sheet.Allocations, costing.Allocation{
			Charge: costing.ChargeID(row.ChargeID), SKU: sku.Master(row.SKU), Amount: row.Value, Spread: costing.Spread(row.Spread),
		})
	})
	err := t.tx.SendBatch(ctx, &batch).Close()
	return errors.Join(err, unreadable)
}

func lineOf(row sqlc.Line) books.Line {
	return books.Line{
		SKU:   sku.Master(row.SKU),
		Goods: costing.Goods{Units: row.Units, Uncosted: row.Uncosted, Value: row.Value},
		Share: costing.Share{Units: row.ShareUnits, Uncosted: row.ShareUncosted, Value: row.ShareValue, Partial: row.SharePartial},
	}
}

// ofDocument is a row with the document that it belongs to.
type ofDocument[T any] struct {
	kind, id string
	row      T
}

func appendOf[T any](all []ofDocument[T], document costing.Document, rows []T) []ofDocument[T] {
	for _, row := range rows {
		all = append(all, ofDocument[T]{string(document.Kind), string(document.ID), row})
	}
	return all
}

var linesTable = bulk[ofDocument[books.Line]]{
	table: "lines",
	columns: []string{
		"document_kind", "document_id", "sku", "units", "uncosted", "value",
		"share_units", "share_uncosted", "share_value", "share_partial",
	},
	values: func(item *ofDocument[books.Line]) []any {
		goods, share := item.row.Goods, item.row.Share
		return []any{
			item.kind, item.id, string(item.row.SKU), goods.Units, goods.Uncosted, goods.Value,
			share.Units, share.Uncosted, share.Value, share.Partial,
		}
	},
}

var allocationsTable = bulk[ofDocument[costing.Allocation]]{
	table:   "allocations",
	columns: []string{"document_kind", "document_id", "sku", "charge_id", "value", "spread"},
	values: func(item *ofDocument[costing.Allocation]) []any {
		a := item.row
		return []any{item.kind, item.id, string(a.SKU), string(a.Charge), a.Amount, string(a.Spread)}
	},
}

// Respread writes documents' new lines and allocations, and marks the SKUs whose shares change as stale.
func (t *Tx) Respread(ctx context.Context, respreads []books.Respread) error {
	err := t.clearRespread(ctx, respreads)
	if err != nil {
		return err
	}
	var lines []ofDocument[books.Line]
	var allocations []ofDocument[costing.Allocation]
	for _, r := range respreads {
		lines = appendOf(lines, r.Document, r.NewLines)
		allocations = appendOf(allocations, r.Document, r.NewAllocations)
	}
	err = linesTable.insert(ctx, t.tx, lines)
	if err != nil {
		return err
	}
	err = allocationsTable.insert(ctx, t.tx, allocations)
	if err != nil {
		return err
	}
	return t.markSKUs(ctx, books.AffectedByAll(respreads))
}

func (t *Tx) clearRespread(ctx context.Context, respreads []books.Respread) error {
	var lines sqlc.DeleteLinesParams
	var allocations sqlc.DeleteAllocationsParams
	for _, r := range respreads {
		kind, id := string(r.Document.Kind), string(r.Document.ID)
		for _, line := range r.OldLines {
			lines.Kinds = append(lines.Kinds, kind)
			lines.IDs = append(lines.IDs, id)
			lines.SKUs = append(lines.SKUs, string(line.SKU))
		}
		for _, allocation := range r.OldAllocations {
			allocations.Kinds = append(allocations.Kinds, kind)
			allocations.IDs = append(allocations.IDs, id)
			allocations.SKUs = append(allocations.SKUs, string(allocation.SKU))
			allocations.Charges = append(allocations.Charges, string(allocation.Charge))
		}
	}
	documents := postgres.Column(respreads, func(r *books.Respread) costing.Document { return r.Document })
	var batch pgx.Batch
	postgres.Queue(&batch, queries.DeleteLines, lines)
	postgres.Queue(&batch, queries.DeleteAllocations, allocations)
	postgres.Queue(&batch, queries.UnmarkDocuments, sqlc.UnmarkDocumentsParams(keysOf(documents)))
	return t.tx.SendBatch(ctx, &batch).Close()
}
