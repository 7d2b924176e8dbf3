package access

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/pkg/apierr"
)

const (
	// recheckInterval is how long a signature is trusted while the key file stays as it is.
	recheckInterval = 30 * time.Second
	// maxPasses bounds the tokens that are remembered. One that is not costs a signature check.
	maxPasses = 100_000
)

// Config says whose tokens a server takes. With neither keys nor an issuer it asks for none.
type Config struct {
	TokenKeys    string       `placeholder:"FILE" help:"Take tokens from 'tallyport token create' that this file's public keys verify, and refuse any token that it revokes."`
	OIDCIssuer   string       `name:"oidc-issuer" and:"oidc" placeholder:"URL" help:"Take tokens from this OpenID Connect issuer."`
	OIDCAudience string       `name:"oidc-audience" and:"oidc" placeholder:"NAME" help:"The audience that its tokens must name."`
	Rates        map[Role]int `name:"rate-limits" mapsep:"," placeholder:"ROLE=N,…" help:"Calls a second for each caller of a role, on each replica. 0 is no limit."`
}

// On reports whether tokens are asked for.
func (c Config) On() bool { return c.TokenKeys != "" || c.OIDCIssuer != "" }

// Guard turns tokens into passes.
type Guard struct {
	log      *slog.Logger
	verifier *verifier
	source   *trustSource
	rates    map[Role]int
	warn     rate.Sometimes

	mu     sync.RWMutex
	passes map[string]*Pass
	shares map[shareKey]*share
	// logged has the expiry of each token whose id is in the log.
	logged    map[TokenID]time.Time
	lastSweep time.Time
}

// Pass is a verified token.
type Pass struct {
	Identity
	*share
	// The token must be presented again at until, or once the key file is no longer trust.
	until time.Time
	trust *trust
}

// AwaitRecheck waits until the token must be presented to the guard again. It is false if ctx ends first.
func (p *Pass) AwaitRecheck(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-p.trust.replaced:
	case <-time.After(time.Until(p.until)):
	}
	return true
}

// NewGuard returns nil if the server asks for no tokens.
func NewGuard(config Config, log *slog.Logger) (*Guard, error) {
	if !config.On() {
		return nil, nil
	}
	rates := maps.Clone(defaultRates)
	for role, limit := range config.Rates {
		if _, known := rates[role]; !known || limit < 0 {
			return nil, fmt.Errorf("--rate-limits: %s=%d needs one of the roles %v and a rate of 0 or more", role, limit, Roles)
		}
		rates[role] = limit
	}
	source, err := newTrustSource(config, log)
	if err != nil {
		return nil, fmt.Errorf("--token-keys: %w", err)
	}
	return &Guard{
		log: log, verifier: &verifier{config: config}, source: source, rates: rates, warn: rate.Sometimes{Interval: time.Minute},
		passes: map[string]*Pass{}, shares: map[shareKey]*share{}, logged: map[TokenID]time.Time{},
	}, nil
}

// Reload reads the key file again, and says what is wrong with it. Calls to it must not overlap.
func (g *Guard) Reload(ctx context.Context) error { return g.source.reload(ctx) }

// KeyFileStatus is how the last Reload left a guard.
type KeyFileStatus struct {
	Broken      bool
	Revocations int
}

// KeyFileStatus is for metrics.
func (g *Guard) KeyFileStatus() KeyFileStatus {
	return KeyFileStatus{Broken: g.source.broken.Load(), Revocations: len(g.source.current.Load().revoked)}
}

// Admit verifies a token, unless it has lately.
func (g *Guard) Admit(ctx context.Context, text string) (*Pass, error) {
	now, trust := time.Now(), g.source.current.Load()
	g.mu.RLock()
	pass := g.passes[text]
	g.mu.RUnlock()
	if pass != nil && pass.trust == trust && now.Before(pass.until) {
		return pass, nil
	}
	token, err := g.verifier.verify(ctx, text, trust.keys)
	if down, ok := errors.AsType[*apierr.UnavailableError](err); ok {
		g.warn.Do(func() { g.log.WarnContext(ctx, "the OIDC issuer's keys cannot be read", "error", down.Cause) })
	}
	if err != nil {
		return nil, err
	}
	err = trust.revoked.check(token)
	if err != nil {
		return nil, err
	}
	pass = &Pass{Identity: token.Identity, until: now.Add(min(recheckInterval, token.Expiry.Sub(now))), trust: trust}

	g.mu.Lock()
	defer g.mu.Unlock()
	g.sweep(now)
	g.logFirstUse(ctx, token)
	key := shareKey{token.Subject, token.Role}
	if g.shares[key] == nil {
		g.shares[key] = newShare(token.Role, g.rates[token.Role])
	}
	pass.share = g.shares[key]
	pass.lastAdmitted = now
	if len(g.passes) < maxPasses {
		g.passes[text] = pass
	}
	return pass, nil
}

// logFirstUse is how an operator learns the id of a token that someone else holds.
func (g *Guard) logFirstUse(ctx context.Context, token Token) {
	_, logged := g.logged[token.ID]
	if logged {
		return
	}
	if len(g.logged) < maxPasses {
		g.logged[token.ID] = token.Expiry
	}
	g.log.InfoContext(ctx, "a token is in use", "token_id", token.ID, "subject", token.Subject, "role", token.Role, "issued", token.IssueTime, "expires", token.Expiry)
}

// sweep forgets the callers that have left. One with a stream open is admitted at every recheck.
func (g *Guard) sweep(now time.Time) {
	if now.Sub(g.lastSweep) < recheckInterval {
		return
	}
	g.lastSweep = now
	maps.DeleteFunc(g.passes, func(_ string, pass *Pass) bool { return now.After(pass.until) })
	maps.DeleteFunc(g.logged, func(_ TokenID, expiry time.Time) bool { return now.After(expiry) })
	maps.DeleteFunc(g.shares, func(_ shareKey, s *share) bool { return now.Sub(s.lastAdmitted) > 2*recheckInterval })
}
