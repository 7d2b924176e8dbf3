package feed

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/postgres"
)

// Listed is a page of items and the last event that they reflect.
type Listed[T any] struct {
	Items []T
	AsOf  int64
	// Time is the database's, when they were read.
	Time time.Time
}

// ReadList runs a :many statement, planned for its parameters, and reads the feed's head on the
// same snapshot.
func ReadList[D postgres.Querier, P, R any](
	ctx context.Context, pool *pgxpool.Pool, statement func(context.Context, D, P) ([]R, error), params P,
) (l Listed[R], err error) {
	err = postgres.Snapshot(ctx, pool, func(tx pgx.Tx) error {
		bounds, err := ReadBounds(ctx, tx)
		if err != nil {
			return err
		}
		l.AsOf, l.Time = bounds.Head, bounds.Time
		l.Items, err = statement(ctx, postgres.Planned(tx).(D), params)
		return err
	})
	return l, err
}

// ReadListAs is ReadList with each row converted.
func ReadListAs[D postgres.Querier, P, R, T any](
	ctx context.Context, pool *pgxpool.Pool, statement func(context.Context, D, P) ([]R, error), params P, convert func(R) T,
) (Listed[T], error) {
	rows, err := ReadList(ctx, pool, statement, params)
	return Listed[T]{Items: postgres.Convert(rows.Items, convert), AsOf: rows.AsOf, Time: rows.Time}, err
}

// DecodeList is ReadListAs for rows that may be unreadable.
func DecodeList[D postgres.Querier, P, R, T any](
	ctx context.Context, pool *pgxpool.Pool, statement func(context.Context, D, P) ([]R, error), params P, decode func(R) (T, error),
) (Listed[T], error) {
	rows, err := ReadList(ctx, pool, statement, params)
	if err != nil {
		return Listed[T]{}, err
	}
	items, err := postgres.Decode(rows.Items, decode)
	return Listed[T]{Items: items, AsOf: rows.AsOf, Time: rows.Time}, err
}
