// Package store keeps the catalog in PostgreSQL.
package store

import (
	"context"
	"embed"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

const (
	schema      = "sku_mapping"
	connections = 6
	// Edits take turns on one lock. Any more that waited for it would only take the connections
	// that orders need, and go on waiting after their callers had left.
	maxEditors = 2
)

//go:embed migrations
var migrations embed.FS

var queries = sqlc.New()

// planAnew has each statement planned for the tables as they are. An import grows them a
// thousandfold within seconds, long before their statistics catch up and a kept plan is dropped.
var planAnew = map[string]string{"plan_cache_mode": "force_custom_plan", "enable_seqscan": "off", "enable_hashjoin": "off", "enable_mergejoin": "off"}

// Store is the service's database.
type Store struct {
	database *postgres.Database
	feed     *feed.Reader
	pool     *pgxpool.Pool
	editors  chan struct{}
	readers  catalog.Readers
}

// Open connects and migrates.
func Open(ctx context.Context, url string) (*Store, error) {
	database, err := postgres.Open(ctx, url, schema)
	if err != nil {
		return nil, err
	}
	pool, err := database.Pool(ctx, connections, planAnew)
	if err == nil {
		err = postgres.Migrate(ctx, pool, schema, migrations)
	}
	var watching *pgxpool.Pool
	if err == nil {
		watching, err = database.Pool(ctx, feed.Connections, planAnew)
	}
	if err != nil {
		database.Close()
		return nil, err
	}
	return &Store{database: database, feed: feed.NewReader(watching), pool: pool, editors: make(chan struct{}, maxEditors)}, nil
}

func (s *Store) Ping(ctx context.Context) error { return s.database.Ping(ctx, s.pool) }

func (s *Store) Close() { s.database.Close() }

// Prune drops what has outlived its retention.
func (s *Store) Prune(ctx context.Context) error { return feed.Prune(ctx, s.pool) }

func (s *Store) Feed() *feed.Reader { return s.feed }
