package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/postgres/internal/sqlc"
)

var queries = sqlc.New()

// Querier is what a generated statement runs on: a pool, a connection or a transaction.
type Querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// as gives db the type that a generated package declares for it, which has the same methods.
func as[D Querier](db Querier) D { return db.(D) }

// Planned has PostgreSQL plan each query for its arguments and today's tables, so a filter of the
// form (@state = ” OR state = @state) costs nothing when unused, and takes its index when used.
func Planned(db Querier) Querier { return planned{db} }

type planned struct{ Querier }

func (p planned) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return p.Querier.Query(ctx, sql, append([]any{pgx.QueryExecModeCacheDescribe}, args...)...)
}

func (p planned) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return p.Querier.QueryRow(ctx, sql, append([]any{pgx.QueryExecModeCacheDescribe}, args...)...)
}

// IfNoRows returns missing, which may be nil, for the error of a :one statement that found nothing.
func IfNoRows(err, missing error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return missing
	}
	return err
}

// Prune repeats an :execrows statement that removes a bounded number of rows older than age, until
// it finds none. Each round is its own short transaction.
func Prune[D Querier](ctx context.Context, pool *pgxpool.Pool, statement func(context.Context, D, time.Duration) (int64, error), age time.Duration) error {
	for {
		removed, err := statement(ctx, as[D](pool), age)
		if err != nil || removed == 0 {
			return err
		}
	}
}

// Convert turns a statement's rows into what the rules know.
func Convert[R, T any](rows []R, convert func(R) T) []T {
	items := make([]T, len(rows))
	for i, row := range rows {
		items[i] = convert(row)
	}
	return items
}

// Decode is Convert for rows that may be unreadable, such as those with an encoded message.
func Decode[R, T any](rows []R, decode func(R) (T, error)) (items []T, err error) {
	items = make([]T, len(rows))
	for i, row := range rows {
		items[i], err = decode(row)
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}
