package feed

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/tallyport/tallyport/pkg/feed/internal/sqlc"
	"github.com/tallyport/tallyport/pkg/postgres"
)

// Connections is the most that a Reader uses at once.
const Connections = 2

const (
	// The head is polled, because NOTIFY would serialise every commit on the server.
	pollInterval = 50 * time.Millisecond
	// After so long without a look, the database may have been restored unnoticed.
	maxLookGap = 2 * time.Second
	// A chunk is one read of events, and all that a stalled watcher holds. A larger event is one by itself.
	chunkEvents = 1000
	chunkBytes  = 128 << 10
)

// Reader follows one service's feed for all of a process's watchers. They share each look at the
// head and each chunk, so however many there are, it uses at most two connections.
type Reader struct {
	pool *pgxpool.Pool
	// The watcher that has live looks at the head or reads near it, and the one that has history
	// reads further back. So those that catch up do not delay those that have.
	live, history *semaphore.Weighted
	// last is guarded by live.
	last   look
	recent chunks
}

// look is one reading of the bounds.
type look struct {
	Bounds
	began time.Time
	err   error
}

// NewReader is called once for each feed, with a pool that no write waits for.
func NewReader(pool *pgxpool.Pool) *Reader {
	return &Reader{pool: pool, live: semaphore.NewWeighted(1), history: semaphore.NewWeighted(1)}
}

// Bounds reads the feed's bounds.
func (r *Reader) Bounds(ctx context.Context) (Bounds, error) {
	seen := r.lookSince(ctx, time.Now())
	return seen.Bounds, seen.err
}

// lookAfter waits until the next look is due, and returns it.
func (r *Reader) lookAfter(ctx context.Context, previous look) look {
	select {
	case <-ctx.Done():
		return look{err: ctx.Err()}
	case <-time.After(time.Until(previous.began.Add(pollInterval))):
		return r.lookSince(ctx, time.Now().Add(-pollInterval))
	}
}

// lookSince returns a look that began after a time: another watcher's if there is one.
func (r *Reader) lookSince(ctx context.Context, since time.Time) look {
	err := r.live.Acquire(ctx, 1)
	if err != nil {
		return look{err: err}
	}
	defer r.live.Release(1)
	if r.last.began.After(since) {
		return r.last
	}
	seen := look{began: time.Now()}
	unbroken := r.last.err == nil && seen.began.Sub(r.last.began) < maxLookGap
	// An event that a failover undid would have its sequence given to another.
	seen.err = postgres.Confirmed(ctx, r.pool, func(db postgres.Querier) (_ bool, err error) {
		seen.Bounds, err = ReadBounds(ctx, db)
		return !unbroken || seen.Head != r.last.Head, err
	})
	if ctx.Err() != nil { // this watcher's leaving says nothing to the others
		return look{err: ctx.Err()}
	}
	if !unbroken || seen.Head < r.last.Head {
		r.recent.clear()
	}
	r.last = seen
	return seen
}

// next returns some of the events that follow a cursor, or none if they have been pruned.
func (r *Reader) next(ctx context.Context, after, head int64) ([]*shared, error) {
	events := r.recent.after(after)
	if len(events) > 0 {
		return events, nil
	}
	turn := r.live
	if head-after > 2*chunkEvents {
		turn = r.history
	}
	err := turn.Acquire(ctx, 1)
	if err != nil {
		return nil, err
	}
	defer turn.Release(1)
	events = r.recent.after(after) // the watcher before may have read them
	if len(events) > 0 {
		return events, nil
	}
	rows, err := queries.ReadEvents(ctx, r.pool, sqlc.ReadEventsParams{After: after, Through: min(head, after+chunkEvents), MaxBytes: chunkBytes})
	if err != nil {
		return nil, err
	}
	entries, err := entriesAfter(after, rows)
	if err != nil || len(entries) == 0 || entries[0].Sequence != after+1 {
		return nil, err
	}
	return r.recent.add(entries), nil
}
