// Package tiktok speaks the TikTok Shop API, version 202309, and reads its webhooks.
package tiktok

import (
	"cmp"
	"context"
	"crypto/hmac"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	// TikTok Shop publishes no rate, so this one is ours.
	callsPerSecond = 10
	maxSKUs        = 100

	codeExpired, codeSignature, codeRefreshToken, codeThrottled = 105002, 106001, 36004004, 36009002
	codeScope                                                   = 105005
)

// Adapter is one shop.
type Adapter struct {
	session    *platform.Session
	settings   connection.TikTokShop
	limiter    *rate.Limiter
	warehouses knownWarehouses
}

func New(session *platform.Session, settings connection.TikTokShop) *Adapter {
	return &Adapter{session: session, settings: settings, limiter: rate.NewLimiter(callsPerSecond, callsPerSecond)}
}

func (*Adapter) Limits() platform.Limits {
	return platform.Limits{Batch: maxSKUs, CallPerItem: true, NamesFulfiller: true}
}

func sign(secret, path string, query url.Values, body []byte) string {
	parts := []string{secret, path}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		parts = append(parts, key, query.Get(key))
	}
	return hex.EncodeToString(platform.HMAC(secret, append(parts, string(body), secret)...))
}

type problem struct {
	Code    int64  `json:"code"`
	Message string `json:"message"`
}

func (p problem) String() string { return fmt.Sprint(p.Code, ": ", p.Message) }

// send fills in the data even beside an error, as TikTok Shop does.
func (a *Adapter) send(ctx context.Context, request platform.Request, into any) error {
	reply, err := a.session.Do(ctx, request)
	var answer struct {
		problem
		Data json.RawMessage `json:"data"`
	}
	if err := cmp.Or(err, reply.Decode(&answer)); err != nil {
		return err
	}
	switch err := json.Unmarshal(answer.Data, into); {
	case answer.Code == 0:
		return cmp.Or(reply.Err(), err)
	case answer.Code == codeThrottled:
		return &platform.Throttled{Wait: platform.DefaultPause}
	case answer.Code == codeScope:
		return &platform.Denied{Cause: answer.String()}
	case answer.Code == codeExpired || reply.Status == http.StatusUnauthorized && answer.Code != codeSignature:
		return fmt.Errorf("%w: %s", platform.ErrToken, answer)
	case answer.Code == codeSignature || answer.Code == codeRefreshToken:
		return fmt.Errorf("%w: %s", platform.ErrCredentials, answer)
	case reply.Status/100 == 5:
		return errors.New(answer.String())
	default:
		return platform.Refusal(answer.String())
	}
}

func (a *Adapter) refresh(ctx context.Context, c platform.Credentials) (platform.Tokens, error) {
	return a.requestTokens(ctx, a.settings.TokenURL, c.Secret, url.Values{"refresh_token": {c.RefreshToken}, "grant_type": {"refresh_token"}})
}

func (a *Adapter) requestTokens(ctx context.Context, address, secret string, query url.Values) (platform.Tokens, error) {
	var granted struct {
		AccessToken  string `json:"access_token"`
		RefreshToken string `json:"refresh_token"`
		// Despite their names, these are times. The refresh token lasts as long as the seller's consent.
		Expiry        int64    `json:"access_token_expire_in"`
		RefreshExpiry int64    `json:"refresh_token_expire_in"`
		Scopes        []string `json:"granted_scopes"`
	}
	query.Set("app_key", a.settings.AppKey)
	query.Set("app_secret", secret)
	err := a.send(ctx, platform.Request{Method: http.MethodGet, URL: address, Query: query}, &granted)
	if refusal, refused := errors.AsType[platform.Refusal](err); refused {
		err = fmt.Errorf("%w: %s", platform.ErrCredentials, string(refusal))
	}
	tokens := platform.Tokens{
		AccessToken: granted.AccessToken, RefreshToken: granted.RefreshToken,
		Expiry: platform.Unix(granted.Expiry), GrantExpiry: platform.Unix(granted.RefreshExpiry),
	}
	if granted.Scopes != nil {
		tokens.Scopes = platform.Grant(granted.Scopes)
	}
	return tokens, err
}

func (a *Adapter) post(ctx context.Context, path string, query url.Values, message, into any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return a.call(ctx, platform.Request{Method: http.MethodPost, URL: path, Query: query, Body: body}, into)
}

// call signs a request, whose URL is only a path.
func (a *Adapter) call(ctx context.Context, request platform.Request, into any) error {
	return a.session.Call(ctx, a.refresh, func(c platform.Credentials) error {
		if err := a.limiter.Wait(ctx); err != nil {
			return err
		}
		signed := request
		signed.URL = a.settings.BaseURL + request.URL
		signed.Header = http.Header{"X-Tts-Access-Token": {c.AccessToken}}
		signed.Query = url.Values{"app_key": {a.settings.AppKey}, "timestamp": {fmt.Sprint(time.Now().Unix())}}
		maps.Copy(signed.Query, request.Query)
		if a.settings.ShopCipher != "" {
			signed.Query.Set("shop_cipher", a.settings.ShopCipher)
		}
		signed.Query.Set("sign", sign(c.Secret, request.URL, signed.Query, request.Body))
		return a.send(ctx, signed, into)
	})
}

func (a *Adapter) Verify(secret string, header http.Header, body []byte) error {
	signature, _ := hex.DecodeString(header.Get("Authorization")) // a malformed one does not match
	if !hmac.Equal(signature, platform.HMAC(secret, a.settings.AppKey, string(body))) {
		return platform.ErrSignature
	}
	return nil
}

// Notice returns no order, since TikTok Shop's messages have no lines.
func (*Adapter) Notice(http.Header, []byte) ([]order.Snapshot, error) { return nil, nil }
