// Package store keeps inventory in PostgreSQL.
package store

import (
	"context"
	"embed"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

const schema = "inventory"

//go:embed migrations
var migrations embed.FS

var queries = sqlc.New()

// Store is the service's database.
type Store struct {
	db      postgres.Pools
	feed    *feed.Reader
	network atomic.Pointer[networkCopy]
	known   known
	// patience is how long a transaction waits for one lock.
	patience time.Duration
	// draftAge is maxDraftAge, but for tests on a slow machine.
	draftAge time.Duration
	// following has a place for each of maxLedgerReaders.
	following *semaphore.Weighted
}

// Open connects and migrates.
func Open(ctx context.Context, url string, patience time.Duration) (*Store, error) {
	db, err := postgres.OpenPools(ctx, url, schema, postgres.Sizes{Keyed: 10, Reports: 6}, migrations)
	if err != nil {
		return nil, err
	}
	return &Store{
		db: db, feed: feed.NewReader(db.Reports), patience: patience, draftAge: maxDraftAge, following: semaphore.NewWeighted(maxLedgerReaders),
	}, nil
}

func (s *Store) Ping(ctx context.Context) error { return s.db.Ping(ctx) }

func (s *Store) Close() { s.db.Close() }

// Prune drops what has outlived its retention.
func (s *Store) Prune(ctx context.Context) error {
	return errors.Join(
		feed.Prune(ctx, s.db.Reports),
		idempotency.Prune(ctx, s.db.Reports),
		postgres.Prune(ctx, s.db.Reports, queries.PruneTraffic, trafficRetention),
	)
}

func (s *Store) Feed() *feed.Reader { return s.feed }
