package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

// save writes the book's changes and commits, in one round trip. With no changes it leaves the
// transaction to be rolled back, which drops its claims.
func (t *transaction) save(ctx context.Context) error {
	changes := t.book.Changes()
	if len(changes.Rows)+len(changes.Reservations)+len(changes.Requests) == 0 {
		return nil
	}
	var batch pgx.Batch
	t.queueRows(&batch, changes.Rows)
	queueAllotments(&batch, changes.Allotments)
	t.queueLedger(&batch, changes.Entries)
	err := t.queueReservations(&batch, changes.Reservations)
	if err != nil {
		return err
	}
	for _, id := range changes.Transfers {
		postgres.Queue(&batch, queries.SaveTransfer, sqlc.SaveTransferParams{ID: string(id), Holdings: t.book.Transfers[id]})
	}
	idempotency.QueueSave(&batch, changes.Requests)

	postgres.QueueResult(&batch, queries.SetPatience, milliseconds(max(feedPatience, t.store.patience)), func(int64) { t.atFeed = true })
	events := postgres.Column(changes.Events, func(e *stock.Event) *inventoryv1.Event { return wire.Event(*e) })
	err = feed.QueueAppend(&batch, events...)
	if err != nil {
		return err
	}
	batch.Queue("COMMIT")
	return t.send(ctx, &batch)
}

func (t *transaction) queueRows(batch *pgx.Batch, rows []stock.Row) {
	for _, row := range rows {
		delete(t.claimedRows, row.RowKey)
	}
	if len(t.claimedRows) > 0 {
		postgres.Queue(batch, queries.UnclaimRows, sqlc.UnclaimRowsParams(ofRows(slices.Collect(maps.Keys(t.claimedRows)))))
	}
	if len(rows) == 0 {
		return
	}
	postgres.Queue(batch, queries.SaveRows, sqlc.SaveRowsParams{
		Positions:  postgres.Column(rows, func(r *stock.Row) pgtype.TID { return t.positions[r.RowKey] }),
		Physical:   postgres.Column(rows, func(r *stock.Row) int64 { return r.Physical }),
		Reserved:   postgres.Column(rows, func(r *stock.Row) int64 { return r.Reserved }),
		Shortfall:  postgres.Column(rows, func(r *stock.Row) int64 { return r.Shortfall }),
		Incoming:   postgres.Column(rows, func(r *stock.Row) int64 { return r.Incoming }),
		Damaged:    postgres.Column(rows, func(r *stock.Row) int64 { return r.Damaged }),
		Versions:   postgres.Column(rows, func(r *stock.Row) int64 { return r.Version }),
		CountedAt:  postgres.Column(rows, func(r *stock.Row) time.Time { return r.CountedAt }),
		Frozen:     postgres.Column(rows, func(r *stock.Row) int64 { return r.Frozen }),
		LeftToSell: postgres.Column(rows, func(r *stock.Row) bool { return r.LeftToSell }),
		Oversold:   postgres.Column(rows, func(r *stock.Row) int64 { return r.Oversold }),
	})
}

func queueAllotments(batch *pgx.Batch, allotments []stock.Allotment) {
	if len(allotments) == 0 {
		return
	}
	postgres.Queue(batch, queries.SaveAllotments, sqlc.SaveAllotmentsParams{
		WarehouseIDs: postgres.Column(allotments, func(a *stock.Allotment) string { return string(a.Warehouse) }),
		SKUs:         postgres.Column(allotments, func(a *stock.Allotment) string { return string(a.SKU) }),
		IDs:          postgres.Column(allotments, func(a *stock.Allotment) string { return string(a.ID) }),
		ChannelIDs:   postgres.Column(allotments, func(a *stock.Allotment) string { return string(a.Channel) }),
		Active:       postgres.Column(allotments, func(a *stock.Allotment) bool { return a.Active }),
		Quantities:   postgres.Column(allotments, func(a *stock.Allotment) int64 { return a.Quantity }),
		Remaining:    postgres.Column(allotments, func(a *stock.Allotment) int64 { return a.Remaining }),
		Sold:         postgres.Column(allotments, func(a *stock.Allotment) int64 { return a.Sold }),
		ExpireTimes:  postgres.Column(allotments, func(a *stock.Allotment) time.Time { return a.ExpireTime }),
	})
}
