package store

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// queueHistories reads from the ledger what counts are compared with.
func (t *transaction) queueHistories(batch *pgx.Batch, needs stock.Needs) {
	if len(needs.Counts) > 0 {
		postgres.QueueResult(batch, queries.GetMovedSince, ofCounts(needs.Counts), keepSums(needs.Counts, t.book.MovedSince))
	}
	if len(needs.Figures) > 0 {
		postgres.QueueResult(batch, queries.GetFreedSince, sqlc.GetFreedSinceParams(ofCounts(needs.Figures)), keepSums(needs.Figures, t.book.FreedSince))
	}
	t.queueLosses(batch, needs)
	if len(needs.Gains) > 0 {
		postgres.QueueRows(batch, queries.GetGainedSince, sqlc.GetGainedSinceParams(ofCounts(needs.Gains)), func(row sqlc.GetGainedSinceRow) {
			key := needs.Gains[row.Position-1]
			if t.book.GainedSince[key] == nil {
				t.book.GainedSince[key] = stock.Gains{}
			}
			t.book.GainedSince[key][lot.ID(row.Lot)] = row.Units
		})
	}
	if len(needs.Turnovers) > 0 {
		postgres.QueueRows(batch, queries.GetTurnovers, sqlc.GetTurnoversParams(ofRows(needs.Turnovers)), func(row sqlc.GetTurnoversRow) {
			t.book.Turnovers[rowKey(row.WarehouseID, row.SKU)] = stock.Turnover{Arrived: row.Arrived, Left: row.Gone, Last: row.Last}
		})
	}
}

func ofCounts(counts []stock.CountKey) sqlc.GetMovedSinceParams {
	return sqlc.GetMovedSinceParams{
		WarehouseIDs: postgres.Column(counts, func(k *stock.CountKey) string { return string(k.Warehouse) }),
		SKUs:         postgres.Column(counts, func(k *stock.CountKey) string { return string(k.SKU) }),
		Times:        postgres.Column(counts, func(k *stock.CountKey) time.Time { return k.At }),
	}
}

// keepSums takes one number for each count, in their order.
func keepSums(counts []stock.CountKey, kept map[stock.CountKey]int64) func([]int64) {
	return func(sums []int64) {
		for i, sum := range sums {
			kept[counts[i]] = sum
		}
	}
}
