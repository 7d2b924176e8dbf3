package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// bulk is a table that is filled by COPY, and how an item gives the values of its columns.
type bulk[T any] struct {
	table   string
	columns []string
	values  func(*T) []any
}

func (b bulk[T]) insert(ctx context.Context, tx pgx.Tx, items []T) error {
	if len(items) == 0 {
		return nil
	}
	rows := pgx.CopyFromSlice(len(items), func(i int) ([]any, error) { return b.values(&items[i]), nil })
	_, err := tx.CopyFrom(ctx, pgx.Identifier{b.table}, b.columns, rows)
	return err
}
