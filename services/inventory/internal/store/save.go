package store

import (
	"cmp"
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
// transaction to be rolled back, which drops its claims.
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
	for _, id := range changes.Transfers {
		batch.Queue(queries.Get("save_transfer"), id, t.book.Transfers[id])
	}
	t.queueLedger(&batch, changes.Entries)
	idempotency.QueueSave(&batch, changes.Requests)
	events := postgres.Column(changes.Events, func(e *stock.Event) *inventoryv1.Event { return wire.Event(*e) })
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
		postgres.Column(rows, func(r *stock.Row) string { return string(r.Warehouse) }),
		postgres.Column(rows, func(r *stock.Row) string { return string(r.SKU) }),
		postgres.Column(rows, func(r *stock.Row) int64 { return r.Physical }),
		postgres.Column(rows, func(r *stock.Row) int64 { return r.Reserved }),
		postgres.Column(rows, func(r *stock.Row) int64 { return r.Shortfall }),
		postgres.Column(rows, func(r *stock.Row) int64 { return r.Incoming }),
		postgres.Column(rows, func(r *stock.Row) int64 { return r.Damaged }),
		postgres.Column(rows, func(r *stock.Row) int64 { return r.Version }),
		postgres.Column(rows, func(r *stock.Row) pgtype.Timestamptz { return postgres.Time(r.CountedAt) }),
		postgres.Column(rows, func(r *stock.Row) int64 { return r.Frozen }),
		postgres.Column(rows, func(r *stock.Row) bool { return r.LeftToSell }),
		postgres.Column(rows, func(r *stock.Row) int64 { return r.Oversold }))
}

func queueAllotments(batch *pgx.Batch, allotments []stock.Allotment) {
	if len(allotments) == 0 {
		return
	}
	batch.Queue(queries.Get("save_allotments"),
		postgres.Column(allotments, func(a *stock.Allotment) string { return string(a.Warehouse) }),
		postgres.Column(allotments, func(a *stock.Allotment) string { return string(a.SKU) }),
		postgres.Column(allotments, func(a *stock.Allotment) string { return string(a.ID) }),
		postgres.Column(allotments, func(a *stock.Allotment) string { return string(a.Channel) }),
		postgres.Column(allotments, func(a *stock.Allotment) bool { return a.Active }),
		postgres.Column(allotments, func(a *stock.Allotment) int64 { return a.Quantity }),
		postgres.Column(allotments, func(a *stock.Allotment) int64 { return a.Remaining }),
		postgres.Column(allotments, func(a *stock.Allotment) int64 { return a.Sold }),
		postgres.Column(allotments, func(a *stock.Allotment) time.Time { return a.ExpireTime }))
}

// encoded is a reservation with its JSON columns.
type encoded struct {
	*stock.Reservation
	id                          int64
	lines, allocations, freezes []byte
}

func (t *transaction) queueReservations(batch *pgx.Batch, reservations []*stock.Reservation) error {
	var created, updated []encoded
	for _, r := range reservations {
		lines, linesErr := jsonArray(r.Lines)
		allocations, allocationsErr := jsonArray(r.Allocations)
		freezes, freezesErr := jsonArrayOrNull(r.Freezes)
		if err := errors.Join(linesErr, allocationsErr, freezesErr); err != nil {
			return err
		}
		e := encoded{Reservation: r, id: t.reservationIDs[r.OrderKey], lines: lines, allocations: allocations, freezes: freezes}
		if t.claimedOrders[r.OrderKey] {
			delete(t.claimedOrders, r.OrderKey)
			created = append(created, e)
		} else {
			updated = append(updated, e)
		}
	}
	// In order of id they go on the end of each index, which spares PostgreSQL the search.
	slices.SortFunc(created, func(a, b encoded) int { return cmp.Compare(a.id, b.id) })
	if len(t.claimedOrders) > 0 {
		batch.Queue(queries.Get("unclaim_orders"), orderColumns(slices.Collect(maps.Keys(t.claimedOrders)))...)
	}
	if len(updated) > 0 {
		batch.Queue(queries.Get("update_reservations"), append(changingColumns(updated), t.book.Now,
			postgres.Column(updated, earlierLines),
			postgres.Column(updated, func(r *encoded) []byte { return r.freezes }))...)
	}
	if len(created) > 0 {
		batch.Queue(queries.Get("insert_reservations"), append(changingColumns(created),
			postgres.Column(created, func(r *encoded) string { return string(r.Channel) }),
			postgres.Column(created, func(r *encoded) string { return string(r.ID) }),
			postgres.Column(created, func(r *encoded) []byte { return r.FirstLines[:] }),
			postgres.Column(created, func(r *encoded) string { return string(r.Pinned) }),
			postgres.Column(created, func(r *encoded) pgtype.Timestamptz { return postgres.Time(r.OrderTime) }),
			t.book.Now)...)
	}
	return nil
}

func changingColumns(reservations []encoded) []any {
	return []any{
		postgres.Column(reservations, func(r *encoded) int64 { return r.id }),
		postgres.Column(reservations, func(r *encoded) string { return string(r.State) }),
		postgres.Column(reservations, func(r *encoded) bool { return r.Frozen }),
		postgres.Column(reservations, func(r *encoded) []byte { return r.lines }),
		postgres.Column(reservations, func(r *encoded) []byte { return r.allocations }),
		postgres.Column(reservations, func(r *encoded) int64 { return r.SourceVersion }),
		postgres.Column(reservations, func(r *encoded) pgtype.Timestamptz { return postgres.Time(r.ExpireTime) }),
	}
}

func earlierLines(r *encoded) (joined []byte) {
	for _, fingerprint := range r.EarlierLines {
		joined = append(joined, fingerprint[:]...)
	}
	return joined
}

// jsonArray writes no items as [], which SQL can take apart, and not as null.
func jsonArray[T any](items []T) ([]byte, error) {
	if len(items) == 0 {
		return []byte("[]"), nil
	}
	return json.Marshal(items)
}

func jsonArrayOrNull[T any](items []T) ([]byte, error) {
	if len(items) == 0 {
		return nil, nil
	}
	return json.Marshal(items)
}

func (t *transaction) queueLedger(batch *pgx.Batch, entries []stock.Entry) {
	if len(entries) == 0 {
		return
	}
	batch.Queue(queries.Get("append_ledger"),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.SKU) }),
		postgres.Column(entries, func(e *stock.Entry) int64 { return e.Quantity }),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.From.Warehouse) }),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.From.Bucket) }),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.To.Warehouse) }),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.To.Bucket) }),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.Cause) }),
		postgres.Column(entries, func(e *stock.Entry) int64 { return t.reservationIDs[e.Owner.Order] }),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.Owner.Allotment) }),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.Caller) }),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.RequestID) }),
		postgres.Column(entries, func(e *stock.Entry) string { return e.Reason }),
		postgres.Column(entries, func(e *stock.Entry) time.Time { return e.OccurredAt }),
		postgres.Column(entries, func(e *stock.Entry) string { return string(e.Owner.Transfer) }),
		t.book.Now)
}
