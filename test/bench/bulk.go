package main

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// fillInBulk lets fill write straight into inventory's tables, while the large ones have no indexes.
func fillInBulk(ctx context.Context, databaseURL string, fill func(pgx.Tx) error) error {
	conn, err := pgx.Connect(ctx, databaseURL+"&search_path=inventory")
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, queries.Get("drop_indexes"))
		if err != nil {
			return err
		}
		err = fill(tx)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, queries.Get("restore_indexes"))
		return err
	})
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, "VACUUM ANALYZE")
	return err
}
