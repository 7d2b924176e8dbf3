// Package store keeps reconciliation in PostgreSQL.
package store

import (
	"context"
	"embed"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/lease"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

const (
	schema = "reconciliation"

	orderRetention   = 180 * 24 * time.Hour
	findingRetention = 400 * 24 * time.Hour
	minuteRetention  = 400 * 24 * time.Hour
)

var (
	//go:embed *.sql
	sqlFiles embed.FS
	//go:embed migrations
	migrations embed.FS

	queries = postgres.MustLoadQueries(sqlFiles)
)

// Store is the service's database.
type Store struct {
	db     postgres.Pools
	feed   *feed.Reader
	leases lease.Holder
}

// Open connects and migrates.
func Open(ctx context.Context, url string) (*Store, error) {
	db, err := postgres.OpenPools(ctx, url, schema, postgres.Sizes{Keyed: 10, Reports: 4}, migrations)
	if err != nil {
		return nil, err
	}
	return &Store{db: db, feed: feed.NewReader(db.Reports), leases: lease.NewHolder(db.Keyed)}, nil
}

func (s *Store) Ping(ctx context.Context) error { return s.db.Ping(ctx) }

func (s *Store) Close() { s.db.Close() }

func (s *Store) Feed() *feed.Reader { return s.feed }

// Prune drops what has outlived its retention.
func (s *Store) Prune(ctx context.Context) error {
	return errors.Join(
		feed.Prune(ctx, s.db.Reports),
		idempotency.Prune(ctx, s.db.Reports),
		postgres.Drain(ctx, s.db.Reports, queries.Get("prune_orders"), orderRetention),
		postgres.Drain(ctx, s.db.Reports, queries.Get("prune_dead_letters"), feed.Retention),
		postgres.Drain(ctx, s.db.Reports, queries.Get("prune_findings"), findingRetention),
		postgres.Drain(ctx, s.db.Reports, queries.Get("prune_minutes"), minuteRetention),
		postgres.Drain(ctx, s.db.Reports, queries.Get("prune_models"), feed.Retention),
	)
}

func (s *Store) Leases() lease.Holder { return s.leases }

// change is a transaction, with the policy as it began and the events that it will append.
type change struct {
	pgx.Tx
	policy remedy.Policy
	now    time.Time
	events []*reconciliationv1.Event
}

func (s *Store) write(ctx context.Context, work func(context.Context, *change) error) error {
	return postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		c := &change{Tx: tx}
		var batch pgx.Batch
		postgres.QueueSelect(&batch, scanPolicy, func(p remedy.Policy) { c.policy = p }, queries.Get("get_policy"))
		batch.Queue(queries.Get("get_clock")).QueryRow(func(row pgx.Row) error { return row.Scan(postgres.ScanTime(&c.now)) })
		if err := c.send(ctx, &batch); err != nil {
			return err
		}
		if err := work(ctx, c); err != nil {
			return err
		}
		return feed.Append(ctx, tx, c.events...)
	})
}

func (c *change) send(ctx context.Context, batch *pgx.Batch) error {
	if batch.Len() == 0 {
		return nil
	}
	return c.SendBatch(ctx, batch).Close()
}

// exec runs a statement that is a transaction of its own.
func (s *Store) exec(ctx context.Context, name string, args ...any) error {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	_, err := s.db.Keyed.Exec(ctx, queries.Get(name), args...)
	return err
}
