package platform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
)

const (
	// refreshPause is the least time between two refreshes that have not helped.
	refreshPause   = 30 * time.Second
	refreshTimeout = callTimeout + 10*time.Second
	// refreshAhead is how long before its expiry a token is replaced, at most.
	refreshAhead   = 5 * time.Minute
	savePause      = time.Second
	maxKnownTokens = 12
	maxErrorBytes  = 500
)

// Tokens are what a refresh brings. Whatever is empty, but for the access token's expiry, stays as it was.
type Tokens struct {
	AccessToken, RefreshToken string
	// Expiry is the access token's, and GrantExpiry that of the seller's consent.
	Expiry, RefreshExpiry, GrantExpiry time.Time
	Scopes                             Granted
}

// Health is a name of TokenHealth. The store has "untried" until a session reports one.
type Health string

const (
	Good           Health = "good"
	RefreshFailing Health = "refresh_failing"
	Refused        Health = "refused"
)

// Session is one connection's way to its platform. It keeps the access token fresh.
type Session struct {
	Client *http.Client
	// Load, Save and Report reach the stored credentials and their health.
	Load   func(context.Context) (Credentials, error)
	Save   func(context.Context, Credentials) error
	Report func(context.Context, Health) error

	// refreshing is held over a refresh, so that there is one at a time.
	refreshing sync.Mutex
	current    Credentials
	// unsaved means that current is fresh from the platform, and must be stored before it is used.
	unsaved   bool
	refreshAt time.Time
	// Until holdOff there is no further refresh, and a call that needs one gets failure.
	holdOff time.Time
	failure error
	health  Health

	// isTrial means that the token is never refreshed.
	isTrial bool

	knowing sync.Mutex
	known   []string
}

// Refresh asks a platform for new tokens.
type Refresh func(context.Context, Credentials) (Tokens, error)

// Call runs call with credentials that have a good access token, and once more with a new one if
// it fails with ErrToken. A platform without tokens has no refresh.
func (s *Session) Call(ctx context.Context, refresh Refresh, call func(Credentials) error) error {
	credentials, err := s.credentials(ctx, refresh, "")
	if err != nil {
		return err
	}
	err = call(credentials)
	if errors.Is(err, ErrToken) && !s.isTrial {
		credentials, err = s.credentials(ctx, refresh, credentials.AccessToken)
		if err != nil {
			return err
		}
		err = call(credentials)
	}
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	switch {
	case err == nil:
		s.holdOff = time.Time{}
		s.report(ctx, Good)
	case errors.Is(err, ErrToken), errors.Is(err, ErrCredentials):
		s.failure = err
		s.report(ctx, Refused)
	}
	return err
}

func (s *Session) report(ctx context.Context, health Health) {
	if health != s.health && s.Report(ctx, health) == nil { // or the next call tells
		s.health = health
	}
}

func (s *Session) credentials(ctx context.Context, refresh Refresh, refused string) (Credentials, error) {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	usable := func() bool {
		token := s.current.AccessToken
		return s.current.Secret != "" && (refresh == nil || token != "" && token != refused && (s.refreshAt.IsZero() || time.Now().Before(s.refreshAt)))
	}
	if !s.unsaved && !usable() { // another replica may have refreshed
		stored, err := s.Load(ctx)
		if err != nil {
			return Credentials{}, err
		}
		if stored.AccessToken != s.current.AccessToken || s.current.Secret == "" {
			s.adopt(stored)
		}
	}
	// A refresh token may work only once, so nothing cuts a refresh off between asking and storing.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), refreshTimeout)
	defer cancel()
	if !s.unsaved && !usable() {
		if err := s.refresh(ctx, refresh); err != nil {
			return Credentials{}, err
		}
	}
	for s.unsaved {
		err := s.Save(ctx, s.current)
		if s.unsaved = err != nil; s.unsaved && ctx.Err() != nil {
			return Credentials{}, fmt.Errorf("store the new tokens: %w", err)
		} else if s.unsaved {
			time.Sleep(savePause)
		}
	}
	return s.current, nil
}

func (s *Session) refresh(ctx context.Context, refresh Refresh) error {
	if time.Now().Before(s.holdOff) {
		return cmp.Or(s.failure, ErrToken)
	}
	tokens, err := refresh(ctx, s.current)
	if err == nil && tokens.AccessToken == "" {
		err = errors.New("the platform sent no access token")
	}
	s.holdOff, s.failure = time.Now().Add(refreshPause), nil
	switch {
	case err == nil:
		held := s.current
		held.GrantExpiry, held.Scopes = time.Time{}, "" // the store may know better, unless this refresh has said
		s.adopt(held.Refreshed(tokens))
		s.unsaved = true
		return nil
	case errors.Is(err, ErrCredentials):
		s.report(ctx, Refused)
	default:
		s.holdOff = time.Now().Add(DefaultPause)
		s.report(ctx, RefreshFailing)
	}
	s.failure = fmt.Errorf("refresh the token: %w", err)
	return s.failure
}

func (s *Session) adopt(c Credentials) {
	s.current, s.refreshAt = c, time.Time{}
	if !c.Expiry.IsZero() {
		s.refreshAt = c.Expiry.Add(-min(refreshAhead, time.Until(c.Expiry)/4))
	}
	s.Hide(c.Secret, c.RefreshToken, c.AccessToken)
}

// Hide keeps secrets out of what Describe returns.
func (s *Session) Hide(secrets ...string) {
	s.knowing.Lock()
	defer s.knowing.Unlock()
	s.known = slices.DeleteFunc(append(s.known, secrets...), func(secret string) bool { return secret == "" })
	s.known = s.known[max(0, len(s.known)-maxKnownTokens):]
}

// Describe is an error as one short line without secrets, which a platform's messages may echo.
// It is the only form in which an adapter's error is logged or stored.
func (s *Session) Describe(err error) string {
	text := err.Error()
	s.knowing.Lock()
	defer s.knowing.Unlock()
	// The longest first, in case one holds another.
	for _, secret := range slices.SortedFunc(slices.Values(s.known), func(a, b string) int { return len(b) - len(a) }) {
		text = strings.NewReplacer(secret, "[secret]", url.QueryEscape(secret), "[secret]").Replace(text)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text[:min(len(text), maxErrorBytes)])
}

// In is the time some seconds from now, and the zero time for 0.
func In(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Now().Add(time.Duration(seconds) * time.Second)
}
