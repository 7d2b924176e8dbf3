package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

type waitColumns struct {
	WarehouseIDs, SKUs []string
	Tickets            []int64
}

func ofWaits(keys []stock.WaitKey) waitColumns {
	return waitColumns{
		WarehouseIDs: postgres.Column(keys, func(k *stock.WaitKey) string { return string(k.Warehouse) }),
		SKUs:         postgres.Column(keys, func(k *stock.WaitKey) string { return string(k.SKU) }),
		Tickets:      postgres.Column(keys, func(k *stock.WaitKey) int64 { return int64(k.Ticket) }),
	}
}

func (t *transaction) queueUnitsAhead(batch *pgx.Batch, keys []stock.WaitKey) {
	if len(keys) == 0 {
		return
	}
	postgres.QueueRows(batch, queries.GetUnitsAhead, sqlc.GetUnitsAheadParams(ofWaits(keys)), func(row sqlc.GetUnitsAheadRow) {
		t.book.PutAhead(stock.WaitKey{RowKey: rowKey(row.WarehouseID, row.SKU), Ticket: stock.Ticket(row.Ticket)}, row.Ahead)
	})
}

func (t *transaction) queueWaits(batch *pgx.Batch, waits map[stock.WaitKey]stock.QueueEntry) {
	var ended, open []stock.WaitKey
	for key, entry := range waits {
		if entry.Units == 0 {
			ended = append(ended, key)
		} else {
			open = append(open, key)
		}
	}
	if len(ended) > 0 {
		postgres.Queue(batch, queries.EndWaits, sqlc.EndWaitsParams(ofWaits(ended)))
	}
	if len(open) == 0 {
		return
	}
	keys := ofWaits(open)
	postgres.Queue(batch, queries.SaveWaits, sqlc.SaveWaitsParams{
		WarehouseIDs: keys.WarehouseIDs, SKUs: keys.SKUs, Tickets: keys.Tickets,
		Units:          postgres.Column(open, func(k *stock.WaitKey) int64 { return waits[*k].Units }),
		ReservationIDs: postgres.Column(open, func(k *stock.WaitKey) int64 { return t.reservationIDs[waits[*k].Order] }),
	})
}

// Arrivals returns the commands for a bounded number of pre-orders whose goods are in, but for the first few.
func (s *Store) Arrivals(ctx context.Context, skipped int64) ([]stock.Command, error) {
	rows, err := queries.ListArrivals(ctx, s.db.Keyed, skipped)
	return postgres.Convert(rows, func(row sqlc.ListArrivalsRow) stock.Command {
		return stock.Collect{Order: orderKey(row.ChannelID, row.OrderID)}
	}), err
}
