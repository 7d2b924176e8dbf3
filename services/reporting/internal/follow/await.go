package follow

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/services/reporting/internal/books"
)

const (
	// longestWait is how long a caller waits for the copy, before it is told how far that is.
	longestWait = 20 * time.Second
	// answerTime is kept of a caller's deadline, so that it hears the cause.
	answerTime = 250 * time.Millisecond
)

// turn is one catching up, which serves every caller that came before it began.
type turn struct {
	// wanted is closed by the first of them, and done when err is set.
	wanted, done chan struct{}
	err          error
}

func newTurn() *turn { return &turn{wanted: make(chan struct{}), done: make(chan struct{})} }

func (t *turn) isWanted() bool {
	select {
	case <-t.wanted:
		return true
	default:
		return false
	}
}

func (f *Follower) nextTurn() *turn {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.next
}

func (f *Follower) beginTurn() *turn {
	f.mu.Lock()
	defer f.mu.Unlock()
	current := f.next
	f.next = newTurn()
	return current
}

// hurry has the follower work at full speed until it has taken its next turn, which it returns.
func (f *Follower) hurry() *turn {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.next.isWanted() {
		close(f.next.wanted)
	}
	return f.next
}

// Await returns once everything that was recorded before the call is read and valued, or with
// allowStale at once. It refuses, with the cause, if that fails or takes long, or if the copy is not fit for a report.
func (f *Follower) Await(ctx context.Context, allowStale bool) (books.Progress, error) {
	if !allowStale {
		err := f.awaitTurn(ctx)
		if err != nil {
			return books.Progress{}, err
		}
	}
	progress, err := f.Store.Progress(ctx)
	if err != nil {
		return books.Progress{}, err
	}
	return progress, f.Settings.CheckReport(progress)
}

func (f *Follower) awaitTurn(ctx context.Context) error {
	awaited := f.hurry()
	select {
	case <-awaited.done:
		return awaited.err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience(ctx)):
	}
	progress, err := f.Store.Progress(ctx)
	if err != nil {
		return err
	}
	return progress.Behind()
}

func patience(ctx context.Context) time.Duration {
	deadline, hasDeadline := ctx.Deadline()
	if !hasDeadline {
		return longestWait
	}
	left := time.Until(deadline)
	return min(longestWait, max(left-answerTime, left/2))
}
