// Package caller carries who is calling through a request's context.
package caller

import "context"

// Header is the gRPC metadata key under which a client names itself. It is not authenticated.
const Header = "tallyport-caller"

// ID names a caller in ledgers and events.
type ID string

const (
	// Anonymous is a client that did not name itself.
	Anonymous ID = "anonymous"
	// System is Tallyport's own background work, such as expiry.
	System ID = "tallyport"
)

type contextKey struct{}

// With returns a context that carries id.
func With(ctx context.Context, id ID) context.Context {
	return context.WithValue(ctx, contextKey{}, id)
}

// From returns the caller of the request, or System outside one.
func From(ctx context.Context) ID {
	if id, ok := ctx.Value(contextKey{}).(ID); ok {
		return id
	}
	return System
}
