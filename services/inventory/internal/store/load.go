package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// Every writer locks orders, transfers, stock rows and then the feed, each in byte order, so none
// can deadlock with another. A statement that waited for a lock still sees the rest of the database
// as it was before, so everything is read in a statement after the one that locks.

// load reads the jobs' reservations, and then the rows that those lead to.
func (t *transaction) load(ctx context.Context, jobs []stock.Job) error {
	if err := t.loadOrders(ctx, jobs, nil); err != nil {
		return err
	}
	var batch pgx.Batch
	t.queueStock(&batch, t.book.Plan(jobs))
	if !t.locking {
		postgres.QueueCommit(&batch)
	}
	return t.send(ctx, &batch)
}

// loadAsNew saves a round trip by guessing that the orders are new and the network unchanged, so
// their rows are known in advance. If other rows turn out to be needed it rolls back and returns
// false, since locking them now would be out of order.
func (t *transaction) loadAsNew(ctx context.Context, jobs []stock.Job) (bool, error) {
	t.book.Network = t.store.LastNetwork()
	guess := t.book.Plan(jobs)
	if err := t.loadOrders(ctx, jobs, &guess); err != nil {
		return false, err
	}
	if len(t.book.Plan(jobs).Rows) == 0 {
		return true, nil
	}
	_, err := t.conn.Exec(ctx, "ROLLBACK")
	return false, err
}

func allReserve(jobs []stock.Job) bool {
	return !slices.ContainsFunc(jobs, func(job stock.Job) bool {
		_, ok := job.Command.(*stock.Reserve)
		return !ok
	})
}

// loadOrders begins the transaction. It also loads guess, if there is one, in the same round trip.
func (t *transaction) loadOrders(ctx context.Context, jobs []stock.Job, guess *stock.Needs) error {
	var orders []stock.OrderKey
	for _, job := range jobs {
		if target := job.Command.Target(); target.IsOrder() {
			orders = append(orders, target.Order)
		}
	}
	slices.SortFunc(orders, stock.OrderKey.Compare)
	orders = slices.Compact(orders)

	var batch pgx.Batch
	if t.locking {
		batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
		t.queueLockOrders(&batch, orders)
		t.queueTransfers(&batch, jobs)
	} else {
		batch.Queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
	}
	var stamp string
	batch.Queue(queries.Get("get_network_stamp")).QueryRow(func(row pgx.Row) error { return row.Scan(&stamp) })
	if guess != nil {
		t.queueStock(&batch, *guess)
	}
	err := t.send(ctx, &batch)
	if err != nil {
		return err
	}
	if t.book.Network, err = t.store.networkAt(ctx, t.conn, stamp); err != nil {
		return err
	}

	known, err := getReservations(ctx, t.conn, slices.DeleteFunc(orders, func(key stock.OrderKey) bool { return t.claimedOrders[key] }))
	for _, r := range known {
		t.reservationIDs[r.OrderKey], t.book.Reservations[r.OrderKey] = r.ID, r.Reservation
	}
	return err
}

func (t *transaction) queueLockOrders(batch *pgx.Batch, orders []stock.OrderKey) {
	if len(orders) == 0 {
		return
	}
	batch.Queue(queries.Get("lock_orders"), orderColumns(orders)...).Query(func(rows pgx.Rows) error {
		var channel, order string
		var id int64
		_, err := pgx.ForEachRow(rows, []any{&channel, &order, &id}, func() error {
			key := stock.OrderKey{Channel: stock.ChannelID(channel), ID: stock.OrderID(order)}
			t.claimedOrders[key], t.reservationIDs[key] = true, id
			return nil
		})
		return err
	})
}

func (t *transaction) queueStock(batch *pgx.Batch, needs stock.Needs) {
	if len(needs.Rows) > 0 {
		keys := rowColumns(needs.Rows)
		if t.locking {
			claim := func(key stock.RowKey) { t.claimedRows[key] = true }
			postgres.QueueSelect(batch, pgx.RowToStructByPos[stock.RowKey], claim, queries.Get("lock_rows"), keys...)
		}
		postgres.QueueSelect(batch, scanRow, t.book.PutRow, queries.Get("get_rows"), keys...)
		postgres.QueueSelect(batch, scanAllotment, t.book.PutAllotment, queries.Get("get_active_allotments"), keys...)
	}
	if keys := needs.Allotments; len(keys) > 0 {
		postgres.QueueSelect(batch, scanAllotment, t.book.PutAllotment, queries.Get("get_allotments"),
			postgres.Column(keys, func(k *stock.AllotmentKey) string { return string(k.Warehouse) }),
			postgres.Column(keys, func(k *stock.AllotmentKey) string { return string(k.SKU) }),
			postgres.Column(keys, func(k *stock.AllotmentKey) string { return string(k.ID) }))
	}
	t.queueHistories(batch, needs)
	idempotency.QueueLoad(batch, needs.Requests, func(r idempotency.Record) { t.book.Requests[r.Key] = r })
	batch.Queue(queries.Get("get_clock")).QueryRow(func(row pgx.Row) error { return row.Scan(postgres.ScanTime(&t.book.Now)) })
}
