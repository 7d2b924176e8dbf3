// Package store keeps transfers, purchase orders and the facts about their cost in PostgreSQL.
package store

import (
	"context"
	"embed"
	"errors"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/lease"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const schema = "transfer"

//go:embed migrations
var migrations embed.FS

var queries = sqlc.New()

// Store is the service's database.
type Store struct {
	db       postgres.Pools
	feed     *feed.Reader
	settings transfer.Settings
	currency string
	leases   lease.Holder
}

// Open connects and migrates. currency is the reporting currency.
func Open(ctx context.Context, url string, settings transfer.Settings, currency string) (*Store, error) {
	db, err := postgres.OpenPools(ctx, url, schema, postgres.Sizes{Keyed: 6, Reports: 4}, migrations)
	if err != nil {
		return nil, err
	}
	return &Store{db: db, feed: feed.NewReader(db.Reports), settings: settings, currency: currency, leases: lease.NewHolder(db.Keyed)}, nil
}

func (s *Store) Ping(ctx context.Context) error { return s.db.Ping(ctx) }

func (s *Store) Close() { s.db.Close() }

func (s *Store) Feed() *feed.Reader { return s.feed }

func (s *Store) Leases() lease.Holder { return s.leases }

// Prune drops what has outlived its retention.
func (s *Store) Prune(ctx context.Context) error {
	return errors.Join(
		feed.Prune(ctx, s.db.Reports),
		idempotency.Prune(ctx, s.db.Reports),
		postgres.Prune(ctx, s.db.Reports, queries.PruneCarrierEvents, carrierEventRetention),
		postgres.Prune(ctx, s.db.Reports, queries.PruneAttempts, idempotency.Retention),
		postgres.Prune(ctx, s.db.Reports, queries.PrunePurchaseAttempts, idempotency.Retention),
	)
}
