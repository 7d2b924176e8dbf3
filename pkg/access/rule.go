package access

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Rule says who may call a method, and how a scope limits them there.
type Rule struct {
	// Roles may call it, beside Admin.
	Roles []Role
	// Fields are the request's fields that must name something in the scope, as dotted paths.
	Fields map[Dimension][]string
	// Target is a dimension that only the service can check, from what the request points at.
	Target Dimension
	// Handled is a dimension that the handler keeps to by itself, since what the request reaches can
	// change until it is locked.
	Handled Dimension
	// Across is a dimension that the call reaches into and cannot be kept within. A token with such
	// a limit is refused, whatever other limit it has.
	Across Dimension
	// Shared marks reference data, which any scope may read.
	Shared bool
}

// TargetChecker is the handler of a service that has rules with a Target.
type TargetChecker interface {
	// CheckTarget fails unless what a valid request points at is within the scope.
	CheckTarget(ctx context.Context, request proto.Message, scope Scope) error
}

func allow(roles ...Role) Rule { return Rule{Roles: roles} }

func (r Rule) by(dimension Dimension, fields ...string) Rule {
	all := map[Dimension][]string{dimension: fields}
	maps.Copy(all, r.Fields)
	r.Fields = all
	return r
}

func (r Rule) byTarget(dimension Dimension) Rule {
	r.Target = dimension
	return r
}

func (r Rule) byHandler(dimension Dimension) Rule {
	r.Handled = dimension
	return r
}

func (r Rule) across(dimension Dimension) Rule {
	r.Across = dimension
	return r
}

func (r Rule) shared() Rule {
	r.Shared = true
	return r
}

// Authorise returns a method's rule if the identity may call it at all. A method without a rule is
// denied to everyone, and one that none of a token's dimensions can limit is denied to that token.
func (id Identity) Authorise(method string) (Rule, error) {
	rule, listed := RuleOf(method)
	if !listed || id.Role != Admin && !slices.Contains(rule.Roles, id.Role) {
		return Rule{}, &RoleError{Role: id.Role, Method: path.Base(method)}
	}
	if by, exceeded := rule.exceeds(id.Scope); exceeded {
		return Rule{}, id.Scope.Refuse(by, path.Base(method)+" cannot be kept within it")
	}
	return rule, nil
}

// exceeds returns a limit of the scope that no request could be kept within, if there is one.
func (r Rule) exceeds(scope Scope) (Dimension, bool) {
	if scope.Limits(r.Across) {
		return r.Across, true
	}
	var unkept Dimension
	for _, by := range dimensions {
		switch {
		case !scope.Limits(by):
		case r.Shared || r.Target == by || r.Handled == by || r.Fields[by] != nil:
			return "", false
		default:
			unkept = by
		}
	}
	return unkept, unkept != ""
}

// Confine checks a request's fields against the scope. It fills in those that are empty where the
// scope has just one id, so a rider need not say who it is.
func (r Rule) Confine(request proto.Message, scope Scope) (err error) {
	for _, by := range dimensions {
		allowed, scoped := scope[by]
		if !scoped {
			continue
		}
		for _, field := range r.Fields[by] {
			if !confine(request.ProtoReflect(), field, allowed) && err == nil {
				err = &ScopeError{By: by, Allowed: allowed, Problem: field + " must be within it"}
			}
		}
	}
	return err
}

func confine(message protoreflect.Message, field string, allowed []string) bool {
	name, rest, nested := strings.Cut(field, ".")
	descriptor := message.Descriptor().Fields().ByName(protoreflect.Name(name))
	switch {
	case !nested:
		if !message.Has(descriptor) && len(allowed) == 1 {
			message.Set(descriptor, protoreflect.ValueOfString(allowed[0]))
		}
		return slices.Contains(allowed, message.Get(descriptor).String())
	case descriptor.IsList():
		within, list := true, message.Get(descriptor).List()
		for i := range list.Len() {
			within = confine(list.Get(i).Message(), rest, allowed) && within
		}
		return within
	default:
		return message.Has(descriptor) && confine(message.Mutable(descriptor).Message(), rest, allowed)
	}
}

// CheckTarget has the service check what a request points at, if the rule and the scope call for it.
func (r Rule) CheckTarget(ctx context.Context, handler TargetChecker, request proto.Message, scope Scope) error {
	if _, scoped := scope[r.Target]; !scoped {
		return nil
	}
	if handler == nil {
		return Unchecked(request)
	}
	return handler.CheckTarget(ctx, request, scope)
}

// Unchecked is a TargetChecker's answer to a request that it does not know.
func Unchecked(request proto.Message) error {
	return fmt.Errorf("nothing checks the target of %s", proto.MessageName(request))
}
