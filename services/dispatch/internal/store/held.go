package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// Another session may keep a site's lock for as long as it likes. A transaction therefore waits only
// briefly, and from then on that site's calls wait outside the writer and without a connection.
const (
	// lockWait is far more than another replica's batch takes.
	lockWait = "100ms"
	// A call tries again for this long, with growing pauses.
	lockPatience             = 5 * time.Second
	firstPause, longestPause = 5 * time.Millisecond, 250 * time.Millisecond
)

// LockedError reports a site that another session has locked. Nothing has changed.
type LockedError struct {
	Site task.SiteID
}

func (e *LockedError) Error() string {
	return fmt.Sprintf("site %q is locked by another PostgreSQL session, and nothing changed: try again once its transaction has ended", e.Site)
}

func (e *LockedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_LOCKED, apierr.Metadata{"kind": "site", "id": string(e.Site)}
}

// IsLocked reports whether err is a LockedError.
func IsLocked(err error) bool {
	_, is := errors.AsType[*LockedError](err)
	return is
}

// WhileLocked repeats try for as long as it meets a locked site, and a call may wait.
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

// suspects are the sites that a transaction has waited for in vain, and that have not been seen free since.
type suspects struct {
	mu    sync.Mutex
	sites []task.SiteID
}

func (s *suspects) add(sites ...task.SiteID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sites = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.sites, sites))))
}

// ifAnyOf returns all suspects if one of the sites is among them.
func (s *suspects) ifAnyOf(sites []task.SiteID) []task.SiteID {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.sites, func(id task.SiteID) bool { return slices.Contains(sites, id) }) {
		return nil
	}
	return s.sites
}

// keep may forget one that was added meanwhile, which costs one more wait.
func (s *suspects) keep(sites []task.SiteID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sites = sites
}

// heldSites returns the suspects that are still locked. It asks only if one of the wanted sites is a suspect.
func (s *Store) heldSites(ctx context.Context, wanted ...task.SiteID) ([]task.SiteID, error) {
	suspected := s.suspects.ifAnyOf(wanted)
	if len(suspected) == 0 {
		return nil, nil
	}
	held, err := queries.FindHeldSites(ctx, s.db.Keyed, postgres.Texts(suspected))
	if err != nil {
		return nil, err
	}
	s.suspects.keep(held)
	return held, nil
}
