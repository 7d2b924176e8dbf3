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
	leases lease.Holder
}

// Open connects and migrates.
func Open(ctx context.Context, url string) (*Store, error) {
	db, err := postgres.OpenPools(ctx, url, schema, postgres.Sizes{Keyed: 10, Reports: 4}, migrations)
	if err != nil {
		return nil, err
	}
	return &Store{db: db, leases: lease.NewHolder(db.Keyed)}, nil
}

func (s *Store) Ping(ctx context.Context) error { return s.db.Keyed.Ping(ctx) }

func (s *Store) Close() { s.db.Close() }

func (s *Store) Feed() feed.Reader { return feed.NewReader(s.db.Keyed) }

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
	return c.SendBatch(ctx, batch).Close()
}

func scanPolicy(row pgx.CollectableRow) (remedy.Policy, error) {
	var text []byte
	policy := remedy.DefaultPolicy()
	err := row.Scan(&text)
	return policy, errors.Join(err, json.Unmarshal(text, &policy))
}

func (s *Store) Policy(ctx context.Context) (remedy.Policy, error) {
	return postgres.One(ctx, s.db.Keyed, scanPolicy, nil, queries.Get("get_policy"))
}

// SetPolicy stores what edit makes of the policy, and applies it to the compensations that wait
// and the findings that stand.
func (s *Store) SetPolicy(ctx context.Context, edit func(remedy.Policy) (remedy.Policy, error)) (policy remedy.Policy, err error) {
	err = s.write(ctx, func(ctx context.Context, c *change) (err error) {
		if policy, err = postgres.One(ctx, c, scanPolicy, nil, queries.Get("lock_policy")); err != nil {
			return err
		}
		if policy, err = edit(policy); err == nil {
			_, err = c.Exec(ctx, queries.Get("save_policy"), policy)
		}
		return err
	})
	if err == nil {
		err = errors.Join(s.Reconsider(ctx), s.RemedyStanding(ctx))
	}
	return policy, err
}
