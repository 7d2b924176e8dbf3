package apierr

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
)

// outageInterval is how often the cause of one outage is logged, however many calls it fails.
const outageInterval = 30 * time.Second

var outages = outageLog{logged: map[outage]time.Time{}}

// outage is one kind of failure. The cause's own text is left out, since it has ports and ids.
type outage struct {
	// log tells the servers of one process apart.
	log               *slog.Logger
	message, sqlState string
}

type outageLog struct {
	mu     sync.Mutex
	logged map[outage]time.Time
}

// report logs why a call is answered UNAVAILABLE, unless the same was logged lately.
func (l *outageLog) report(ctx context.Context, log *slog.Logger, err error) {
	down, named := errors.AsType[*UnavailableError](err)
	if !named && postgres.Unreachable(err) {
		down = &UnavailableError{Server: "PostgreSQL", Cause: err}
	}
	if down == nil || down.Cause == nil { // a shutdown, or a stored answer
		return
	}
	if l.due(outage{log, down.Error(), postgres.Code(down.Cause)}, time.Now()) {
		log.ErrorContext(ctx, "calls are failing", "server", down.Server, "error", down.Cause)
	}
}

func (l *outageLog) due(o outage, now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	over := func(_ outage, logged time.Time) bool { return now.Sub(logged) >= outageInterval }
	if !over(o, l.logged[o]) {
		return false
	}
	maps.DeleteFunc(l.logged, over)
	l.logged[o] = now
	return true
}
