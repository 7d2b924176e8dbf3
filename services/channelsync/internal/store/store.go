// Package store keeps channel sync in PostgreSQL.
package store

import (
	"context"
	"embed"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/lease"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

const (
	schema           = "channel_sync"
	orderRetention   = 180 * 24 * time.Hour
	maxWriteAttempts = 3
)

//go:embed migrations
var migrations embed.FS

var queries = sqlc.New()

// Store is the service's database.
type Store struct {
	db     postgres.Pools
	feed   *feed.Reader
	keys   Keys
	leases lease.Holder
}

// Open connects, migrates, and brings stored credentials under the first key.
func Open(ctx context.Context, url string, keys Keys) (*Store, error) {
	db, err := postgres.OpenPools(ctx, url, schema, postgres.Sizes{Keyed: 10, Reports: 6}, migrations)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, feed: feed.NewReader(db.Reports), keys: keys, leases: lease.NewHolder(db.Keyed)}
	if err := s.reseal(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) Ping(ctx context.Context) error { return s.db.Ping(ctx) }

func (s *Store) Close() { s.db.Close() }

func (s *Store) Feed() *feed.Reader { return s.feed }

func (s *Store) Leases() lease.Holder { return s.leases }

// Prune drops what has outlived its retention.
func (s *Store) Prune(ctx context.Context) error {
	return errors.Join(feed.Prune(ctx, s.db.Reports), s.pruneOrders(ctx), s.pruneSales(ctx), s.pruneOrdered(ctx),
		s.prunePlatformSales(ctx), queries.PruneAuthorisations(ctx, s.db.Keyed))
}

// write repeats a transaction that collided with another.
func (s *Store) write(ctx context.Context, change func(context.Context, pgx.Tx) error) (err error) {
	for range maxWriteAttempts {
		err = postgres.Write(ctx, s.db.Keyed, change)
		if !postgres.Collided(err) {
			break
		}
	}
	return err
}
