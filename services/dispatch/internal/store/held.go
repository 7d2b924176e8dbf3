package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// Another session may keep a row's lock for as long as it likes. A transaction therefore waits only
// briefly, and from then on the calls that need the row wait outside the writer and without a connection.
const (
	// lockWait is far more than another replica's batch takes.
	lockWait = "100ms"
	// A call tries again for this long, with growing pauses.
	lockPatience             = 5 * time.Second
	firstPause, longestPause = 5 * time.Millisecond, 250 * time.Millisecond
)

// LockedError reports a task that another session has locked or, if Key has no id, a site or one of
// its riders. Nothing has changed.
type LockedError struct {
	Key task.Key
}

func (e *LockedError) Error() string {
	what := fmt.Sprintf("task %q", e.Key.ID)
	if e.Key.ID == "" {
		what = fmt.Sprintf("site %q, or one of its riders,", e.Key.Site)
	}
	return what + " is locked by another PostgreSQL session, and nothing changed: try again once its transaction has ended"
}

func (e *LockedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	if e.Key.ID == "" {
		return commonv1.ErrorReason_ERROR_REASON_LOCKED, apierr.Metadata{"kind": "site", "id": string(e.Key.Site)}
	}
	return commonv1.ErrorReason_ERROR_REASON_LOCKED, apierr.Metadata{"kind": "task", "id": string(e.Key.ID)}
}

// IsLocked reports whether err is a LockedError.
func IsLocked(err error) bool {
	_, is := errors.AsType[*LockedError](err)
	return is
}

// WhileLocked repeats try for as long as it meets a lock, and a call may wait.
func WhileLocked(ctx context.Context, try func() (locked bool)) {
	giveUp := time.Now().Add(lockPatience)
	for pause := firstPause; try() && time.Now().Before(giveUp); pause = min(2*pause, longestPause) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// siteKey stands for a site's row and those of its riders, any of which an assignment may need.
func siteKey(site task.SiteID) task.Key { return task.Key{Site: site} }

// suspects are the sites and tasks that a transaction may have waited for in vain, and that have not
// been seen free since.
type suspects struct {
	mu   sync.Mutex
	keys []task.Key
}

// add suspects some keys and their sites.
func (s *suspects) add(keys ...task.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	distinct := map[task.Key]bool{}
	for _, key := range s.keys {
		distinct[key] = true
	}
	for _, key := range keys {
		distinct[key] = true
		distinct[siteKey(key.Site)] = true
	}
	s.keys = slices.Collect(maps.Keys(distinct))
}

// ifAnyAt returns all suspects if one of them is at one of the sites.
func (s *suspects) ifAnyAt(sites []task.SiteID) []task.Key {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.keys, func(key task.Key) bool { return slices.Contains(sites, key.Site) }) {
		return nil
	}
	return s.keys
}

// keep may forget one that was added meanwhile, which costs one more wait.
func (s *suspects) keep(keys []task.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keys = keys
}

// heldKeys are the sites and tasks that other sessions have locked.
type heldKeys []task.Key

// refusal is nil if a change of key needs none of them.
func (h heldKeys) refusal(key task.Key) error {
	for _, needed := range [...]task.Key{siteKey(key.Site), key} {
		if slices.Contains(h, needed) {
			return &LockedError{Key: needed}
		}
	}
	return nil
}

// findHeld returns the suspects that are still locked. It asks only if one of the sites has a suspect.
func (s *Store) findHeld(ctx context.Context, sites ...task.SiteID) (heldKeys, error) {
	suspected := s.suspects.ifAnyAt(sites)
	if len(suspected) == 0 {
		return nil, nil
	}
	var asked sqlc.FindHeldParams
	for _, key := range suspected {
		if key.ID == "" {
			asked.Sites = append(asked.Sites, string(key.Site))
		} else {
			asked.Tasks = append(asked.Tasks, string(key.ID))
		}
	}
	rows, err := queries.FindHeld(ctx, s.db.Keyed, asked)
	if err != nil {
		return nil, err
	}
	held := postgres.Convert(rows, func(row sqlc.FindHeldRow) task.Key { return task.Key{Site: row.SiteID, ID: row.ID} })
	s.suspects.keep(held)
	return held, nil
}
