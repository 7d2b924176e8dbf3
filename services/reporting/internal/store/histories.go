package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// maxHistories is how many SKUs are replayed together.
const maxHistories = 500

// StaleHistories returns those of the stale SKUs from first on, each from its last checkpoint that
// still holds. They have at most maxEntries together, so the last may be cut.
func (t *Tx) StaleHistories(ctx context.Context, first sku.Master, maxEntries int) ([]books.History, error) {
	stale, err := queries.ListStaleSKUs(ctx, t.tx, sqlc.ListStaleSKUsParams{FirstSKU: string(first), MaxRows: maxHistories})
	if err != nil || len(stale) == 0 {
		return nil, err
	}
	histories, err := postgres.Decode(stale, t.startHistory)
	if err != nil {
		return nil, err
	}
	skus, starts := startsOf(histories)
	rows, err := queries.ListEntriesToReplay(ctx, t.tx, sqlc.ListEntriesToReplayParams{SKUs: skus, Starts: starts, MaxRows: int64(maxEntries)})
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		h := &histories[row.N-1]
		h.Entries = append(h.Entries, entryToReplay(row))
	}
	if len(rows) == maxEntries {
		histories = histories[:rows[len(rows)-1].N]
		histories[len(histories)-1].IsCut = true
	}
	for _, addFacts := range []func(context.Context, []books.History) error{t.addOpenings, t.addDocuments, t.addCounts, t.addShipped} {
		err = addFacts(ctx, histories)
		if err != nil {
			return nil, err
		}
	}
	return histories, nil
}

func (t *Tx) startHistory(stale sqlc.ListStaleSKUsRow) (books.History, error) {
	h := books.History{SKU: sku.Master(stale.SKU), Facts: costing.Facts{
		Currency: t.Progress.Currency,
		Openings: map[costing.WarehouseID]costing.OpeningCost{},
		Prices:   map[costing.Document]costing.PurchasePrice{},
		Shares:   map[costing.Document]costing.Share{},
		Shipped:  map[costing.Order]costing.Goods{},
	}}
	if stale.Checkpoint == nil {
		return h, nil
	}
	err := json.Unmarshal(stale.Checkpoint, &h.Facts.Start)
	if err != nil {
		return h, &books.BehindError{Why: fmt.Sprintf("a checkpoint of SKU %s cannot be read: call Rebuild", h.SKU), Cause: err}
	}
	return h, nil
}

func startsOf(histories []books.History) (skus []string, starts []time.Time) {
	skus = postgres.Column(histories, func(h *books.History) string { return string(h.SKU) })
	starts = postgres.Column(histories, func(h *books.History) time.Time { return h.Facts.Start.At })
	return skus, starts
}

func factsBySKU(histories []books.History) map[string]*costing.Facts {
	facts := make(map[string]*costing.Facts, len(histories))
	for i := range histories {
		facts[string(histories[i].SKU)] = &histories[i].Facts
	}
	return facts
}

func entryToReplay(row sqlc.ListEntriesToReplayRow) costing.Entry {
	return books.Entry{
		ID:              row.ID,
		OccurredAt:      row.OccurredAt,
		Quantity:        row.Quantity,
		From:            costing.Place{Warehouse: costing.WarehouseID(row.FromWarehouseID), Bucket: costing.Bucket(row.FromBucket)},
		To:              costing.Place{Warehouse: costing.WarehouseID(row.ToWarehouseID), Bucket: costing.Bucket(row.ToBucket)},
		Cause:           costing.Cause(row.Cause),
		RequestID:       costing.RequestID(row.RequestID),
		Order:           orderOf(row.ChannelID, row.OrderID),
		TransferID:      costing.DocumentID(row.TransferID),
		PurchaseOrderID: costing.DocumentID(row.PurchaseOrderID),
		Kit:             sku.Master(row.KitSKU),
		AheadOfReceipt:  row.AheadOfReceipt,
		Reason:          row.Reason,
	}.ForCosting()
}

func orderOf(channel, id string) costing.Order {
	return costing.Order{Channel: costing.ChannelID(channel), ID: costing.OrderID(id)}
}

func (t *Tx) addOpenings(ctx context.Context, histories []books.History) error {
	skus, _ := startsOf(histories)
	rows, err := queries.ListOpeningCosts(ctx, t.tx, skus)
	facts := factsBySKU(histories)
	for _, row := range rows {
		facts[row.SKU].Openings[costing.WarehouseID(row.WarehouseID)] = costing.OpeningCost{Price: row.Price, CountedAt: row.CountedAt}
	}
	return err
}

// addDocuments adds the prices and the shares.
func (t *Tx) addDocuments(ctx context.Context, histories []books.History) error {
	var wanted sqlc.ListSharesToReplayParams
	for _, h := range histories {
		for document := range h.Documents() {
			wanted.SKUs = append(wanted.SKUs, string(h.SKU))
			wanted.Kinds = append(wanted.Kinds, string(document.Kind))
			wanted.IDs = append(wanted.IDs, string(document.ID))
		}
	}
	if len(wanted.SKUs) == 0 {
		return nil
	}
	facts := factsBySKU(histories)
	lines, err := queries.ListSharesToReplay(ctx, t.tx, wanted)
	if err != nil {
		return err
	}
	for _, row := range lines {
		facts[row.SKU].Shares[documentOf(row.DocumentKind, row.DocumentID)] = lineOf(row).Share
	}
	prices, err := queries.ListPricesToReplay(ctx, t.tx, sqlc.ListPricesToReplayParams(wanted))
	if err != nil {
		return err
	}
	for _, row := range prices {
		price := costing.PurchasePrice{Price: row.Price}
		err = json.Unmarshal(row.Receipts, &price.Receipts)
		if err != nil {
			return err
		}
		facts[row.SKU].Prices[documentOf(string(costing.Purchase), row.PurchaseOrderID)] = price
	}
	return nil
}

// addCounts reads them anew, since a correction's count may lie beyond a cut. Only corrections need them.
func (t *Tx) addCounts(ctx context.Context, histories []books.History) error {
	var corrected []*books.History
	var wanted sqlc.ListCountsParams
	for i, h := range histories {
		if slices.ContainsFunc(h.Entries, func(e costing.Entry) bool { return e.Cause == costing.CauseCorrected }) {
			corrected = append(corrected, &histories[i])
			wanted.SKUs = append(wanted.SKUs, string(h.SKU))
			wanted.Starts = append(wanted.Starts, h.Facts.Start.At)
		}
	}
	if len(corrected) == 0 {
		return nil
	}
	rows, err := queries.ListCounts(ctx, t.tx, wanted)
	for _, row := range rows {
		facts := &corrected[row.N-1].Facts
		facts.Counts = append(facts.Counts, entryToReplay(sqlc.ListEntriesToReplayRow(row)))
	}
	return err
}

func (t *Tx) addShipped(ctx context.Context, histories []books.History) error {
	var wanted sqlc.ListShippedParams
	for _, h := range histories {
		for order := range h.ReturningOrders() {
			h.Facts.Shipped[order] = costing.Goods{}
			if h.Facts.Start.At.IsZero() {
				continue
			}
			wanted.SKUs = append(wanted.SKUs, string(h.SKU))
			wanted.ChannelIDs = append(wanted.ChannelIDs, string(order.Channel))
			wanted.OrderIDs = append(wanted.OrderIDs, string(order.ID))
			wanted.Starts = append(wanted.Starts, h.Facts.Start.At)
		}
	}
	if len(wanted.SKUs) == 0 {
		return nil
	}
	rows, err := queries.ListShipped(ctx, t.tx, wanted)
	facts := factsBySKU(histories)
	for _, row := range rows {
		facts[row.SKU].Shipped[orderOf(row.ChannelID, row.OrderID)] = costing.Goods{Units: row.Units, Uncosted: row.Uncosted, Value: row.Value, Partial: row.Partial}
	}
	return err
}
