package store

import (
	"context"

	"github.com/jackc/pgx/v5"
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
	// locking is set for a transaction that may write.
	locking bool

	reservationIDs map[stock.OrderKey]int64
	// Claims are the keys that this transaction inserted in order to lock them.
	claimedOrders map[stock.OrderKey]bool
	claimedRows   map[stock.RowKey]bool
}

// Commit locks what the jobs need, applies them in turn and stores the changes. It returns only
// after the commit, and is deaf to ctx ending. After an error the batch may or may not be stored.
func (s *Store) Commit(ctx context.Context, jobs []stock.Job) (results []stock.Result, levels stock.Levels, err error) {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	err = s.withBook(ctx, jobs, true, func(t *transaction) error {
		results = make([]stock.Result, len(jobs))
		for i, job := range jobs {
			results[i] = t.book.Apply(job)
		}
		levels = t.book.Levels()
		return t.save(ctx)
	})
	return results, levels, err
}

// Snapshot loads what the jobs need from one view of the database, taking no lock.
func (s *Store) Snapshot(ctx context.Context, jobs []stock.Job) (book *stock.Book, err error) {
	err = s.withBook(ctx, jobs, false, func(t *transaction) error {
		book = t.book
		return nil
	})
	return book, err
}

// Rehearse applies commands in turn to a snapshot, and stores nothing.
func (s *Store) Rehearse(ctx context.Context, commands []stock.Command) ([]stock.Result, error) {
	jobs := postgres.Column(commands, func(c *stock.Command) stock.Job { return stock.Job{Command: *c} })
	book, err := s.Snapshot(ctx, jobs)
	if err != nil {
		return nil, err
	}
	return postgres.Column(jobs, func(job *stock.Job) stock.Result { return book.Apply(*job) }), nil
}

// Look is a snapshot of some rows. Those in unknown warehouses are left out.
func (s *Store) Look(ctx context.Context, keys []stock.RowKey) (*stock.Book, error) {
	jobs := make([]stock.Job, len(keys))
	for i, key := range keys {
		jobs[i].Command = stock.Look{Row: key}
	}
	return s.Snapshot(ctx, jobs)
}

func (s *Store) withBook(ctx context.Context, jobs []stock.Job, locking bool, use func(*transaction) error) error {
	return postgres.Pipeline(ctx, s.db.Keyed, func(conn *pgxpool.Conn) (err error) {
		t := s.begin(conn, locking)
		loaded := false
		if locking && allReserve(jobs) {
			if loaded, err = t.loadAsNew(ctx, jobs); err != nil {
				return err
			}
		}
		if !loaded {
			t = s.begin(conn, locking)
			if err := t.load(ctx, jobs); err != nil {
				return err
			}
		}
		return use(t)
	})
}

func (s *Store) begin(conn *pgxpool.Conn, locking bool) *transaction {
	return &transaction{
		store: s, conn: conn, book: stock.NewBook(), locking: locking,
		reservationIDs: map[stock.OrderKey]int64{}, claimedOrders: map[stock.OrderKey]bool{}, claimedRows: map[stock.RowKey]bool{},
	}
}

func (t *transaction) send(ctx context.Context, batch *pgx.Batch) error {
	return t.conn.SendBatch(ctx, batch).Close()
}
