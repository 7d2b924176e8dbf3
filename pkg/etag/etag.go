// Package etag refuses an edit that was made against an earlier state of a resource.
//
// A store checks the etag under the resource's lock, and only for an edit that changes something:
// one that does not is a retry, and succeeds.
package etag

import (
	"strconv"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Revision rises with each edit, so an etag stays stale even if the old values come back. It is 0
// for something that was never set.
type Revision int64

// Etag is the revision as callers see it.
func (r Revision) Etag() string { return strconv.FormatInt(int64(r), 10) }

// Check refuses an edit that was made against another revision.
func (r Revision) Check(seen string) error { return Check(seen, r.Etag()) }

// Check refuses an etag that is not the current one. An edit that has none passes.
func Check(seen, current string) error {
	if seen != "" && seen != current {
		return &apierr.StaleError{Field: "etag", Seen: seen, Current: current}
	}
	return nil
}
