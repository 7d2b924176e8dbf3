// Package store keeps reporting's copy of the ledger in PostgreSQL.
package store

import (
	"context"
	"embed"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

const schema = "reporting"

//go:embed migrations
var migrations embed.FS

var queries = sqlc.New()

// Store is the service's database.
type Store struct {
	db postgres.Pools
}

// Open connects and migrates.
func Open(ctx context.Context, url string) (*Store, error) {
	db, err := postgres.OpenPools(ctx, url, schema, postgres.Sizes{Keyed: 3, Reports: 8}, migrations)
	if err != nil {
		return nil, err
	}
	return &Store{db: db}, nil
}

func (s *Store) Ping(ctx context.Context) error { return s.db.Ping(ctx) }

func (s *Store) Close() { s.db.Close() }
