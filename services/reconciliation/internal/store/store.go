// Package store keeps reconciliation in PostgreSQL.
package store

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/lease"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
)

const (
	schema = "reconciliation"

	orderRetention   = 180 * 24 * time.Hour
	findingRetention = 400 * 24 * time.Hour
	minuteRetention  = 400 * 24 * time.Hour
)

//go:embed migrations
var migrations embed.FS

var queries = sqlc.New()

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
		postgres.Prune(ctx, s.db.Reports, queries.PruneOrders, orderRetention),
		postgres.Prune(ctx, s.db.Reports, queries.PruneDeadLetters, feed.Retention),
		postgres.Prune(ctx, s.db.Reports, queries.PruneFindings, findingRetention),
		postgres.Prune(ctx, s.db.Reports, queries.PruneMinutes, minuteRetention),
		postgres.Prune(ctx, s.db.Reports, queries.PruneModels, feed.Retention),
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
		c, err := begin(ctx, tx)
		if err != nil {
			return err
		}
		err = work(ctx, c)
		if err != nil {
			return err
		}
		return feed.Append(ctx, tx, c.events...)
	})
}

func begin(ctx context.Context, tx pgx.Tx) (*change, error) {
	c := &change{Tx: tx}
	var batch pgx.Batch
	var policy sqlc.GetPolicyRow
	postgres.QueueInto(&batch, queries.GetPolicy, &policy)
	postgres.QueueInto(&batch, queries.GetClock, &c.now)
	err := c.send(ctx, &batch)
	if err != nil {
		return nil, err
	}
	c.policy, err = toPolicy(policy)
	return c, err
}

func (c *change) send(ctx context.Context, batch *pgx.Batch) error {
	if batch.Len() == 0 {
		return nil
	}
	return c.SendBatch(ctx, batch).Close()
}

// exec runs a statement that is a transaction of its own.
func exec[P any](ctx context.Context, s *Store, statement func(context.Context, sqlc.DBTX, P) error, params P) error {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	return statement(ctx, s.db.Keyed, params)
}

// documents is a list as an argument for an array of JSON.
func documents[T any](items []T) ([][]byte, error) {
	texts := make([][]byte, len(items))
	for i, item := range items {
		text, err := json.Marshal(item)
		if err != nil {
			return nil, err
		}
		texts[i] = text
	}
	return texts, nil
}
