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
	// recheckInterval is how long a signature is trusted, and so how long a withdrawn key lasts.
	recheckInterval = 30 * time.Second
	// maxPasses bounds the tokens that are remembered. One that is not costs a signature check.
	maxPasses = 100_000
)

// Config says whose tokens a server takes. With neither keys nor an issuer it asks for none.
type Config struct {
	TokenKeys    string       `placeholder:"FILE" help:"Take tokens from 'tallyport token create' that these public keys verify."`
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
	rates    map[Role]int
	warn     rate.Sometimes

	mu        sync.RWMutex
	passes    map[string]*Pass
	shares    map[shareKey]*share
	lastSweep time.Time
}

// Pass is a verified token.
type Pass struct {
	Identity
	// Until is when the token must be presented to the guard again.
	Until time.Time
	*share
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
	v, err := newVerifier(config)
	if err != nil {
		return nil, fmt.Errorf("--token-keys: %w", err)
	}
	return &Guard{log: log, verifier: v, rates: rates, warn: rate.Sometimes{Interval: time.Minute}, passes: map[string]*Pass{}, shares: map[shareKey]*share{}}, nil
}

// Admit verifies a token, unless it has lately.
func (g *Guard) Admit(ctx context.Context, token string) (*Pass, error) {
	now := time.Now()
	g.mu.RLock()
	pass := g.passes[token]
	g.mu.RUnlock()
	if pass != nil && now.Before(pass.Until) {
		return pass, nil
	}
	id, expiry, err := g.verifier.verify(ctx, token)
	if down, ok := errors.AsType[*apierr.UnavailableError](err); ok {
		g.warn.Do(func() { g.log.WarnContext(ctx, "the OIDC issuer's keys cannot be read", "error", down.Cause) })
	}
	if err != nil {
		return nil, err
	}
	pass = &Pass{Identity: id, Until: now.Add(min(recheckInterval, expiry.Sub(now)))}

	g.mu.Lock()
	defer g.mu.Unlock()
	g.sweep(now)
	key := shareKey{id.Subject, id.Role}
	if g.shares[key] == nil {
		g.shares[key] = newShare(id.Role, g.rates[id.Role])
	}
	pass.share = g.shares[key]
	pass.lastAdmitted = now
	if len(g.passes) < maxPasses {
		g.passes[token] = pass
	}
	return pass, nil
}

// sweep forgets the callers that have left. One with a stream open is admitted at every recheck.
func (g *Guard) sweep(now time.Time) {
	if now.Sub(g.lastSweep) < recheckInterval {
		return
	}
	g.lastSweep = now
	maps.DeleteFunc(g.passes, func(_ string, pass *Pass) bool { return now.After(pass.Until) })
	maps.DeleteFunc(g.shares, func(_ shareKey, s *share) bool { return now.Sub(s.lastAdmitted) > 2*recheckInterval })
}
