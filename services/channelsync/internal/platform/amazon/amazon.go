// Package amazon speaks the Selling Partner API: Listings Items 2021-08-01 and Orders 2026-01-01.
package amazon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// Adapter is one seller in one region.
type Adapter struct {
	session  *platform.Session
	settings connection.Amazon
	// Each operation has its own rate, which starts at Amazon's default and follows its replies.
	reads, writes, searches *rate.Limiter
	reports                 reportRates
	fba                     fbaRates
	bulk                    bulkRates
	elsewhere               *whereabouts
	marketplacesRefused     atomic.Bool
	recipientsRefused       atomic.Bool
	// supplySources has, by listing, the offers last read of those that have any.
	supplySources sync.Map
}

func New(session *platform.Session, settings connection.Amazon) *Adapter {
	sharers := settings.Sharers()
	return &Adapter{
		session: session, settings: settings, reads: rate.NewLimiter(5, 10), writes: rate.NewLimiter(5, 5), searches: rate.NewLimiter(0.0056/rate.Limit(sharers), max(20/sharers, 2)),
		elsewhere: newWhereabouts(), bulk: newBulkRates(), reports: newReportRates(), fba: newFBARates(),
	}
}

func (a *Adapter) Limits() platform.Limits {
	return platform.Limits{
		Batch:          a.writes.Burst(),
		PollGap:        time.Duration(float64(time.Second) / float64(a.searches.Limit())),
		QuotaSpent:     1 - a.searches.Tokens()/float64(a.searches.Burst()),
		Lateness:       lateness,
		Covers:         strings.Join(slices.Sorted(slices.Values(a.settings.OrdersFrom())), ","),
		Exact:          true,
		NamesFulfiller: true,
	}
}

func (a *Adapter) refresh(ctx context.Context, c platform.Credentials) (platform.Tokens, error) {
	return a.session.OAuth(ctx, a.settings.TokenURL, a.settings.ClientID, c)
}

func (a *Adapter) call(ctx context.Context, limiter *rate.Limiter, request platform.Request, into any) error {
	return a.session.Call(ctx, a.refresh, func(c platform.Credentials) error {
		return withRole(request.URL, a.send(ctx, limiter, c, request, into))
	})
}

func (a *Adapter) send(ctx context.Context, limiter *rate.Limiter, c platform.Credentials, request platform.Request, into any) error {
	if err := limiter.Wait(ctx); err != nil {
		return err
	}
	request.URL = a.settings.BaseURL + request.URL
	request.Header = http.Header{"X-Amz-Access-Token": {c.AccessToken}, "X-Amz-Date": {time.Now().UTC().Format("20060102T150405Z")}}
	reply, err := a.session.Do(ctx, request)
	if limit, _ := strconv.ParseFloat(reply.Header.Get("X-Amzn-Ratelimit-Limit"), 64); limit >= 0.001 {
		if limiter == a.searches {
			limit /= float64(a.settings.Sharers())
		}
		limiter.SetLimit(rate.Limit(limit))
	}
	if _, throttled := errors.AsType[*platform.Throttled](err); throttled { // Amazon's bucket is empty, so ours is too
		limiter.AllowN(time.Now(), max(0, int(limiter.Tokens())))
	}
	switch {
	case err != nil:
		return err
	case reply.Err() != nil:
		return failure(reply)
	case into == nil:
		return nil
	default:
		return reply.Decode(into)
	}
}

type problem struct {
	Code     string `json:"code"`
	Message  string `json:"message"`
	Details  string `json:"details"`
	Severity string `json:"severity"`
}

func (p problem) String() string {
	return strings.TrimSpace(p.Code + ": " + p.Message + " " + p.Details)
}

func failure(reply platform.Reply) error {
	var body struct {
		Errors []problem `json:"errors"`
	}
	if reply.Decode(&body) != nil || len(body.Errors) == 0 {
		return reply.Err()
	}
	switch cause := body.Errors[0]; {
	case cause.Code == "Unauthorized" || reply.Status == http.StatusForbidden:
		return fmt.Errorf("%w: %s", platform.ErrToken, cause)
	case reply.Status == http.StatusNotFound:
		return notFound{platform.Refusal(cause.String())}
	case reply.Status/100 == 4:
		return platform.Refusal(cause.String())
	default:
		return fmt.Errorf("%w: %s", reply.Err(), cmp.Or(cause.Message, cause.Code))
	}
}
