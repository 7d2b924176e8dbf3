package access

import "context"

type scopeKey struct{}

// WithScope returns a context for a call that is limited to a scope.
func WithScope(ctx context.Context, scope Scope) context.Context {
	return context.WithValue(ctx, scopeKey{}, scope)
}

// ScopeFrom returns the caller's scope, for a check that can only be made under a lock. It is nil
// for a caller with no limits.
func ScopeFrom(ctx context.Context) Scope {
	scope, _ := ctx.Value(scopeKey{}).(Scope)
	return scope
}
