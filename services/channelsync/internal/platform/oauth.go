package platform

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
)

// OAuth refreshes tokens as Amazon and Shopify do.
func (s *Session) OAuth(ctx context.Context, tokenURL, clientID string, c Credentials) (Tokens, error) {
	fields := url.Values{"client_id": {clientID}, "client_secret": {c.Secret}, "grant_type": {"client_credentials"}}
	if c.RefreshToken != "" {
		fields.Set("grant_type", "refresh_token")
		fields.Set("refresh_token", c.RefreshToken)
	}
	return s.RequestTokens(ctx, tokenURL, fields)
}

// RequestTokens makes an OAuth token request of any kind.
func (s *Session) RequestTokens(ctx context.Context, tokenURL string, fields url.Values) (Tokens, error) {
	reply, err := s.Do(ctx, form(tokenURL, fields))
	if err != nil {
		return Tokens{}, err
	}
	var granted struct {
		AccessToken      string `json:"access_token"`
		RefreshToken     string `json:"refresh_token"`
		ExpiresIn        int64  `json:"expires_in"`
		RefreshExpiresIn int64  `json:"refresh_token_expires_in"`
		Scope            string `json:"scope"`
		Error            string `json:"error"`
		Description      string `json:"error_description"`
	}
	err = reply.Decode(&granted)
	if reply.Status/100 == 4 {
		return Tokens{}, fmt.Errorf("%w: %d %s", ErrCredentials, reply.Status, strings.TrimSpace(granted.Error+" "+granted.Description))
	}
	return Tokens{
		AccessToken: granted.AccessToken, RefreshToken: granted.RefreshToken, Scopes: Granted(granted.Scope),
		Expiry: In(granted.ExpiresIn), RefreshExpiry: In(granted.RefreshExpiresIn),
	}, cmp.Or(reply.Err(), err)
}
