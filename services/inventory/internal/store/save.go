package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"golang.org/x/sync/errgroup"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

// manyEntries take PostgreSQL far longer to store than a round trip takes.
const manyEntries = 500

// save writes the book's changes and commits. With no changes it leaves the transaction to be rolled
// back, which drops its claims.
func (t *transaction) save(ctx context.Context) error {
	changes := t.book.Changes()
	if len(changes.Rows)+len(changes.Reservations)+len(changes.Requests) == 0 {
		return nil
	}
	balances := new(pgx.Batch)
	t.queueRows(balances, changes.Rows)
	queueAllotments(balances, changes.Allotments)
	queueSaveLotStock(balances, changes.LotStocks)
	t.queueWaits(balances, changes.Waits)
	if len(changes.Entries) > 0 {
		var ledger ledgerRows
		ledger.add(changes.Entries, func(order stock.OrderKey) bool { return t.claimedOrders[order] })
		postgres.Queue(balances, queries.AppendLedger, ledger.params(t.reservationIDs))
	}

	// All goes in one round trip, unless there is time to encode the rest while PostgreSQL works.
	rest := balances
	var ahead errgroup.Group
	defer ahead.Wait() //nolint:errcheck // only for a panic, after which the connection must be quiet
	if len(changes.Entries) >= manyEntries {
		rest = new(pgx.Batch)
		ahead.Go(func() error { return t.send(ctx, balances) })
	}
	err := t.queueRest(rest, changes)
	err = cmp.Or(ahead.Wait(), err)
	if err != nil {
		return err
	}
	return t.send(ctx, rest)
}

func (t *transaction) queueRest(batch *pgx.Batch, changes stock.Changes) error {
	err := t.queueReservations(batch, changes.Reservations)
	if err != nil {
		return err
	}
	err = queueSaveLots(batch, changes.Lots)
	if err != nil {
		return err
	}
	for _, id := range changes.Transfers {
		postgres.Queue(batch, queries.SaveTransfer, sqlc.SaveTransferParams{ID: string(id), Holdings: t.book.Transfers[id]})
	}
	idempotency.QueueSave(batch, changes.Requests)
	var events feed.Packs
	for _, event := range changes.Events {
		err = events.Add(wire.Event(event))
		if err != nil {
			return err
		}
	}
	t.store.queueEventsAndCommit(batch, &events, &t.atFeed)
	return nil
}

// queueEventsAndCommit sets atFeed once the feed's counter is the only lock left to take.
func (s *Store) queueEventsAndCommit(batch *pgx.Batch, events *feed.Packs, atFeed *bool) {
	postgres.QueueResult(batch, queries.SetPatience, milliseconds(max(feedPatience, s.patience)), func(int64) { *atFeed = true })
	events.Queue(batch)
	batch.Queue("COMMIT")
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
		Positions:       postgres.Column(rows, func(r *stock.Row) pgtype.TID { return t.stored[r.RowKey].position }),
		Physical:        postgres.Column(rows, func(r *stock.Row) int64 { return r.Physical }),
		Reserved:        postgres.Column(rows, func(r *stock.Row) int64 { return r.Reserved }),
		Shortfall:       postgres.Column(rows, func(r *stock.Row) int64 { return r.Shortfall }),
		Incoming:        postgres.Column(rows, func(r *stock.Row) int64 { return r.Incoming }),
		Damaged:         postgres.Column(rows, func(r *stock.Row) int64 { return r.Damaged }),
		Blocked:         postgres.Column(rows, func(r *stock.Row) int64 { return r.Blocked }),
		SetAside:        postgres.Column(rows, func(r *stock.Row) int64 { return r.SetAside }),
		IncomingBlocked: postgres.Column(rows, func(r *stock.Row) int64 { return r.IncomingBlocked }),
		Versions:        postgres.Column(rows, func(r *stock.Row) int64 { return r.Version }),
		CountedAt:       postgres.Column(rows, func(r *stock.Row) time.Time { return r.CountedAt }),
		Frozen:          postgres.Column(rows, func(r *stock.Row) int64 { return r.Frozen }),
		LeftToSell:      postgres.Column(rows, func(r *stock.Row) bool { return r.LeftToSell }),
		Oversold:        postgres.Column(rows, func(r *stock.Row) int64 { return r.Oversold }),

		Waiting:       postgres.Column(rows, func(r *stock.Row) int64 { return r.Waiting }),
		Arrived:       postgres.Column(rows, func(r *stock.Row) int64 { return r.Arrived }),
		ShippedAhead:  postgres.Column(rows, func(r *stock.Row) int64 { return r.ShippedAhead }),
		FrozenWaiting: postgres.Column(rows, func(r *stock.Row) int64 { return r.FrozenWaiting }),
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
