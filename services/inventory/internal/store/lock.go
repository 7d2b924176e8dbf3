package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// Every writer locks orders, transfers, stock rows, lots and then the feed, each in byte order, so
// none can deadlock with another. A statement that waited for a lock gets the locked row as it is now, but
// the rest of the database as it was before, so all else is read in a later statement.

// lock takes the jobs' orders and transfers, and then the rows that those lead to.
func (t *transaction) lock(ctx context.Context, jobs []stock.Job, patience time.Duration) error {
	orders := ordersOf(jobs)
	var batch pgx.Batch
	stamp := t.queueBegin(&batch, orders, patience)
	t.queueTransfers(&batch, jobs)
	err := t.send(ctx, &batch)
	if err != nil {
		return err
	}
	err = t.loadLocked(ctx, *stamp, orders)
	if err != nil {
		return err
	}

	needs, err := t.planWithKits(ctx, jobs)
	if err != nil {
		return err
	}
	batch = pgx.Batch{}
	if len(needs.Rows) > 0 {
		claim := func(row sqlc.ClaimRowsRow) { t.claimedRows[rowKey(row.WarehouseID, row.SKU)] = true }
		postgres.QueueRows(&batch, queries.ClaimRows, sqlc.ClaimRowsParams(ofRows(needs.Rows)), claim)
	}
	queueLockLots(&batch, needs.Lots)
	t.queueGetRows(&batch, needs.Rows)
	t.queueBesideRows(&batch, needs)
	err = t.send(ctx, &batch)
	if err != nil {
		return err
	}
	return t.checkKitsPlanned(jobs, needs)
}

// decideAsNew saves a round trip, and the claims on rows, by guessing that the orders are new, the
// network unchanged, and that no row which is absent matters. If not, it returns no results.
func (t *transaction) decideAsNew(ctx context.Context, jobs []stock.Job) ([]stock.Result, error) {
	orders := ordersOf(jobs)
	t.book.Network = t.store.LastNetwork()
	guess := t.book.Plan(jobs)
	var batch pgx.Batch
	stamp := t.queueBegin(&batch, orders, t.store.patience)
	postgres.QueueRows(&batch, queries.LockRows, sqlc.LockRowsParams(ofRows(guess.Rows)), func(row sqlc.LockRowsRow) { t.putRow(sqlc.GetRowsRow(row)) })
	queueLockLots(&batch, guess.Lots)
	t.queueBesideRows(&batch, guess)
	err := t.send(ctx, &batch)
	if err != nil {
		return nil, err
	}
	guessedStamp := t.book.Stamp
	err = t.loadLocked(ctx, *stamp, orders)
	if err != nil {
		return nil, err
	}

	asGuessed := t.book.Stamp == guessedStamp && len(t.book.Reservations) == 0
	if !asGuessed && len(t.book.Plan(jobs).Rows) > 0 {
		return nil, nil
	}
	results := t.apply(jobs)
	if len(t.stored) < len(guess.Rows) && t.reliesOnAbsentRow(results) {
		return nil, nil
	}
	return results, nil
}

// reliesOnAbsentRow reports whether the jobs wrote a row that is not there, or may have been refused
// for want of one. Nothing locks such a row, so it may have been created meanwhile.
func (t *transaction) reliesOnAbsentRow(results []stock.Result) bool {
	absent := func(row stock.Row) bool { return !t.stored[row.RowKey].position.Valid }
	short := func(result stock.Result) bool {
		_, is := errors.AsType[*stock.InsufficientError](result.Err)
		return is
	}
	return slices.ContainsFunc(results, short) || slices.ContainsFunc(t.book.Changes().Rows, absent)
}

// ordersOf returns the orders that the jobs are about, sorted and distinct.
func ordersOf(jobs []stock.Job) []stock.OrderKey {
	orders := make([]stock.OrderKey, 0, len(jobs))
	for _, job := range jobs {
		if target := job.Command.Target(); target.IsOrder() {
			orders = append(orders, target.Order)
		}
	}
	slices.SortFunc(orders, stock.OrderKey.Compare)
	return slices.Compact(orders)
}

// queueBegin starts the transaction and locks its orders. It returns where the network's stamp will be.
func (t *transaction) queueBegin(batch *pgx.Batch, orders []stock.OrderKey, patience time.Duration) *stock.Stamp {
	stamp := new(stock.Stamp)
	batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	postgres.QueueResult(batch, queries.PrepareToLock, milliseconds(patience), func(row sqlc.PrepareToLockRow) {
		*stamp, t.id = stock.Stamp(row.Stamp), row.Transaction
	})
	if len(orders) == 0 {
		return stamp
	}
	postgres.QueueRows(batch, queries.LockOrders, sqlc.LockOrdersParams(ofOrders(orders)), func(row sqlc.OrderKey) {
		key := orderKey(row.ChannelID, row.OrderID)
		t.claimedOrders[key], t.reservationIDs[key] = true, row.ReservationID
	})
	return stamp
}

// loadLocked reads the network, if it has changed, and the reservations of the orders that are not new.
func (t *transaction) loadLocked(ctx context.Context, stamp stock.Stamp, orders []stock.OrderKey) (err error) {
	t.book.Network, err = t.store.networkAt(ctx, t.conn, stamp)
	if err != nil || len(t.claimedOrders) == len(orders) {
		return err
	}
	known, err := getReservations(ctx, t.conn, slices.DeleteFunc(orders, func(key stock.OrderKey) bool { return t.claimedOrders[key] }))
	for _, r := range known {
		t.putReservation(r)
	}
	return err
}
