package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/postgres"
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
func (s store) migrate(ctx context.Context, server *devstack.Postgres) error {
	url, err := server.Database(ctx, s.database())
	if err != nil {
		return err
	}
	pools, err := postgres.OpenPools(ctx, url, "public", postgres.Sizes{Keyed: 1, Reports: 1}, os.DirFS(filepath.Dir(s.Schema)))
	if err != nil {
		return err
	}
	pools.Close()
	return nil
}
