package amazon

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
)

// A SKU's quantity is the region's, but it is read and written through a marketplace that lists the SKU.

// whereabouts is what has been found out about the listings that the main marketplace lacks.
type whereabouts struct {
	// probes keeps SKUs that are listed nowhere to a tenth of the rate for reads.
	probes *rate.Limiter

	mu       sync.Mutex
	listedIn map[sku.Listing]string
	// latest is where one was last found, which is where the next is looked for first.
	latest string
}

func newWhereabouts() *whereabouts {
	return &whereabouts{probes: rate.NewLimiter(0.5, 200), listedIn: map[sku.Listing]string{}}
}

func (w *whereabouts) mayProbe(calls int) bool { return w.probes.Tokens() >= float64(calls) }

// probed counts calls that found nothing.
func (w *whereabouts) probed(calls int) { w.probes.ReserveN(time.Now(), calls) }

// notFound is Amazon's 404.
type notFound struct{ platform.Refusal }

func (n notFound) Unwrap() error { return n.Refusal }

// marketplaceOf is where a listing was last read.
func (a *Adapter) marketplaceOf(name sku.Listing) string {
	a.elsewhere.mu.Lock()
	defer a.elsewhere.mu.Unlock()
	id, found := a.elsewhere.listedIn[name]
	if !found {
		return a.settings.MarketplaceID
	}
	return id
}

func (a *Adapter) foundIn(marketplace string, name sku.Listing) {
	a.elsewhere.mu.Lock()
	defer a.elsewhere.mu.Unlock()
	if marketplace == a.settings.MarketplaceID {
		delete(a.elsewhere.listedIn, name)
		return
	}
	a.elsewhere.listedIn[name], a.elsewhere.latest = marketplace, marketplace
}

// marketplacesBut returns where else to look for a listing, the likeliest first.
func (a *Adapter) marketplacesBut(tried string) []string {
	ids := a.settings.Named()
	if len(a.settings.MarketplaceIDs) == 0 {
		ids = a.settings.Covered()
	}
	a.elsewhere.mu.Lock()
	defer a.elsewhere.mu.Unlock()
	if i := slices.Index(ids, a.elsewhere.latest); i > 0 {
		ids[0], ids[i] = ids[i], ids[0]
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == tried })
}

// getItem reads a listing from whichever marketplace has it. Each is asked by itself, since Amazon
// has been seen to heed only the first of several.
func (a *Adapter) getItem(ctx context.Context, path string, name sku.Listing, into any) error {
	in := func(marketplace string) platform.Request {
		query := url.Values{"marketplaceIds": {marketplace}, "includedData": {stockData}}
		return platform.Request{Method: http.MethodGet, URL: path, Query: query}
	}
	first := a.marketplaceOf(name)
	firstErr := a.call(ctx, a.reads, in(first), into)
	if _, missing := errors.AsType[notFound](firstErr); !missing {
		return firstErr
	}
	others := a.marketplacesBut(first)
	if !a.elsewhere.mayProbe(len(others)) {
		return platform.Refusal("it is not in the marketplace " + first + ", and is yet to be looked for in the others")
	}
	for _, marketplace := range others {
		err := a.callAside(ctx, a.reads, in(marketplace), into)
		if err == nil {
			a.foundIn(marketplace, name)
		}
		if !isClosed(err) {
			return err
		}
	}
	a.elsewhere.probed(len(others))
	return firstErr
}

// isClosed reports whether Amazon has said no, as it does for a marketplace that the seller is not in.
func isClosed(err error) bool {
	_, refused := errors.AsType[platform.Refusal](err)
	_, denied := errors.AsType[*platform.Denied](err)
	return refused || denied
}

// searchRegion asks for the orders of the connection's marketplaces. If Amazon objects to one of
// them, it is asked for all of the seller's orders instead.
func (a *Adapter) searchRegion(ctx context.Context, query url.Values, into any) error {
	request := platform.Request{Method: http.MethodGet, URL: "/orders/2026-01-01/orders", Query: query}
	if a.marketplacesRefused.Load() {
		return a.call(ctx, a.searches, request, into)
	}
	query.Set("marketplaceIds", strings.Join(a.settings.OrdersFrom(), ","))
	err := a.call(ctx, a.searches, request, into)
	refused := isClosed(err) || errors.Is(err, platform.ErrToken)
	if !refused || !strings.Contains(strings.ToLower(err.Error()), "marketplace") {
		return err
	}
	query.Del("marketplaceIds")
	err = a.call(ctx, a.searches, request, into)
	a.marketplacesRefused.Store(err == nil)
	return err
}

// isSiblings reports whether an order is for another of the account's connections to bring in.
func (a *Adapter) isSiblings(o platform.Lenient[amazonOrder]) bool {
	marketplace := o.Value.Market.Value.Marketplace
	return slices.Contains(a.settings.Covered(), marketplace) && !slices.Contains(a.settings.OrdersFrom(), marketplace)
}
