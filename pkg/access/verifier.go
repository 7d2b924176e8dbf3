package access

import (
	"context"
	"crypto"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"golang.org/x/sync/singleflight"

	"github.com/tallyport/tallyport/pkg/apierr"
)

const issuerTimeout = 5 * time.Second

// Only public-key algorithms: with a shared secret, whoever verifies a token could also make one.
var algorithms = []jose.SignatureAlgorithm{
	jose.EdDSA, jose.ES256, jose.ES384, jose.ES512, jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512,
}

// verifier checks tokens' signatures and claims.
type verifier struct {
	config Config
	// The issuer is asked for its keys on first use, so that a server starts while it is down.
	issuer    atomic.Pointer[oidc.IDTokenVerifier]
	discovery singleflight.Group
}

func (v *verifier) verify(ctx context.Context, text string, ownKeys []crypto.PublicKey) (Token, error) {
	token, err := Inspect(text)
	if err != nil {
		return Token{}, &TokenError{Problem: err.Error()}
	}
	by, err := v.choose(token.Issuer, ownKeys)
	if err != nil {
		return Token{}, err
	}
	_, err = by.Verify(ctx, text)
	if expired, ok := errors.AsType[*oidc.TokenExpiredError](err); ok {
		return Token{}, &TokenError{Problem: "the token expired at " + expired.Expiry.UTC().Format(time.RFC3339)}
	}
	if err != nil && strings.Contains(err.Error(), "fetching keys") { // go-oidc has no type for it
		return Token{}, &apierr.UnavailableError{Server: "the OIDC issuer", Cause: err}
	}
	if err == nil {
		err = token.check()
	}
	if err != nil {
		return Token{}, &TokenError{Problem: "the token is not valid: " + strings.TrimPrefix(err.Error(), "oidc: ")}
	}
	return token, nil
}

// choose picks the keys by the issuer that the token claims, which Verify then holds it to.
func (v *verifier) choose(issuer string, ownKeys []crypto.PublicKey) (*oidc.IDTokenVerifier, error) {
	switch {
	case issuer == ownIssuer && v.config.TokenKeys != "":
		keys := &oidc.StaticKeySet{PublicKeys: ownKeys}
		return oidc.NewVerifier(ownIssuer, keys, &oidc.Config{ClientID: ownIssuer, SupportedSigningAlgs: []string{oidc.EdDSA}}), nil
	case issuer == v.config.OIDCIssuer && v.config.OIDCIssuer != "":
		return v.discover()
	default:
		return nil, &TokenError{Problem: fmt.Sprintf("this server takes no tokens from the issuer %.200q", issuer)}
	}
}

func (v *verifier) discover() (*oidc.IDTokenVerifier, error) {
	if known := v.issuer.Load(); known != nil {
		return known, nil
	}
	_, err, _ := v.discovery.Do("", func() (any, error) {
		ctx := oidc.ClientContext(context.Background(), &http.Client{Timeout: issuerTimeout})
		provider, err := oidc.NewProvider(ctx, v.config.OIDCIssuer)
		if err != nil {
			return nil, &apierr.UnavailableError{Server: "the OIDC issuer", Cause: err}
		}
		v.issuer.Store(provider.Verifier(&oidc.Config{ClientID: v.config.OIDCAudience}))
		return nil, nil
	})
	return v.issuer.Load(), err
}
