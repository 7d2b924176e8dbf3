// Package access decides who a caller is, and which calls it may make.
package access

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/caller"
)

// Role is the kind of work that a caller does.
type Role string

const (
	Viewer        Role = "viewer"
	OrderPlatform Role = "order-platform"
	Warehouse     Role = "warehouse"
	Rider         Role = "rider"
	Operator      Role = "operator"
	Admin         Role = "admin"
	// Service is one of Tallyport's own services, calling another.
	Service Role = "service"
)

// Roles lists every role.
var Roles = []Role{Viewer, OrderPlatform, Warehouse, Rider, Operator, Admin, Service}

// Dimension is something that a token can be limited to.
type Dimension string

const (
	ByChannel   Dimension = "channel"
	ByWarehouse Dimension = "warehouse"
	BySite      Dimension = "site"
	ByRider     Dimension = "rider"
)

var dimensions = []Dimension{ByChannel, ByWarehouse, BySite, ByRider}

// Scope holds the ids that a token is limited to. A dimension that is absent has no limit.
type Scope map[Dimension][]string

// NewScope limits each dimension whose list is not nil.
func NewScope(channels, warehouses, sites, riders []string) Scope {
	scope := Scope{ByChannel: channels, ByWarehouse: warehouses, BySite: sites, ByRider: riders}
	maps.DeleteFunc(scope, func(_ Dimension, ids []string) bool { return ids == nil })
	return scope
}

// Limits reports whether the scope has a limit of this kind.
func (s Scope) Limits(by Dimension) bool {
	_, limited := s[by]
	return limited
}

// Allows reports whether an id is within the scope.
func (s Scope) Allows(by Dimension, id string) bool {
	return !s.Limits(by) || slices.Contains(s[by], id)
}

// Refuse is the error for a call that one of the scope's limits rules out.
func (s Scope) Refuse(by Dimension, problem string) error {
	return &ScopeError{By: by, Allowed: s[by], Problem: problem}
}

// Require fails unless the scope allows at least one of the ids.
func (s Scope) Require(by Dimension, ids ...string) error {
	if !s.Limits(by) || slices.ContainsFunc(ids, func(id string) bool { return s.Allows(by, id) }) {
		return nil
	}
	return s.Refuse(by, "this is outside it")
}

// Narrow returns the only ids that a read may show: the one that it names, or else the scope's. Nil is all.
func (s Scope) Narrow(by Dimension, named string) ([]string, error) {
	switch {
	case named == "":
		return s[by], nil
	case s.Allows(by, named):
		return []string{named}, nil
	default:
		return nil, s.Refuse(by, string(by)+"_id must be within it")
	}
}

// Identity is what a token says of its bearer.
type Identity struct {
	Subject caller.ID
	Role    Role
	Scope   Scope
}

// check refuses an identity that could be read in two ways.
func (id Identity) check() error {
	if err := id.Subject.Check(); err != nil {
		return fmt.Errorf("its subject %w", err)
	}
	for by, ids := range id.Scope {
		if len(ids) == 0 || slices.Contains(ids, "") {
			return fmt.Errorf("its %s scope is empty: name some, or leave it out for all", by)
		}
	}
	_, namesSite := id.Scope[BySite]
	riders := len(id.Scope[ByRider])
	switch {
	case !slices.Contains(Roles, id.Role):
		return fmt.Errorf("its role %q is not one of %v", id.Role, Roles)
	case id.Role == Rider && (!namesSite || riders != 1):
		return errors.New("the role rider needs a site and one rider")
	case id.Role != Rider && riders > 0:
		return errors.New("only the role rider names a rider")
	case id.Role == Service && len(id.Scope) > 0:
		return errors.New("the role service takes no scope")
	}
	return nil
}
