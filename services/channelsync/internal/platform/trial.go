package platform

import (
	"context"
	"errors"
	"time"
)

// NewTrial returns a session for credentials that no connection has yet. It never refreshes them,
// since nothing would store a refresh token that had taken the place of theirs.
func NewTrial(c Credentials) *Session {
	s := &Session{Client: NewClient(), isTrial: true, Report: func(context.Context, Health) error { return nil }}
	s.Try(c)
	return s
}

// Try gives a trial the tokens that it has got.
func (s *Session) Try(c Credentials) {
	c.Expiry = time.Time{}
	s.adopt(c)
}

// IsRefusal reports whether the platform has said no to a call, so that a repeat would not help.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[Refusal](err)
	_, denied := errors.AsType[*Denied](err)
	return refused || denied
}
