package store

import (
	"context"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// Ledger lists entries.
func (s *Store) Ledger(ctx context.Context, p page.Page[int64], f Filter) (feed.Listed[stock.Entry], error) {
	return feed.ReadListAs(ctx, s.db.Reports, readEntries, entriesWanted(f, p.After, p.Limit()), asEntry)
}

func entriesWanted(f Filter, after int64, limit int) sqlc.GetEntriesParams {
	return sqlc.GetEntriesParams{
		SKU: string(f.SKU), WarehouseID: string(f.Warehouse), ChannelID: string(f.Channel), OrderID: string(f.Order), TransferID: string(f.Transfer),
		Lot: string(f.Lot.Folded()), NewestFirst: f.NewestFirst, After: f.start(after), MaxRows: int64(limit),
		FromTime: f.Period.From, UntilTime: f.Period.end(), AdjustmentsOnly: f.AdjustmentsOnly,
	}
}

func readEntries(ctx context.Context, db postgres.Querier, wanted sqlc.GetEntriesParams) (_ []sqlc.GetEntriesRow, err error) {
	wanted.RowIDs, err = findLedgerRows(ctx, db, wanted)
	if err != nil {
		return nil, err
	}
	return queries.GetEntries(ctx, db, wanted)
}

// findLedgerRows returns rows that hold all of the wanted entries.
func findLedgerRows(ctx context.Context, db postgres.Querier, wanted sqlc.GetEntriesParams) ([]int64, error) {
	if wanted.OrderID != "" {
		return queries.FindLedgerRowsOfOrder(ctx, db, sqlc.FindLedgerRowsOfOrderParams{ChannelID: wanted.ChannelID, OrderID: wanted.OrderID})
	}
	after, limit := wanted.After, wanted.MaxRows
	if !wanted.NewestFirst && after > 0 { // the page may begin inside a shared row
		after, limit = after-maxSharing, limit+maxSharing
	}
	search := periodSearch{
		list: ledgerSpans, period: Period{From: wanted.FromTime, Until: wanted.UntilTime}, newestFirst: wanted.NewestFirst,
		next: func(after, limit int64) ([]int64, error) { return nextLedgerRows(ctx, db, wanted, after, limit) },
	}
	return search.run(ctx, db, after, limit)
}

// nextLedgerRows returns rows of any time, from the index that has the fewest that are not wanted.
func nextLedgerRows(ctx context.Context, db postgres.Querier, wanted sqlc.GetEntriesParams, after, limit int64) ([]int64, error) {
	switch {
	case wanted.AdjustmentsOnly:
		return queries.FindAdjustmentRows(ctx, db, sqlc.FindAdjustmentRowsParams{
			SKU: wanted.SKU, WarehouseID: wanted.WarehouseID, NewestFirst: wanted.NewestFirst, After: after, MaxRows: limit,
		})
	case wanted.Lot != "":
		return queries.FindLedgerRowsOfLot(ctx, db, sqlc.FindLedgerRowsOfLotParams{
			SKU: wanted.SKU, Lot: wanted.Lot, WarehouseID: wanted.WarehouseID, ChannelID: wanted.ChannelID, TransferID: wanted.TransferID,
			NewestFirst: wanted.NewestFirst, After: after, MaxRows: limit,
		})
	case wanted.TransferID != "", wanted.SKU == "" && wanted.WarehouseID == "" && wanted.ChannelID == "":
		return queries.FindLedgerRowsInOrder(ctx, db, sqlc.FindLedgerRowsInOrderParams{
			TransferID: wanted.TransferID, SKU: wanted.SKU, WarehouseID: wanted.WarehouseID, NewestFirst: wanted.NewestFirst, After: after, MaxRows: limit,
		})
	case wanted.SKU != "":
		return queries.FindLedgerRowsOfSKU(ctx, db, sqlc.FindLedgerRowsOfSKUParams{
			SKU: wanted.SKU, WarehouseID: wanted.WarehouseID, ChannelID: wanted.ChannelID, NewestFirst: wanted.NewestFirst, After: after, MaxRows: limit,
		})
	default:
		return queries.FindLedgerRowsInPiles(ctx, db, sqlc.FindLedgerRowsInPilesParams{
			WarehouseID: wanted.WarehouseID, ChannelID: wanted.ChannelID, NewestFirst: wanted.NewestFirst, After: after, MaxRows: limit,
		})
	}
}
