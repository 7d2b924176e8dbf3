// Package shopify speaks the Admin GraphQL API, from version 2026-04, and reads Shopify's webhooks.
package shopify

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// maxEntries is the longest array that Shopify takes.
const maxEntries = 250

//go:embed operations.graphql
var operations string

// Adapter is one shop.
type Adapter struct {
	session  *platform.Session
	settings connection.Shopify

	assignments, tracking, policies optional
	refunds, returns                optional
	recent                          recentAssignments
}

func New(session *platform.Session, settings connection.Shopify) *Adapter {
	return &Adapter{session: session, settings: settings}
}

func (*Adapter) Limits() platform.Limits { return platform.Limits{Restocks: true, Batch: maxEntries} }

func (a *Adapter) refresh(ctx context.Context, c platform.Credentials) (platform.Tokens, error) {
	return a.session.OAuth(ctx, a.settings.BaseURL+"/admin/oauth/access_token", a.settings.ClientID, c)
}

type problem struct {
	Message string `json:"message"`
	// Path has names and positions.
	Path       json.RawMessage `json:"path"`
	Extensions struct {
		Code string `json:"code"`
	} `json:"extensions"`
}

type envelope struct {
	Data       json.RawMessage `json:"data"`
	Errors     problems        `json:"errors"`
	Extensions struct {
		Cost struct {
			Requested float64 `json:"requestedQueryCost"`
			Bucket    struct {
				Size      float64 `json:"maximumAvailable"`
				Available float64 `json:"currentlyAvailable"`
				Rate      float64 `json:"restoreRate"`
			} `json:"throttleStatus"`
		} `json:"cost"`
	} `json:"extensions"`
}

// call runs one of the operations in operations.graphql.
func (a *Adapter) call(ctx context.Context, operation string, variables, into any) error {
	return a.post(ctx, operation, variables, func(answer *envelope) error {
		return cmp.Or(answer.err(), json.Unmarshal(answer.Data, into))
	})
}

// post sends an operation, and has read say what its answer comes to.
func (a *Adapter) post(ctx context.Context, operation string, variables any, read func(*envelope) error) error {
	return a.postFrom(ctx, operations, operation, variables, read)
}

func (a *Adapter) postFrom(ctx context.Context, document, operation string, variables any, read func(*envelope) error) error {
	body, err := json.Marshal(struct {
		Query     string `json:"query"`
		Operation string `json:"operationName"`
		Variables any    `json:"variables"`
	}{document, operation, variables})
	if err != nil {
		return err
	}
	return a.session.Call(ctx, a.refresh, func(c platform.Credentials) error {
		reply, err := a.session.Do(ctx, platform.Request{
			Method: http.MethodPost, URL: a.settings.BaseURL + "/admin/api/" + a.settings.APIVersion + "/graphql.json",
			Header: http.Header{"X-Shopify-Access-Token": {c.AccessToken}}, Body: body,
		})
		if reply.Status == http.StatusUnauthorized {
			return platform.ErrToken
		}
		var answer envelope
		if err := cmp.Or(err, reply.Err(), reply.Decode(&answer)); err != nil {
			return err
		}
		return read(&answer)
	})
}

func (e *envelope) err() error {
	// An app that may not read addresses still gets its orders, without their countries.
	first := slices.IndexFunc(e.Errors, func(each problem) bool { return !bytes.Contains(each.Path, []byte(`"shippingAddress"`)) })
	if first < 0 {
		return nil
	}
	switch cause, cost := e.Errors[first], e.Extensions.Cost; {
	case cause.Extensions.Code == "THROTTLED" && cost.Bucket.Rate > 0:
		return &platform.Throttled{Wait: time.Duration((cost.Requested - cost.Bucket.Available) / cost.Bucket.Rate * float64(time.Second))}
	case cause.Extensions.Code == "THROTTLED":
		return &platform.Throttled{Wait: platform.DefaultPause}
	case cause.Extensions.Code == "ACCESS_DENIED":
		return fmt.Errorf("%w: %s", platform.ErrCredentials, cause.Message)
	default:
		return fmt.Errorf("the platform refused the query: %s", cause.Message)
	}
}

// globalID takes a number or a whole id. A malformed one would fail every entry of its call.
func globalID(kind, id string) (string, bool) {
	prefix := "gid://shopify/" + kind + "/"
	number := strings.TrimPrefix(id, prefix)
	return prefix + number, number != "" && strings.Trim(number, "0123456789") == ""
}
