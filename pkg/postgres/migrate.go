package postgres

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// turnSeconds is how long a replica waits while another migrates.
const turnSeconds = 600

// Migrate brings the schema up to date from the folder "migrations" in files. Replicas that
// start together take turns.
func Migrate(ctx context.Context, pool *pgxpool.Pool, schema string, files fs.FS) error {
	migrations, err := fs.Sub(files, "migrations")
	if err != nil {
		return err
	}
	db := stdlib.OpenDB(*pool.Config().ConnConfig)
	defer db.Close()

	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, turnSeconds))
	if err != nil {
		return err
	}
	quoted := pgx.Identifier{schema}.Sanitize()
	// IF NOT EXISTS alone still fails when two sessions create the schema at once.
	if _, err := db.ExecContext(ctx, "SELECT pg_advisory_xact_lock(hashtext('tallyport schema')); CREATE SCHEMA IF NOT EXISTS "+quoted); err != nil {
		return fmt.Errorf("create schema %s: %w", schema, err)
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations,
		goose.WithSessionLocker(locker), goose.WithTableName(schema+".migrations"))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate schema %s: %w", schema, err)
	}
	current, known, err := provider.GetVersions(ctx)
	if err == nil && current > known {
		err = fmt.Errorf("schema %s is at version %d, but this release knows only %d: run a newer one", schema, current, known)
	}
	return err
}
