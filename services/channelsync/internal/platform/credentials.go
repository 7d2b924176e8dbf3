package platform

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"time"
)

// Credentials are a connection's secrets. Their JSON form is stored, encrypted.
type Credentials struct {
	Secret       string    `json:"secret"`
	RefreshToken string    `json:"refresh_token,omitzero"`
	AccessToken  string    `json:"access_token,omitzero"`
	Expiry       time.Time `json:"expiry,omitzero"`
	// Origin is a digest of those that the operator gave, from which these tokens descend.
	Origin string `json:"origin"`
	// OriginSecret is the secret in that digest, once another has taken its place.
	OriginSecret string `json:"origin_secret,omitzero"`
}

// OriginOf is the Origin of what an operator gives.
func OriginOf(secret, refreshToken, accessToken string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, secret, refreshToken, accessToken)))
}

// DescendFrom reports whether the tokens are these, or were refreshed from them.
func (c Credentials) DescendFrom(refreshToken, accessToken string) bool {
	return c.Origin == OriginOf(cmp.Or(c.OriginSecret, c.Secret), refreshToken, accessToken)
}

// WithSecret keeps the tokens and their origin, so a refresh that is under way is still stored.
func (c Credentials) WithSecret(secret string) Credentials {
	if secret != c.Secret {
		c.OriginSecret, c.Secret = cmp.Or(c.OriginSecret, c.Secret), secret
	}
	return c
}
