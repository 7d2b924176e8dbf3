// Package caller carries who is calling through a request's context.
package caller

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Header is the gRPC metadata key under which a client names itself. Where tokens are asked for,
// only a service is believed, which uses it to say whom it calls for.
const Header = "tallyport-caller"

// BinaryHeader takes the place of Header for a name that is not ASCII, which gRPC allows only
// under such a key.
const BinaryHeader = Header + "-bin"

const maxBytes = 128

// ID names a caller in ledgers and events.
type ID string

// Check fails unless the id can be stored and shown. Its message reads on after the id's name.
func (id ID) Check() error {
	if id == "" || len(id) > maxBytes || !utf8.ValidString(string(id)) || strings.ContainsFunc(string(id), unicode.IsControl) {
		return fmt.Errorf("must be 1 to %d bytes of UTF-8, with no control characters", maxBytes)
	}
	return nil
}

// Metadata is the gRPC metadata with which a client goes by this name.
func (id ID) Metadata() map[string]string {
	if strings.ContainsFunc(string(id), func(r rune) bool { return r < ' ' || r > '~' }) {
		return map[string]string{BinaryHeader: string(id)}
	}
	return map[string]string{Header: string(id)}
}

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
