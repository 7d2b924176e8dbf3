package platform

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
)

// maxSpent is how many spent refresh tokens are remembered.
const maxSpent = 20

// Credentials are a connection's secrets, and what is known of them. Their JSON form is stored, encrypted.
type Credentials struct {
	Secret string `json:"secret"`
	// SecretTime is when the secret was given, and SecretExpiry when the operator says that it runs out.
	SecretTime   time.Time `json:"secret_time,omitzero"`
	SecretExpiry time.Time `json:"secret_expiry,omitzero"`

	RefreshToken  string    `json:"refresh_token,omitzero"`
	AccessToken   string    `json:"access_token,omitzero"`
	Expiry        time.Time `json:"expiry,omitzero"`
	RefreshExpiry time.Time `json:"refresh_expiry,omitzero"`
	// GrantTime is when the first of these tokens were given, and GrantExpiry when the seller's consent runs out.
	GrantTime   time.Time `json:"grant_time,omitzero"`
	GrantExpiry time.Time `json:"grant_expiry,omitzero"`
	Scopes      Granted   `json:"scopes,omitzero"`
	// InspectTime is when the platform last told of GrantExpiry and Scopes.
	InspectTime time.Time `json:"inspect_time,omitzero"`
	// InspectError is why it has not answered since.
	InspectError string `json:"inspect_error,omitzero"`

	// Origin is a digest of those that the operator gave, from which these tokens descend.
	Origin string `json:"origin"`
	// OriginSecret is the secret in that digest, once another has taken its place.
	OriginSecret string `json:"origin_secret,omitzero"`
	// Rotated means that the platform has replaced the refresh token that was given.
	Rotated bool `json:"rotated,omitzero"`
	// Spent has a digest of each given refresh token that was replaced, of earlier authorisations too.
	Spent string `json:"spent,omitzero"`
}

// OriginOf is the Origin of what an operator gives.
func OriginOf(secret, refreshToken, accessToken string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, secret, refreshToken, accessToken)))
}

// DescendFrom reports whether the tokens are these, or were refreshed from them.
func (c Credentials) DescendFrom(refreshToken, accessToken string) bool {
	return c.Origin == OriginOf(cmp.Or(c.OriginSecret, c.Secret), refreshToken, accessToken)
}

// HasSpent reports whether a refresh token was given before, and has been exchanged for another.
func (c Credentials) HasSpent(refreshToken string) bool {
	if refreshToken == "" || refreshToken == c.RefreshToken {
		return false
	}
	return strings.Contains(c.Spent, digest(refreshToken)) || c.DescendFrom(refreshToken, "")
}

func digest(token string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(token))) }

// WithSecret keeps the tokens and their origin, so a refresh that is under way is still stored.
func (c Credentials) WithSecret(secret string, now time.Time) Credentials {
	if secret != c.Secret {
		c.OriginSecret = cmp.Or(c.OriginSecret, c.Secret)
		c.Secret, c.SecretTime, c.SecretExpiry = secret, now, time.Time{}
	}
	return c
}

// WithGrant takes the tokens of a new authorisation, and forgets what was known of the last.
func (c Credentials) WithGrant(t Tokens, now time.Time) Credentials {
	next := Credentials{
		Secret: c.Secret, SecretTime: c.SecretTime, SecretExpiry: c.SecretExpiry, Spent: c.Spent,
		RefreshToken: t.RefreshToken, GrantTime: now, Origin: OriginOf(c.Secret, t.RefreshToken, t.AccessToken),
	}
	return next.Refreshed(t)
}

// Refreshed takes the tokens of a refresh, and keeps what it does not mention.
func (c Credentials) Refreshed(t Tokens) Credentials {
	isRotation := t.RefreshToken != "" && t.RefreshToken != c.RefreshToken
	if isRotation && !c.Rotated {
		spent := append(strings.Fields(c.Spent), digest(c.RefreshToken))
		c.Spent = strings.Join(spent[max(0, len(spent)-maxSpent):], " ")
		c.Rotated = true
	}
	c.AccessToken, c.Expiry = t.AccessToken, t.Expiry
	c.RefreshToken = cmp.Or(t.RefreshToken, c.RefreshToken)
	c.RefreshExpiry = cmp.Or(t.RefreshExpiry, c.RefreshExpiry)
	c.GrantExpiry = cmp.Or(t.GrantExpiry, c.GrantExpiry)
	c.Scopes = cmp.Or(t.Scopes, c.Scopes)
	return c
}

// Tokens are those that are held now.
func (c Credentials) Tokens() Tokens {
	return Tokens{
		AccessToken: c.AccessToken, RefreshToken: c.RefreshToken, Scopes: c.Scopes,
		Expiry: c.Expiry, RefreshExpiry: c.RefreshExpiry, GrantExpiry: c.GrantExpiry,
	}
}
