package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// Skipped is how many of the holds and allotments that were due first to pass over.
type Skipped struct {
	Holds, Allotments int64
}

// Due returns the commands for a bounded number of holds and allotments whose deadline has passed.
func (s *Store) Due(ctx context.Context, skipped Skipped) ([]stock.Command, error) {
	var due []stock.Command
	var batch pgx.Batch
	postgres.QueueRows(&batch, queries.ListDueHolds, skipped.Holds, func(row sqlc.ListDueHoldsRow) {
		due = append(due, stock.Expire{Order: orderKey(row.ChannelID, row.OrderID)})
	})
	postgres.QueueRows(&batch, queries.ListDueAllotments, skipped.Allotments, func(row sqlc.ListDueAllotmentsRow) {
		key := stock.AllotmentKey{RowKey: rowKey(row.WarehouseID, row.SKU), ID: stock.AllotmentID(row.ID)}
		due = append(due, stock.EndAllotment{Key: key, Expired: true})
	})
	err := s.db.Keyed.SendBatch(ctx, &batch).Close()
	return due, err
}
