package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// maxSnapshots is reached only if the network or the orders change between each and the next.
const maxSnapshots = 10

// Snapshot loads what the jobs need from one view of the database, taking no lock. It takes one
// round trip, unless what it finds shows that they need other rows than new orders would.
func (s *Store) Snapshot(ctx context.Context, jobs []stock.Job) (book *stock.Book, err error) {
	err = postgres.Pipeline(ctx, s.db.Keyed, func(conn *pgxpool.Conn) error {
		found := stock.NewBook()
		found.Network = s.LastNetwork()
		for range maxSnapshots {
			t := s.begin(conn, 0)
			err := t.snapshot(ctx, jobs, found)
			if err != nil {
				return err
			}
			if len(t.book.Plan(jobs).Rows) == 0 {
				book = t.book
				return nil
			}
			found = t.book.Outline()
		}
		return &apierr.UnavailableError{Server: "a steady view of the stock"}
	})
	return book, err
}

// snapshot loads the jobs' reservations, and the rows that the jobs would need if expected were right.
func (t *transaction) snapshot(ctx context.Context, jobs []stock.Job, expected *stock.Book) error {
	needs := expected.Plan(jobs)
	for _, key := range needs.Rows {
		t.book.PutRow(stock.Row{RowKey: key})
	}
	var stamp string
	var batch pgx.Batch
	batch.Queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
	postgres.QueueInto(&batch, queries.GetNetworkStamp, &stamp)
	if orders := ordersOf(jobs); len(orders) > 0 {
		put := func(row sqlc.Reservation) { t.putReservation(asReservation(row)) }
		postgres.QueueRows(&batch, queries.GetReservations, sqlc.GetReservationsParams(ofOrders(orders)), put)
	}
	t.queueGetRows(&batch, needs.Rows)
	t.queueBesideRows(&batch, needs)
	postgres.QueueCommit(&batch)
	err := t.send(ctx, &batch)
	if err != nil {
		return err
	}
	t.book.Network, err = t.store.networkAt(ctx, t.conn, stock.Stamp(stamp))
	return err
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
