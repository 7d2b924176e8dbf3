package shopify

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const maxOptionalPause = 5 * time.Minute

// optional is a query that orders and figures do without. While it keeps failing, it is left out for longer each time.
type optional struct {
	mu       sync.Mutex
	failures int
	resume   time.Time
	// untold is the last failure, until the channel's status has it.
	untold error
}

func (q *optional) isPaused() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return time.Now().Before(q.resume)
}

// ended notes how the query went. It is for some purpose, and needs a scope.
func (q *optional) ended(err error, purpose, scope string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if err == nil {
		q.failures = 0
		return
	}
	cause, isProblem := errors.AsType[problem](err)
	if isProblem && cause.isDenial() {
		err = &platform.Denied{Scope: "the scope " + scope, Cause: cause.Message}
		q.resume = time.Now().Add(listing.RefusalBackoff(q.failures, maxOptionalPause))
	} else if q.failures > 0 { // the first may be the fault of one order
		q.resume = time.Now().Add(listing.Backoff(q.failures, maxOptionalPause))
	}
	q.failures++
	q.untold = fmt.Errorf("%s: %w", purpose, err)
}

// news returns each failure once.
func (q *optional) news() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	err := q.untold
	q.untold = nil
	return err
}
