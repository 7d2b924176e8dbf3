package store

import (
	"context"
	"encoding/json"
	"errors"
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
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

// save writes the book's changes and commits, in one round trip. With no changes it leaves the
// transaction to be rolled back, which waits for no disk.
func (t *transaction) save(ctx context.Context) error {
	changes := t.book.Changes()
	if len(changes.Rows)+len(changes.Reservations)+len(changes.Requests) == 0 {
		return nil
	}
	var batch pgx.Batch
	t.queueRows(&batch, changes.Rows)
	queueAllotments(&batch, changes.Allotments)
	if err := t.queueReservations(&batch, changes.Reservations); err != nil {
		return err
	}
	t.queueLedger(&batch, changes.Entries)
	idempotency.QueueSave(&batch, changes.Requests)
	events := column(changes.Events, func(e *stock.Event) *inventoryv1.Event { return wire.Event(*e) })
	if err := feed.QueueAppend(&batch, events...); err != nil {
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
		batch.Queue(queries.Get("unclaim_rows"), rowColumns(slices.Collect(maps.Keys(t.claimedRows)))...)
	}
	if len(rows) == 0 {
		return
	}
	batch.Queue(queries.Get("save_rows"),
		column(rows, func(r *stock.Row) string { return string(r.Warehouse) }),
		column(rows, func(r *stock.Row) string { return string(r.SKU) }),
		column(rows, func(r *stock.Row) int64 { return r.Physical }),
		column(rows, func(r *stock.Row) int64 { return r.Reserved }),
		column(rows, func(r *stock.Row) int64 { return r.Shortfall }),
		column(rows, func(r *stock.Row) int64 { return r.Incoming }),
		column(rows, func(r *stock.Row) int64 { return r.Damaged }),
		column(rows, func(r *stock.Row) int64 { return r.Version }),
		column(rows, func(r *stock.Row) pgtype.Timestamptz { return postgres.Time(r.CountedAt) }))
}

func queueAllotments(batch *pgx.Batch, allotments []stock.Allotment) {
	if len(allotments) == 0 {
		return
	}
	batch.Queue(queries.Get("save_allotments"),
		column(allotments, func(a *stock.Allotment) string { return string(a.Warehouse) }),
		column(allotments, func(a *stock.Allotment) string { return string(a.SKU) }),
		column(allotments, func(a *stock.Allotment) string { return string(a.ID) }),
		column(allotments, func(a *stock.Allotment) string { return string(a.Channel) }),
		column(allotments, func(a *stock.Allotment) bool { return a.Active }),
		column(allotments, func(a *stock.Allotment) int64 { return a.Quantity }),
		column(allotments, func(a *stock.Allotment) int64 { return a.Remaining }),
		column(allotments, func(a *stock.Allotment) int64 { return a.Sold }),
		column(allotments, func(a *stock.Allotment) time.Time { return a.ExpireTime }))
}

// encoded is a reservation with its JSON columns.
type encoded struct {
	*stock.Reservation
	id                 int64
	lines, allocations []byte
}

func (t *transaction) queueReservations(batch *pgx.Batch, reservations []*stock.Reservation) error {
	var created, updated []encoded
	for _, r := range reservations {
		lines, linesErr := jsonArray(r.Lines)
		allocations, allocationsErr := jsonArray(r.Allocations)
		if err := errors.Join(linesErr, allocationsErr); err != nil {
			return err
		}
		e := encoded{Reservation: r, id: t.reservationIDs[r.OrderKey], lines: lines, allocations: allocations}
		if t.claimedOrders[r.OrderKey] {
			delete(t.claimedOrders, r.OrderKey)
			created = append(created, e)
		} else {
			updated = append(updated, e)
		}
	}
	if len(t.claimedOrders) > 0 {
		batch.Queue(queries.Get("unclaim_orders"), orderColumns(slices.Collect(maps.Keys(t.claimedOrders)))...)
	}
	if len(updated) > 0 {
		batch.Queue(queries.Get("update_reservations"), append(changingColumns(updated), t.book.Now)...)
	}
	if len(created) > 0 {
		batch.Queue(queries.Get("insert_reservations"), append(changingColumns(created),
			column(created, func(r *encoded) string { return string(r.Channel) }),
			column(created, func(r *encoded) string { return string(r.ID) }),
			column(created, func(r *encoded) []byte { return r.FirstLines[:] }),
			column(created, func(r *encoded) string { return string(r.Pinned) }),
			column(created, func(r *encoded) pgtype.Timestamptz { return postgres.Time(r.OrderTime) }),
			t.book.Now)...)
	}
	return nil
}

func changingColumns(reservations []encoded) []any {
	return []any{
		column(reservations, func(r *encoded) int64 { return r.id }),
		column(reservations, func(r *encoded) string { return string(r.State) }),
		column(reservations, func(r *encoded) bool { return r.Frozen }),
		column(reservations, func(r *encoded) []byte { return r.lines }),
		column(reservations, func(r *encoded) []byte { return r.allocations }),
		column(reservations, func(r *encoded) int64 { return r.SourceVersion }),
		column(reservations, func(r *encoded) pgtype.Timestamptz { return postgres.Time(r.ExpireTime) }),
	}
}

// jsonArray writes no items as [], which SQL can take apart, and not as null.
func jsonArray[T any](items []T) ([]byte, error) {
	if len(items) == 0 {
		return []byte("[]"), nil
	}
	return json.Marshal(items)
}

func (t *transaction) queueLedger(batch *pgx.Batch, entries []stock.Entry) {
	if len(entries) == 0 {
		return
	}
	batch.Queue(queries.Get("append_ledger"),
		column(entries, func(e *stock.Entry) string { return string(e.SKU) }),
		column(entries, func(e *stock.Entry) int64 { return e.Quantity }),
		column(entries, func(e *stock.Entry) string { return string(e.From.Warehouse) }),
		column(entries, func(e *stock.Entry) string { return string(e.From.Bucket) }),
		column(entries, func(e *stock.Entry) string { return string(e.To.Warehouse) }),
		column(entries, func(e *stock.Entry) string { return string(e.To.Bucket) }),
		column(entries, func(e *stock.Entry) string { return string(e.Cause) }),
		column(entries, func(e *stock.Entry) int64 { return t.reservationIDs[e.Owner.Order] }),
		column(entries, func(e *stock.Entry) string { return string(e.Owner.Allotment) }),
		column(entries, func(e *stock.Entry) string { return string(e.Caller) }),
		column(entries, func(e *stock.Entry) string { return string(e.RequestID) }),
		column(entries, func(e *stock.Entry) string { return e.Reason }),
		column(entries, func(e *stock.Entry) time.Time { return e.OccurredAt }),
		t.book.Now)
}
