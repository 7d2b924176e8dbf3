// Package lease gives each job to one replica at a time, through a service's leases table. That
// saves work and no more: a paused replica outlives its lease, so a job must be safe to run twice.
package lease

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/lease/internal/sqlc"
)

var queries = sqlc.New()

// Holder is one replica.
type Holder struct {
	pool *pgxpool.Pool
	id   string
}

func NewHolder(pool *pgxpool.Pool) Holder { return Holder{pool: pool, id: rand.Text()} }

// Take takes or renews a job's lease, unless another replica holds it.
func (h Holder) Take(ctx context.Context, job string, term time.Duration) (bool, error) {
	taken, err := queries.TakeLease(ctx, h.pool, sqlc.TakeLeaseParams{Job: job, Holder: h.id, Term: term})
	return taken > 0, err
}

// Leading returns a job that runs only while this replica holds its lease.
func (h Holder) Leading(name string, term time.Duration, job func(context.Context) error) func(context.Context) error {
	var renewed time.Time
	return func(ctx context.Context) error {
		if time.Since(renewed) > term/2 {
			taken, err := h.Take(ctx, name, term)
			if !taken {
				return err
			}
			renewed = time.Now()
		}
		return job(ctx)
	}
}
