package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Select runs a query and scans every row.
func Select[T any](ctx context.Context, db Querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	rows, err := db.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, scan)
}

// One runs a query for one row, and returns missing if there is none.
func One[T any](ctx context.Context, db Querier, scan pgx.RowToFunc[T], missing error, sql string, args ...any) (T, error) {
	rows, _ := db.Query(ctx, sql, args...) // rows carries the error
	item, err := pgx.CollectOneRow(rows, scan)
	if errors.Is(err, pgx.ErrNoRows) {
		err = missing
	}
	return item, err
}

// QueueSelect adds a query to a batch, and hands each of its rows to use.
func QueueSelect[T any](batch *pgx.Batch, scan pgx.RowToFunc[T], use func(T), sql string, args ...any) {
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			item, err := scan(rows)
			if err != nil {
				return err
			}
			use(item)
		}
		return rows.Err()
	})
}

// Time is the argument for a nullable timestamptz: the zero time is NULL.
func Time(t time.Time) pgtype.Timestamptz { return pgtype.Timestamptz{Time: t, Valid: !t.IsZero()} }

// ScanTime is the scan target for a nullable timestamptz: NULL is the zero time.
func ScanTime(t *time.Time) pgtype.TimestamptzScanner { return (*timeScanner)(t) }

type timeScanner time.Time

func (t *timeScanner) ScanTimestamptz(value pgtype.Timestamptz) error {
	*t = timeScanner(value.Time.UTC())
	return nil
}

// Drain repeats a statement that removes a bounded number of rows older than $1, until it finds
// none. Each round is its own short transaction.
func Drain(ctx context.Context, pool *pgxpool.Pool, sql string, age time.Duration) error {
	for {
		tag, err := pool.Exec(ctx, sql, age)
		if err != nil || tag.RowsAffected() == 0 {
			return err
		}
	}
}

// Column picks one field of each item, as an array argument for unnest.
func Column[T, V any](items []T, field func(*T) V) []V {
	values := make([]V, len(items))
	for i := range items {
		values[i] = field(&items[i])
	}
	return values
}

// Texts is a list of ids as an array argument. The driver is slow to encode other types than string.
func Texts[T ~string](ids []T) []string {
	return Column(ids, func(id *T) string { return string(*id) })
}
