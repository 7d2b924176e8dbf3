package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// sqlc batches only repeats of one statement, and a writer sends many different ones in a round
// trip. So a generated method is called with a stand-in for the database, which queues its
// statement. If its result is wanted it is called again when the answer arrives, to scan that.
//
// In each signature, D is the generated package's own name for Querier.

// Queue adds an :exec statement to a batch.
func Queue[D Querier, P any](batch *pgx.Batch, statement func(context.Context, D, P) error, params P) {
	_ = statement(context.Background(), as[D](queuer{batch}), params) // always errQueued
}

// QueueResult adds a :one, :many or :execrows statement to a batch, and hands its result to use.
// A :one that finds no row fails the batch with pgx.ErrNoRows.
func QueueResult[D Querier, P, R any](batch *pgx.Batch, statement func(context.Context, D, P) (R, error), params P, use func(R)) {
	_, _ = statement(context.Background(), as[D](queuer{batch}), params) // always errQueued
	queued := batch.QueuedQueries[batch.Len()-1]
	queued.Fn = func(results pgx.BatchResults) error {
		result, err := statement(context.Background(), as[D](answer{results}), params)
		if err != nil {
			return err
		}
		use(result)
		return nil
	}
}

// QueueRows adds a :many statement to a batch, and hands each of its rows to use.
func QueueRows[D Querier, P, R any](batch *pgx.Batch, statement func(context.Context, D, P) ([]R, error), params P, use func(R)) {
	QueueResult(batch, statement, params, func(rows []R) {
		for _, row := range rows {
			use(row)
		}
	})
}

// QueueInto adds a statement with no parameters to a batch, and stores its result in target.
func QueueInto[D Querier, R any](batch *pgx.Batch, statement func(context.Context, D) (R, error), target *R) {
	withParams := func(ctx context.Context, db D, _ struct{}) (R, error) { return statement(ctx, db) }
	QueueResult(batch, withParams, struct{}{}, func(result R) { *target = result })
}

var errQueued = errors.New("the statement is queued, and has no result yet")

// queuer adds each statement to a batch.
type queuer struct{ batch *pgx.Batch }

func (q queuer) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	q.batch.Queue(sql, args...)
	return pgconn.CommandTag{}, errQueued
}

func (q queuer) Query(_ context.Context, sql string, args ...any) (pgx.Rows, error) {
	q.batch.Queue(sql, args...)
	return nil, errQueued
}

func (q queuer) QueryRow(_ context.Context, sql string, args ...any) pgx.Row {
	q.batch.Queue(sql, args...)
	return rowFunc(func(...any) error { return errQueued })
}

// answer gives a statement the next result of a batch that was sent.
type answer struct{ results pgx.BatchResults }

func (a answer) Exec(context.Context, string, ...any) (pgconn.CommandTag, error) {
	return a.results.Exec()
}

func (a answer) Query(context.Context, string, ...any) (pgx.Rows, error) { return a.results.Query() }

func (a answer) QueryRow(context.Context, string, ...any) pgx.Row { return a.results.QueryRow() }
