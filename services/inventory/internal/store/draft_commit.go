package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

const (
	// draftPatience is next to none: whoever has a lock is probably changing what the draft assumed.
	// A draft can therefore take its locks in any order.
	draftPatience = time.Millisecond
	// maxDraftAge bounds how much earlier than its commit an order is dated.
	maxDraftAge = 250 * time.Millisecond
)

var (
	// ErrOvertaken means that this replica itself has changed a row since a draft read it.
	ErrOvertaken = errors.New("the draft was overtaken")
	// ErrStale means that PostgreSQL found something other than a draft assumed.
	ErrStale = errors.New("the draft is out of date")
)

// CommitDraft is Commit for a draft, in one round trip. After ErrOvertaken or ErrStale nothing is
// stored, and the jobs are for Commit.
func (s *Store) CommitDraft(ctx context.Context, d *Draft) ([]stock.Result, stock.Levels, error) {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	changed, read, err := d.compare()
	if err != nil {
		return nil, nil, err
	}

	ledger, reservations := d.ledger.params(d.numbers), insertion(d.created, d.book.Now)
	ledger.Drafted, reservations.Drafted = true, true

	var writer int64
	var clock reading
	var atFeed bool
	batch := new(pgx.Batch)
	batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	postgres.QueueResult(batch, queries.PrepareToLock, milliseconds(draftPatience), func(row sqlc.PrepareToLockRow) { writer = row.Transaction })
	postgres.Queue(batch, queries.InsertOrderKeys, sqlc.InsertOrderKeysParams{ChannelIDs: reservations.ChannelIDs, OrderIDs: reservations.OrderIDs, Numbers: reservations.IDs})
	postgres.Queue(batch, queries.ReserveIfCurrent, changed)
	if len(read.SKUs) > 0 {
		postgres.Queue(batch, queries.RequireCurrentRows, read)
	}
	postgres.Queue(batch, queries.AppendLedger, ledger)
	postgres.Queue(batch, queries.InsertReservations, reservations)
	s.queueEventsAndCommit(batch, &d.events, &atFeed)
	postgres.QueueInto(batch, queries.GetClock, &clock.shown)

	err = postgres.Pipeline(ctx, s.db.Keyed, func(conn *pgxpool.Conn) error { return conn.SendBatch(ctx, batch).Close() })
	clock.arrived = time.Now()
	if err != nil {
		return nil, nil, s.draftFailure(err, atFeed)
	}
	s.known.learn(d.book, clock, func(row stock.Shelved) int64 {
		if row.Changed {
			return writer
		}
		return d.unchangedWriters[row.RowKey]
	})
	return d.results, d.book.Levels(), nil
}

func (s *Store) draftFailure(err error, atFeed bool) error {
	_, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case !refused || postgres.Unreachable(err):
		s.known.forget()
		return err
	case atFeed && postgres.LockTimedOut(err):
		return ErrFeedLocked
	default:
		return ErrStale
	}
}

// compare checks what the draft assumed against what this replica has committed since. It returns
// what is left for PostgreSQL to check: that nobody else has written the rows.
func (d *Draft) compare() (changed sqlc.ReserveIfCurrentParams, read sqlc.RequireCurrentRowsParams, err error) {
	now, _ := d.store.known.now()
	if now.Sub(d.book.Now) > d.store.draftAge/2 || d.store.LastNetwork().Stamp != d.book.Stamp {
		return changed, read, ErrOvertaken
	}
	changed = sqlc.ReserveIfCurrentParams{Stamp: string(d.book.Stamp), Now: d.book.Now, MaxAge: d.store.draftAge}
	d.unchangedWriters = map[stock.RowKey]int64{}
	for _, assumed := range d.assumed {
		last, found := d.store.known.row(assumed.RowKey)
		if !found || last.Row != assumed {
			return changed, read, ErrOvertaken
		}
		after := d.book.Row(assumed.RowKey)
		if after == assumed {
			d.unchangedWriters[after.RowKey] = last.writer
			read.WarehouseIDs = append(read.WarehouseIDs, string(after.Warehouse))
			read.SKUs = append(read.SKUs, string(after.SKU))
			read.Writers = append(read.Writers, last.writer)
			continue
		}
		assumed.Reserved, assumed.Version = after.Reserved, after.Version
		if after != assumed { // a rule has changed more than a draft stores
			return changed, read, ErrOvertaken
		}
		changed.WarehouseIDs = append(changed.WarehouseIDs, string(after.Warehouse))
		changed.SKUs = append(changed.SKUs, string(after.SKU))
		changed.Writers = append(changed.Writers, last.writer)
		changed.Units = append(changed.Units, after.Reserved-last.Reserved)
		changed.Orders = append(changed.Orders, after.Version-last.Version)
	}
	return changed, read, nil
}
