package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/tallyport/tallyport/pkg/devstack"
)

// withDatabases starts a PostgreSQL with each store's database migrated, and lends use its URL, to
// which a slash and a database's name are added.
func withDatabases(ctx context.Context, stores []store, use func(server string) error) (err error) {
	dir, err := os.MkdirTemp("", "sqlgen")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	stack, err := devstack.Start(ctx, devstack.Config{Dir: dir})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stack.Stop()) }()
	for _, s := range stores {
		err = s.migrate(ctx, stack.Postgres)
		if err != nil {
			return fmt.Errorf("%s: %w", s.Schema, err)
		}
	}
	server, _, _ := strings.Cut(stack.Postgres.URL(""), "?")
	return use(server)
}

// migrate puts the tables in the schema "public", where sqlc looks for the columns of its overrides.
// It does without pkg/postgres, which may not compile until its own statements are generated.
func (s store) migrate(ctx context.Context, server *devstack.Postgres) error {
	url, err := server.Database(ctx, s.database())
	if err != nil {
		return err
	}
	db, err := sql.Open("pgx", url)
	if err != nil {
		return err
	}
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, os.DirFS(s.Schema), goose.WithTableName("migrations"))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
