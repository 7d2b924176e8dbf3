// Package shopee speaks Shopee Open Platform v2.
package shopee

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

const (
	maxModels = 50
	// Shopee publishes no rate, so this one is ours.
	callsPerSecond = 10
	// dailyCapPause is how often to look whether the day's cap has been reset.
	dailyCapPause = 10 * time.Minute
)

// Adapter is one shop.
type Adapter struct {
	session  *platform.Session
	settings connection.Shopee
	// browsing is the part of limiter's rate that fetching listings may use.
	limiter, browsing *rate.Limiter
}

func New(session *platform.Session, settings connection.Shopee) *Adapter {
	return &Adapter{
		session: session, settings: settings,
		limiter: rate.NewLimiter(callsPerSecond, callsPerSecond), browsing: rate.NewLimiter(callsPerSecond/2, callsPerSecond/2),
	}
}

func (*Adapter) Limits() platform.Limits {
	return platform.Limits{Batch: maxModels, CallPerItem: true, NamesFulfiller: true}
}

// signed returns the query that every call has. A token call has no access token.
func (a *Adapter) signed(key, path, accessToken string, now time.Time) url.Values {
	query := url.Values{"partner_id": {fmt.Sprint(a.settings.PartnerID)}, "timestamp": {fmt.Sprint(now.Unix())}}
	if accessToken != "" {
		query["access_token"], query["shop_id"] = []string{accessToken}, []string{fmt.Sprint(a.settings.ShopID)}
	}
	query.Set("sign", hex.EncodeToString(platform.HMAC(key, query.Get("partner_id"), path, query.Get("timestamp"), accessToken, query.Get("shop_id"))))
	return query
}

type envelope struct {
	Error    string          `json:"error"`
	Message  string          `json:"message"`
	Response json.RawMessage `json:"response"`
}

func (e envelope) err() error {
	switch cause := e.Error + ": " + e.Message; e.Error {
	case "":
		return nil
	case "error_rate_limit":
		return &platform.Throttled{Wait: platform.DefaultPause}
	case "error_limit":
		return &platform.Throttled{Wait: dailyCapPause}
	case "error_auth": // also what a broken stock rule is called
		if !strings.Contains(strings.ToLower(e.Message), "token") {
			return platform.Refusal(cause)
		}
		fallthrough
	case "invalid_acceess_token", "invalid_access_token":
		return fmt.Errorf("%w: %s", platform.ErrToken, cause)
	case "error_api_permission":
		return &platform.Denied{Cause: cause}
	case "refresh_token_expired", "shop_access_expired", "shop_no_linked", "error_shop_refresh_token", "error_sign", "source_ip_undeclared", "error_partner_key_expired":
		return fmt.Errorf("%w: %s", platform.ErrCredentials, cause)
	case "error_server", "error_inner", "error_network", "error_system_busy":
		return errors.New(cause)
	default:
		return platform.Refusal(cause)
	}
}

func (a *Adapter) refresh(ctx context.Context, c platform.Credentials) (platform.Tokens, error) {
	const path = "/api/v2/auth/access_token/get"
	body, err := json.Marshal(struct {
		Token   string `json:"refresh_token"`
		Partner int64  `json:"partner_id"`
		Shop    int64  `json:"shop_id"`
	}{c.RefreshToken, a.settings.PartnerID, a.settings.ShopID})
	if err != nil {
		return platform.Tokens{}, err
	}
	granted, err := a.requestTokens(ctx, c.Secret, path, body)
	return granted.tokens(), err
}

type tokenReply struct {
	envelope
	AccessToken  string `json:"access_token"`
	RefreshToken string `json:"refresh_token"`
	ExpireIn     int64  `json:"expire_in"`
	// Shops are those that a main account has just authorised.
	Shops []int64 `json:"shop_id_list"`
}

func (r tokenReply) tokens() platform.Tokens {
	return platform.Tokens{AccessToken: r.AccessToken, RefreshToken: r.RefreshToken, Expiry: platform.In(r.ExpireIn)}
}

func (a *Adapter) requestTokens(ctx context.Context, key, path string, body []byte) (granted tokenReply, err error) {
	reply, err := a.session.Do(ctx, platform.Request{Method: http.MethodPost, URL: a.settings.BaseURL + path, Query: a.signed(key, path, "", time.Now()), Body: body})
	err = cmp.Or(err, reply.Decode(&granted))
	if err == nil {
		err = granted.err()
	}
	if platform.IsRefusal(err) || errors.Is(err, platform.ErrToken) {
		err = fmt.Errorf("%w: %s: %s", platform.ErrCredentials, granted.Error, granted.Message)
	}
	return granted, err
}

// call posts body if there is one. It fills in the response even beside an error, as Shopee does.
func (a *Adapter) call(ctx context.Context, path string, query url.Values, body []byte, into any) error {
	return a.send(ctx, path, query, body, func(_ []byte, answer envelope) error { return json.Unmarshal(answer.Response, into) })
}

// send has read take what it wants from a reply, whatever its error.
func (a *Adapter) send(ctx context.Context, path string, query url.Values, body []byte, read func(whole []byte, answer envelope) error) error {
	return a.session.Call(ctx, a.refresh, func(c platform.Credentials) error {
		if err := a.limiter.Wait(ctx); err != nil {
			return err
		}
		request := platform.Request{Method: http.MethodGet, URL: a.settings.BaseURL + path, Query: a.signed(c.Secret, path, c.AccessToken, time.Now()), Body: body}
		if maps.Copy(request.Query, query); body != nil {
			request.Method = http.MethodPost
		}
		reply, err := a.session.Do(ctx, request)
		var answer envelope
		if err := cmp.Or(err, reply.Decode(&answer)); err != nil {
			return err
		}
		return cmp.Or(withScope(path, answer.err()), reply.Err(), read(reply.Body, answer))
	})
}
