// Package follow keeps reporting's copy up to date with inventory's ledger and the transfer service's cost records.
//
// It works in rounds. A round fetches a portion from both, and then, in one transaction, stores it and
// values all that it affects. A lease has one replica do that at a time, but any replica does it for a
// report that waits. That is safe: transactions take turns, and one whose portion is outdated stores nothing.
package follow

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tallyport/tallyport/pkg/lease"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

const (
	// idlePause is how often the sources are asked while nobody waits.
	idlePause = 2 * time.Second
	// restFactor is how many times as long as a round took the follower then rests, up to longestRest.
	restFactor  = 9
	longestRest = 10 * time.Second
	leaseTerm   = 15 * time.Second
	// pacedPage is so few entries that a round's rest is seldom cut short. fullPage is for when there is no rest.
	pacedPage = 2000
	fullPage  = 10_000
	// copiesPause is how often the other copies are refreshed while nobody waits.
	copiesPause = 30 * time.Second
)

var (
	// errNotLeading ends a turn that nobody waits for, when another replica holds the lease.
	errNotLeading = errors.New("another replica is following")
	errStopping   = &books.BehindError{Why: "this replica is stopping"}
)

// Copy is something else that reporting keeps of the other services.
type Copy interface {
	// Refresh takes in what was recorded before the call. Two replicas may call it at once.
	Refresh(context.Context) error
	// Drop empties it for a rebuild.
	Drop(context.Context, *store.Tx) error
}

// Config is what a Follower works with.
type Config struct {
	Log      *slog.Logger
	Store    *store.Store
	Sources  Sources
	Settings books.Settings
	Copies   []Copy
}

// Follower keeps the copy up to date while Run runs.
type Follower struct {
	Config
	leases lease.Holder
	// isStopping ends a long transaction, whose context is deaf to that.
	isStopping atomic.Bool

	mu sync.Mutex
	// next is the turn that a caller must wait for, since the one under way may have asked the sources already.
	next         *turn
	firstDropTry dropTry

	// These belong to Run.
	rest                time.Duration
	leased, copiesFresh time.Time
}

// New returns a follower that does nothing until Run.
func New(config Config) *Follower {
	return &Follower{Config: config, leases: config.Store.LeaseHolder(), next: newTurn()}
}

// Run follows until ctx ends.
func (f *Follower) Run(ctx context.Context) {
	context.AfterFunc(ctx, func() { f.isStopping.Store(true) })
	server.Every(ctx, f.Log, "follow the ledger", 0, f.takeTurn)
}

func (f *Follower) takeTurn(ctx context.Context) error {
	f.pause(ctx)
	current := f.beginTurn()
	defer close(current.done)
	err := f.catchUp(ctx, current)
	f.rest = max(f.rest, idlePause)
	if err == nil || errors.Is(err, errNotLeading) {
		return nil
	}
	if ctx.Err() != nil {
		current.err = errStopping
		return err
	}
	var why string
	why, current.err = explain(err)
	return errors.Join(withCause(err), f.Store.NoteError(ctx, why))
}

// catchUp reads and values everything that was recorded before it began.
func (f *Follower) catchUp(ctx context.Context, current *turn) error {
	job := &job{Follower: f, turn: current}
	for {
		err := job.keepLease(ctx)
		if err != nil {
			return err
		}
		began := time.Now()
		isDone, err := job.round(ctx)
		f.rest = min(restFactor*time.Since(began), longestRest)
		if err != nil {
			return err
		}
		if isDone {
			return job.finish(ctx)
		}
		if job.isPaced() {
			f.pause(ctx)
		}
	}
}

// pause rests, unless a caller waits or comes to.
func (f *Follower) pause(ctx context.Context) {
	select {
	case <-time.After(f.rest):
	case <-f.nextTurn().wanted:
	case <-ctx.Done():
	}
}

// explain gives the cause of a failure in words fit for callers, and the error that they get.
func explain(err error) (why string, refusal error) {
	behind, isBehind := errors.AsType[*books.BehindError](err)
	conflict, isConflict := errors.AsType[*books.ConflictError](err)
	switch {
	case isBehind:
		return behind.Why, behind
	case isConflict:
		return conflict.Error(), conflict
	case postgres.LockTimedOut(err):
		why = "another database session keeps its tables locked"
	case postgres.Diagnose(err) != "":
		why = "its database is unavailable: " + postgres.Diagnose(err)
	case postgres.Unreachable(err):
		why = "its database cannot be reached"
	default:
		why = "reading has failed: the log has the cause"
	}
	return why, &books.BehindError{Why: why}
}

// withCause adds, for the log, what callers are not told.
func withCause(err error) error {
	behind, isBehind := errors.AsType[*books.BehindError](err)
	if isBehind && behind.Cause != nil {
		return fmt.Errorf("%w: %w", err, behind.Cause)
	}
	return err
}
