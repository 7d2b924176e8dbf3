// Package store keeps inventory in PostgreSQL.
package store

import (
	"context"
	"embed"
	"errors"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgxpool"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
)

const schema = "inventory"

var (
	//go:embed *.sql
	sqlFiles embed.FS
	//go:embed migrations
	migrations embed.FS

	queries = postgres.MustLoadQueries(sqlFiles)
)

// byKey makes the planner probe an index for each key of a batch, and keep that plan. Left alone,
// it would choose to scan a table that is nearly empty, and still be doing so a million orders later.
var byKey = map[string]string{
	"plan_cache_mode":   "force_generic_plan",
	"enable_seqscan":    "off",
	"enable_bitmapscan": "off",
	"enable_hashjoin":   "off",
	"enable_mergejoin":  "off",
	"enable_material":   "off",
	"enable_memoize":    "off",
}

// Store is the service's database.
type Store struct {
	// Slow lists and audits have their own pool, so they cannot starve orders.
	keyed, reports *pgxpool.Pool
	network        atomic.Pointer[networkCopy]
}

// Open connects and migrates.
func Open(ctx context.Context, url string) (*Store, error) {
	reports, err := postgres.Open(ctx, postgres.Options{URL: url, Schema: schema, Connections: 6})
	if err != nil {
		return nil, err
	}
	s := &Store{reports: reports}
	if err = postgres.Migrate(ctx, reports, schema, migrations); err == nil {
		s.keyed, err = postgres.Open(ctx, postgres.Options{URL: url, Schema: schema, Connections: 10, Settings: byKey})
	}
	if err != nil {
		reports.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) Ping(ctx context.Context) error { return s.keyed.Ping(ctx) }

func (s *Store) Close() {
	s.keyed.Close()
	s.reports.Close()
}

// Prune drops what has outlived its retention.
func (s *Store) Prune(ctx context.Context) error {
	return errors.Join(
		feed.Prune(ctx, s.reports),
		idempotency.Prune(ctx, s.reports),
		postgres.Drain(ctx, s.reports, queries.Get("prune_traffic"), trafficRetention),
	)
}

// Watch serves the feed; see feed.Watch.
func (s *Store) Watch(ctx context.Context, after int64, send func(feed.Entry) error, beat func(*commonv1.Heartbeat) error) error {
	return feed.Watch(ctx, s.keyed, after, send, beat)
}
