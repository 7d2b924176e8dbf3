package store

import (
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
)

// keepInScope refuses a new definition that would reach a channel outside the caller's scope:
// by tying that channel's listing to this one, or by changing what its orders reserve.
func (e *editor) keepInScope(ref catalog.Ref, before, after catalog.Definition) error {
	allowed, limited := e.scope[access.ByChannel]
	if !limited || before.Equal(after) {
		return nil
	}
	outside := func(other catalog.Ref) bool {
		return other.IsListing() && !slices.Contains(allowed, string(other.Channel))
	}
	for _, part := range after.Parts() {
		if outside(part) && !slices.Contains(before.Parts(), part) {
			return &access.ScopeError{By: access.ByChannel, Allowed: allowed, Problem: fmt.Sprintf("the component %s is outside it", part)}
		}
	}
	if slices.ContainsFunc(e.draft.WithUsers(ref), outside) {
		return &access.ScopeError{By: access.ByChannel, Allowed: allowed, Problem: fmt.Sprintf("a listing outside it is made of %s", ref)}
	}
	return nil
}
