package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// unprepared runs statements on a connection that pgx has not yet taken over. It leaves no
// prepared statement behind, so it also works through a pooler that shares sessions.
type unprepared struct{ conn *pgconn.PgConn }

func (u unprepared) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	types := pgtype.NewMap()
	var encoded pgx.ExtendedQueryBuilder
	err := encoded.Build(types, nil, args)
	if err != nil {
		return nil, err
	}
	result := u.conn.ExecParams(ctx, sql, encoded.ParamValues, nil, encoded.ParamFormats, nil)
	return pgx.RowsFromResultReader(types, result), nil
}

func (u unprepared) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	rows, err := u.Query(ctx, sql, args...)
	if err != nil {
		return pgconn.CommandTag{}, err
	}
	rows.Close()
	return rows.CommandTag(), rows.Err()
}

func (u unprepared) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return rowFunc(func(targets ...any) error {
		rows, err := u.Query(ctx, sql, args...)
		if err != nil {
			return err
		}
		_, err = pgx.CollectOneRow(rows, func(row pgx.CollectableRow) (struct{}, error) { return struct{}{}, row.Scan(targets...) })
		return err
	})
}

// rowFunc is a function as a pgx.Row.
type rowFunc func(targets ...any) error

func (scan rowFunc) Scan(targets ...any) error { return scan(targets...) }
