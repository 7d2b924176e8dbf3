package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

const (
	// feedPatience is the least that a transaction waits for the feed's counter. Every change needs
	// that, so giving up sooner would help nobody.
	feedPatience = 5 * time.Second
	// LongestTurn is longer than any writer keeps a lock, unless it is in trouble.
	LongestTurn = 2 * time.Second
)

// Approach is how a commit goes about its locks.
type Approach int

const (
	// Quick saves a round trip by taking orders for new, so it locks rows that a repeat does not need.
	Quick Approach = iota
	// Exact locks only what RecordsOf names.
	Exact
	// Patient is Exact, and waits up to LongestTurn for each lock.
	Patient
)

func (s *Store) patienceOf(approach Approach) time.Duration {
	if approach == Patient {
		return max(LongestTurn, s.patience)
	}
	return s.patience
}

var (
	// ErrLocked means that a transaction gave up waiting for a lock.
	ErrLocked = errors.New("another session keeps a lock that the batch needs")
	// ErrFeedLocked means the same of the feed's counter.
	ErrFeedLocked = errors.New("another session keeps the feed locked")
)

func milliseconds(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }

// Holder is the transaction that has a lock. PID is 0 if its session is not known, as when several share the lock.
type Holder struct {
	Transaction int64
	PID         int32
	Application string
}

// RecordsOf returns what each job would lock.
func (s *Store) RecordsOf(ctx context.Context, jobs []stock.Job) ([][]stock.Target, error) {
	network, err := s.Network(ctx)
	if err != nil {
		return nil, err
	}
	book := stock.NewBook()
	book.Network = network
	known, err := getReservations(ctx, s.db.Keyed, ordersOf(jobs))
	if err != nil {
		return nil, err
	}
	for _, r := range known {
		book.Reservations[r.OrderKey] = r.Reservation
	}
	return postgres.Column(jobs, func(job *stock.Job) []stock.Target { return book.Records(*job) }), nil
}

// Holders finds which of some records are locked at this moment, without waiting for any. It cannot
// see a record that is still being inserted, nor past a lock on a whole table.
func (s *Store) Holders(ctx context.Context, records []stock.Target) (map[stock.Target]Holder, error) {
	var orders []stock.OrderKey
	var rows []stock.RowKey
	var transfers []stock.TransferID
	for _, record := range records {
		switch {
		case record.IsOrder():
			orders = append(orders, record.Order)
		case record.IsRow():
			rows = append(rows, record.Row)
		case record.IsLot(): // whoever has it has one of its rows too
		default:
			transfers = append(transfers, record.Transfer)
		}
	}
	var sessions []sqlc.GetWritingSessionsRow
	holders := map[stock.Target]Holder{}
	note := func(record stock.Target, transaction int64) {
		holders[record] = holderAmong(sessions, transaction)
	}
	var batch pgx.Batch
	batch.Queue("BEGIN")
	postgres.QueueResult(&batch, queries.SetPatience, milliseconds(s.patience), func(int64) {})
	postgres.QueueInto(&batch, queries.GetWritingSessions, &sessions)
	postgres.QueueRows(&batch, queries.FindHeldOrders, sqlc.FindHeldOrdersParams(ofOrders(orders)), func(row sqlc.FindHeldOrdersRow) {
		note(stock.Target{Order: orderKey(row.ChannelID, row.OrderID)}, row.Transaction)
	})
	postgres.QueueRows(&batch, queries.FindHeldRows, sqlc.FindHeldRowsParams(ofRows(rows)), func(row sqlc.FindHeldRowsRow) {
		note(stock.Target{Row: rowKey(row.WarehouseID, row.SKU)}, row.Transaction)
	})
	postgres.QueueRows(&batch, queries.FindHeldTransfers, postgres.Texts(transfers), func(row sqlc.FindHeldTransfersRow) {
		note(stock.Target{Transfer: stock.TransferID(row.ID)}, row.Transaction)
	})
	batch.Queue("ROLLBACK")
	err := postgres.Pipeline(ctx, s.db.Keyed, func(conn *pgxpool.Conn) error { return conn.SendBatch(ctx, &batch).Close() })
	if postgres.LockTimedOut(err) {
		return nil, nil
	}
	return holders, err
}

func holderAmong(sessions []sqlc.GetWritingSessionsRow, transaction int64) Holder {
	for _, session := range sessions {
		if session.Transaction == transaction {
			return Holder(session)
		}
	}
	return Holder{Transaction: transaction}
}
