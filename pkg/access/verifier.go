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
	"github.com/go-jose/go-jose/v4/jwt"
	"golang.org/x/sync/singleflight"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/secret"
)

const issuerTimeout = 5 * time.Second

// Only public-key algorithms: with a shared secret, whoever verifies a token could also make one.
var algorithms = []jose.SignatureAlgorithm{
	jose.EdDSA, jose.ES256, jose.ES384, jose.ES512, jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512,
}

// verifier checks tokens' signatures and claims.
type verifier struct {
	config  Config
	ownKeys func() []crypto.PublicKey
	// The issuer is asked for its keys on first use, so that a server starts while it is down.
	issuer    atomic.Pointer[oidc.IDTokenVerifier]
	discovery singleflight.Group
}

func newVerifier(config Config) (v *verifier, err error) {
	v = &verifier{config: config}
	if config.TokenKeys != "" {
		v.ownKeys, err = secret.Watch(func() ([]crypto.PublicKey, error) { return readPublicKeys(config.TokenKeys) })
	}
	return v, err
}

func (v *verifier) verify(ctx context.Context, token string) (id Identity, expiry time.Time, err error) {
	by, err := v.choose(token)
	if err != nil {
		return id, expiry, err
	}
	verified, err := by.Verify(ctx, token)
	if expired, ok := errors.AsType[*oidc.TokenExpiredError](err); ok {
		return id, expiry, &TokenError{Problem: "the token expired at " + expired.Expiry.UTC().Format(time.RFC3339)}
	}
	if err != nil && strings.Contains(err.Error(), "fetching keys") { // go-oidc has no type for it
		return id, expiry, &apierr.UnavailableError{Server: "the OIDC issuer", Cause: err}
	}
	var own claims
	if err == nil {
		err = verified.Claims(&own)
	}
	if err == nil {
		id = own.identity(verified.Subject)
		err = id.check()
	}
	if err != nil {
		return Identity{}, expiry, &TokenError{Problem: "the token is not valid: " + strings.TrimPrefix(err.Error(), "oidc: ")}
	}
	return id, verified.Expiry, nil
}

// choose picks the keys by the issuer that the token claims, which Verify then holds it to.
func (v *verifier) choose(token string) (*oidc.IDTokenVerifier, error) {
	var unverified jwt.Claims
	parsed, err := jwt.ParseSigned(token, algorithms)
	if err != nil || parsed.UnsafeClaimsWithoutVerification(&unverified) != nil {
		return nil, &TokenError{Problem: "the token is not a JWT signed with a public-key algorithm"}
	}
	switch {
	case unverified.Issuer == ownIssuer && v.ownKeys != nil:
		keys := &oidc.StaticKeySet{PublicKeys: v.ownKeys()}
		return oidc.NewVerifier(ownIssuer, keys, &oidc.Config{ClientID: ownIssuer, SupportedSigningAlgs: []string{oidc.EdDSA}}), nil
	case unverified.Issuer == v.config.OIDCIssuer && v.config.OIDCIssuer != "":
		return v.discover()
	default:
		return nil, &TokenError{Problem: fmt.Sprintf("this server takes no tokens from the issuer %.200q", unverified.Issuer)}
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
