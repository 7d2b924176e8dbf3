package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// AddCostRecords stores prices, charges and opening costs, and marks what they affect as stale.
func (t *Tx) AddCostRecords(ctx context.Context, records []books.CostRecord) error {
	if len(records) == 0 {
		return nil
	}
	var batch pgx.Batch
	var documents []costing.Document
	opened := map[sku.Master]time.Time{}
	for _, r := range records {
		switch {
		case r.Prices != nil:
			queuePrices(&batch, *r.Prices)
			documents = append(documents, costing.Document{Kind: costing.Purchase, ID: r.Prices.Order})
		case r.Charge != nil:
			queueCharge(&batch, *r.Charge)
			documents = append(documents, r.Charge.Document)
		case r.Opening != nil:
			queueOpeningCost(&batch, *r.Opening)
			opened[r.Opening.SKU] = time.Time{}
		}
	}
	postgres.Queue(&batch, queries.MarkDocuments, sqlc.MarkDocumentsParams(keysOf(documents)))
	err := t.tx.SendBatch(ctx, &batch).Close()
	if err != nil {
		return err
	}
	return t.markSKUs(ctx, opened)
}

func queuePrices(batch *pgx.Batch, prices books.PurchasePrices) {
	params := sqlc.SetPricesParams{PurchaseOrderID: string(prices.Order)}
	for id, line := range prices.Lines {
		params.SKUs = append(params.SKUs, string(id))
		params.Prices = append(params.Prices, string(asJSON(line.Price)))
		params.Receipts = append(params.Receipts, string(asJSON(line.Receipts)))
	}
	postgres.Queue(batch, queries.SetPrices, params)
}

func queueCharge(batch *pgx.Batch, c books.Charge) {
	kind, document, id := string(c.Document.Kind), string(c.Document.ID), string(c.ID)
	if c.IsVoided {
		postgres.Queue(batch, queries.DeleteCharge, sqlc.DeleteChargeParams{DocumentKind: kind, DocumentID: document, ID: id})
		return
	}
	postgres.Queue(batch, queries.SetCharge, sqlc.SetChargeParams{
		DocumentKind: kind, DocumentID: document, ID: id,
		Kind: string(c.Kind), Value: c.Amount, Spread: string(c.Spread), Measures: asJSON(c.Measures), CreateTime: c.CreateTime,
	})
}

func queueOpeningCost(batch *pgx.Batch, c books.OpeningCost) {
	postgres.Queue(batch, queries.SetOpeningCost, sqlc.SetOpeningCostParams{
		SKU: string(c.SKU), WarehouseID: string(c.Warehouse), Price: c.Price, CountedAt: c.CountedAt,
	})
}

// asJSON is for values made of strings and integers, which always encode.
func asJSON[T any](value T) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// documentKeys are documents as the arguments of a statement.
type documentKeys struct {
	Kinds, IDs []string
}

func keysOf(documents []costing.Document) documentKeys {
	return documentKeys{
		Kinds: postgres.Column(documents, func(d *costing.Document) string { return string(d.Kind) }),
		IDs:   postgres.Column(documents, func(d *costing.Document) string { return string(d.ID) }),
	}
}

func documentOf(kind, id string) costing.Document {
	return costing.Document{Kind: costing.DocumentKind(kind), ID: costing.DocumentID(id)}
}
