package pipeline

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
)

const (
	// maxLockWait is how long a call waits for a held lock. A paused replica loses its locks within it.
	maxLockWait = 5 * time.Second
	// maxLockWaiters keeps the calls that wait from using up what the server has for all calls.
	maxLockWaiters = 1000
	lockInterval   = 25 * time.Millisecond
	// lockMemory is how long a lock is watched after a call last needed it.
	lockMemory = 30 * time.Second
)

// locks are those that another session was found to keep. A writer leaves out the jobs that need
// one, so a lock costs the other calls one short wait, however long it is held.
type locks struct {
	waiting atomic.Int64

	mu   sync.Mutex
	held map[stock.Target]*lock
}

type lock struct {
	record stock.Target
	holder store.Holder
	found  time.Time
	freed  chan struct{}

	// These change under the mutex.
	needed time.Time
	logged bool
}

func (l *locks) any() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.held) > 0
}

func (l *locks) add(holders map[stock.Target]store.Holder, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held == nil {
		l.held = map[stock.Target]*lock{}
	}
	for record, holder := range holders {
		if l.held[record] == nil {
			l.held[record] = &lock{record: record, holder: holder, found: now, needed: now, freed: make(chan struct{})}
		}
	}
}

// firstOn returns the lock on the first of some records that has had one for minAge, or nil.
func (l *locks) firstOn(records []stock.Target, minAge time.Duration, now time.Time) *lock {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, record := range records {
		held := l.held[record]
		if held != nil && (minAge == 0 || now.Sub(held.found) >= minAge) {
			held.needed = now
			return held
		}
	}
	return nil
}

// await reports whether the lock was freed before ctx ended. It does not wait if too many calls do.
func (l *locks) await(ctx context.Context, held *lock) bool {
	waiters := l.waiting.Add(1)
	defer l.waiting.Add(-1)
	if waiters > maxLockWaiters {
		return false
	}
	select {
	case <-held.freed:
		return true
	case <-ctx.Done():
		return false
	}
}

func (l *locks) records() []stock.Target {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.held))
}

// review frees the locks on records that their holders no longer have. A busy row is locked again at
// once, but by another transaction. It returns one lock for each holder that is now worth a line in the log.
func (l *locks) review(records []stock.Target, holders map[stock.Target]store.Holder, now time.Time) map[store.Holder]*lock {
	l.mu.Lock()
	defer l.mu.Unlock()
	noteworthy := map[store.Holder]*lock{}
	for _, record := range records {
		held := l.held[record]
		holder, locked := holders[record]
		switch {
		case !locked, holder.Transaction != held.holder.Transaction, now.Sub(held.needed) > lockMemory:
			delete(l.held, record)
			close(held.freed)
		case !held.logged && now.Sub(held.found) > store.LongestTurn:
			held.logged = true
			noteworthy[holder] = held
		}
	}
	return noteworthy
}

func (p *Pipeline) watchLocks(ctx context.Context) error {
	records := p.locks.records()
	if len(records) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	holders, err := p.store.Holders(ctx, records)
	if err != nil {
		return err
	}
	for holder, held := range p.locks.review(records, holders, time.Now()) {
		kind, id := describe(held.record)
		p.log.WarnContext(ctx, "another PostgreSQL session keeps a lock that calls need", "kind", kind, "id", id, "pid", holder.PID, "application", holder.Application)
	}
	return nil
}

// avoid says which locks a batch does not wait for: those known for minAge or, with search, all that it can find.
type avoid struct {
	minAge time.Duration
	search bool
}

// setAside gives a result to each undecided job that needs a held lock, and to those behind it in its call.
func (p *Pipeline) setAside(ctx context.Context, calls [][]stock.Job, results []stock.Result, which avoid) {
	records, err := p.findLocks(ctx, slices.Concat(calls...), which.search)
	if err != nil {
		p.log.DebugContext(ctx, "the search for held locks failed", "error", err)
		return // the commit meets the cause, and reports it
	}
	at, now := 0, time.Now()
	for _, jobs := range calls {
		behind := false
		for range jobs {
			if timedOut(results[at]) {
				results[at].Err = holdUp(p.locks.firstOn(records[at], which.minAge, now), behind)
				behind = !timedOut(results[at])
			}
			at++
		}
	}
}

func holdUp(held *lock, behind bool) error {
	switch {
	case held != nil:
		return &heldError{lock: held}
	case behind:
		return errBehind
	default:
		return errTimedOut
	}
}

// findLocks returns the records of each job.
func (p *Pipeline) findLocks(ctx context.Context, jobs []stock.Job, search bool) ([][]stock.Target, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	records, err := p.store.RecordsOf(ctx, jobs)
	if err != nil || !search {
		return records, err
	}
	distinct := map[stock.Target]bool{}
	for _, record := range slices.Concat(records...) {
		distinct[record] = true
	}
	holders, err := p.store.Holders(ctx, slices.Collect(maps.Keys(distinct)))
	p.locks.add(holders, time.Now())
	return records, err
}
