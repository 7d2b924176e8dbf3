package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// transaction is one batch's stay on a connection. BEGIN and COMMIT travel with the statements
// around them, so a batch of new orders takes two round trips.
type transaction struct {
	store *Store
	conn  *pgxpool.Conn
	book  *stock.Book

	reservationIDs map[stock.OrderKey]int64
	stored         map[stock.RowKey]storedRow
	// Claims are the keys that this transaction inserted in order to lock them.
	claimedOrders map[stock.OrderKey]bool
	claimedRows   map[stock.RowKey]bool
	// id is PostgreSQL's for the transaction, and clockRead when its clock arrived here.
	id        int64
	clockRead time.Time
	// atFeed is set once the feed's counter is the only lock left to take.
	atFeed bool
}

// storedRow is where in its table a row is, which spares a second search to save it, and who last wrote it.
type storedRow struct {
	position pgtype.TID
	writer   int64
}

func (s *Store) begin(conn *pgxpool.Conn, jobs int) *transaction {
	return &transaction{
		store: s, conn: conn, book: stock.NewBook(),
		reservationIDs: make(map[stock.OrderKey]int64, jobs), stored: map[stock.RowKey]storedRow{},
		claimedOrders: make(map[stock.OrderKey]bool, jobs), claimedRows: map[stock.RowKey]bool{},
	}
}

func (t *transaction) send(ctx context.Context, batch *pgx.Batch) error {
	return t.conn.SendBatch(ctx, batch).Close()
}

// Commit locks what the jobs need, applies them in turn and stores the changes. It returns only
// after the commit, and is deaf to ctx ending. After ErrLocked or ErrFeedLocked nothing is stored;
// after another error the batch may or may not be.
func (s *Store) Commit(ctx context.Context, jobs []stock.Job, approach Approach) (results []stock.Result, levels stock.Levels, err error) {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	var t *transaction
	err = postgres.Pipeline(ctx, s.db.Keyed, func(conn *pgxpool.Conn) (err error) {
		t, results, err = s.decide(ctx, conn, jobs, approach)
		if err != nil {
			return err
		}
		return t.save(ctx)
	})
	switch {
	case err == nil:
		s.known.learn(t.book, reading{shown: t.book.Now, arrived: t.clockRead}, t.writerOf)
		return results, t.book.Levels(), nil
	case !postgres.LockTimedOut(err):
		s.known.forget()
		return nil, nil, err
	case t.atFeed:
		return nil, nil, ErrFeedLocked
	default:
		return nil, nil, ErrLocked
	}
}

// writerOf is the last writer of a row once the transaction has ended, or 0 if there is no such row.
func (t *transaction) writerOf(row stock.Shelved) int64 {
	switch {
	case row.Changed:
		return t.id
	case t.claimedRows[row.RowKey]:
		return 0
	default:
		return t.stored[row.RowKey].writer
	}
}

// decide leaves a transaction open, with the jobs applied to its book.
func (s *Store) decide(ctx context.Context, conn *pgxpool.Conn, jobs []stock.Job, approach Approach) (*transaction, []stock.Result, error) {
	if approach == Quick && !slices.ContainsFunc(jobs, isNotReserve) {
		t := s.begin(conn, len(jobs))
		results, err := t.decideAsNew(ctx, jobs)
		if err != nil || results != nil {
			return t, results, err
		}
		// Locking what was missed now would be out of order.
		_, err = conn.Exec(ctx, "ROLLBACK")
		if err != nil {
			return t, nil, err
		}
	}
	t, err := s.lockAll(ctx, conn, jobs, approach)
	if err != nil {
		return t, nil, err
	}
	return t, t.apply(jobs), nil
}

// lockAll begins again if the jobs turn out to need more than they have locked.
func (s *Store) lockAll(ctx context.Context, conn *pgxpool.Conn, jobs []stock.Job, approach Approach) (t *transaction, err error) {
	for range maxPlans {
		t = s.begin(conn, len(jobs))
		err = t.lock(ctx, jobs, s.patienceOf(approach))
		if !errors.Is(err, errNewKits) {
			return t, err
		}
		_, err = conn.Exec(ctx, "ROLLBACK")
		if err != nil {
			return t, err
		}
	}
	return t, ErrLocked
}

func isNotReserve(job stock.Job) bool {
	_, reserves := job.Command.(*stock.Reserve)
	return !reserves
}

func (t *transaction) apply(jobs []stock.Job) []stock.Result {
	t.clockRead = time.Now()
	results := make([]stock.Result, len(jobs))
	for i, job := range jobs {
		results[i] = t.book.Apply(job)
	}
	return results
}
