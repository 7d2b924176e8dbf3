package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

func getReservations(ctx context.Context, db postgres.Querier, keys []stock.OrderKey) ([]Numbered, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	rows, err := queries.GetReservations(ctx, db, sqlc.GetReservationsParams(ofOrders(keys)))
	return postgres.Convert(rows, asReservation), err
}

// Sizes returns how many allocations each order has.
func (s *Store) Sizes(ctx context.Context, orders []stock.OrderKey) ([]int32, error) {
	return queries.GetSizes(ctx, s.db.Keyed, sqlc.GetSizesParams(ofOrders(orders)))
}

func (t *transaction) putReservation(r Numbered) {
	t.reservationIDs[r.OrderKey] = r.ID
	t.book.Reservations[r.OrderKey] = r.Reservation
}

func (t *transaction) putRow(found sqlc.GetRowsRow) {
	row := asRow(found.Stock)
	t.book.PutRow(row)
	t.stored[row.RowKey] = storedRow{position: found.Position, writer: found.Writer}
}

func (t *transaction) queueGetRows(batch *pgx.Batch, keys []stock.RowKey) {
	if len(keys) > 0 {
		postgres.QueueRows(batch, queries.GetRows, sqlc.GetRowsParams(ofRows(keys)), t.putRow)
	}
}

// queueBesideRows reads what the rows' locks guard, and last the clock.
func (t *transaction) queueBesideRows(batch *pgx.Batch, needs stock.Needs) {
	putAllotment := func(row sqlc.Allotment) { t.book.PutAllotment(asAllotment(row)) }
	if len(needs.Rows) > 0 {
		rows := ofRows(needs.Rows)
		rows.WarehouseIDs = slices.Compact(rows.WarehouseIDs)
		postgres.QueueRows(batch, queries.GetActiveAllotments, sqlc.GetActiveAllotmentsParams(rows), putAllotment)
	}
	if keys := needs.Allotments; len(keys) > 0 {
		postgres.QueueRows(batch, queries.GetAllotments, sqlc.GetAllotmentsParams{
			WarehouseIDs: postgres.Column(keys, func(k *stock.AllotmentKey) string { return string(k.Warehouse) }),
			SKUs:         postgres.Column(keys, func(k *stock.AllotmentKey) string { return string(k.SKU) }),
			IDs:          postgres.Column(keys, func(k *stock.AllotmentKey) string { return string(k.ID) }),
		}, putAllotment)
	}
	t.queueLots(batch, needs)
	t.queueHistories(batch, needs)
	t.queueUnitsAhead(batch, needs.Waits)
	idempotency.QueueLoad(batch, needs.Requests, func(r idempotency.Record) { t.book.Requests[r.Key] = r })
	postgres.QueueInto(batch, queries.GetClock, &t.book.Now)
}
