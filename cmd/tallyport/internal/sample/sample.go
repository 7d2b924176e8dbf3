// Package sample plays a made-up seller of tea ware through the public API, so that a new stack has
// something to show. Its marketplaces and buyers are simulated; whatever Tallyport makes of them is real.
package sample

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/reconciliation/sandbox"
)

const (
	// patience is how long a call is repeated, and how long a ticket is waited for.
	patience = 10 * time.Minute
	// maxStories are told at once. On a busy machine more would only make workflow tasks time out.
	maxStories = 3
)

// ErrNotEmpty reads on after the name of the stack's folder.
var ErrNotEmpty = errors.New("holds data that is not the sample's")

// Run loads the seller unless the stack has it, calls ready, and trades until ctx ends. No call takes
// a past, so the web shop's first model goes straight to reconciliation's database.
func Run(ctx context.Context, address, reconciliationDatabase string, log *slog.Logger, ready func()) error {
	c, err := client.New(address, client.WithCaller("sample"), client.WithRetries(patience))
	if err != nil {
		return err
	}
	defer c.Close()
	loading, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	s := script{Client: c, ctx: loading, fail: fail}

	if !s.mayLoad() && loading.Err() == nil {
		return ErrNotEmpty
	}
	s.do(nil, sandbox.GiveModel(loading, reconciliationDatabase, webShop, pastMinute))
	fresh := !s.loaded()
	if fresh {
		s.load()
	}
	markets := s.openMarkets()
	defer markets.close(ctx, c)
	if fresh {
		markets.sellUnmapped()
	}
	s.reportLastOrder()
	if ctx.Err() != nil {
		return nil // Ctrl-C is no failure, and the next start goes on
	} else if loading.Err() != nil {
		return errors.New("load the sample: " + context.Cause(loading).Error()) // wrapped, only the server's words would be shown
	}
	ready()
	(&trade{Client: c, markets: markets}).run(ctx, log)
	return nil
}

// script makes calls until one fails. That ends its context, so the rest do nothing.
type script struct {
	*client.Client
	ctx  context.Context
	fail context.CancelCauseFunc
}

// do takes a call's result. A load that was interrupted is made again with later times, so an id
// that is taken means that the step is done.
func (s script) do(_ any, err error) {
	if err != nil && client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED {
		s.fail(err)
	}
}

// refused takes the result of a call that is made for its refusal.
func (s script) refused(reason commonv1.ErrorReason) func(any, error) {
	return func(_ any, err error) {
		if client.Reason(err) != reason {
			s.fail(errors.Join(fmt.Errorf("a call was not refused with %s", reason), err))
		}
	}
}

// mayLoad reports whether the stack is empty or has the sample's first warehouse. Transfers and
// connections need a warehouse, so those services are not asked.
func (s script) mayLoad() bool {
	held, heldErr := client.Collect(client.All(func(token string) (*inventoryv1.ListWarehousesResponse, error) {
		return s.Inventory.ListWarehouses(s.ctx, &inventoryv1.ListWarehousesRequest{PageToken: token})
	}, (*inventoryv1.ListWarehousesResponse).GetWarehouses))
	products, productsErr := s.SKUMapping.ListProducts(s.ctx, &skumappingv1.ListProductsRequest{PageSize: 1})
	sites, sitesErr := s.Dispatch.ListSites(s.ctx, &dispatchv1.ListSitesRequest{PageSize: 1})
	sources, sourcesErr := s.Reconciliation.ListSources(s.ctx, &reconciliationv1.ListSourcesRequest{PageSize: 1})
	s.do(nil, errors.Join(heldErr, productsErr, sitesErr, sourcesErr))
	if slices.ContainsFunc(held, func(w *inventoryv1.Warehouse) bool { return w.GetName() == warehouses[0].GetName() }) {
		return true
	}
	// The feed also counts listings, which need no product.
	return len(held)+len(sites.GetSites())+len(sources.GetSources()) == 0 && products.GetAsOfSequence() == 0
}

// loaded looks for the last thing that load makes. What people have changed since then stands.
func (s script) loaded() bool {
	listed, err := s.Inventory.ListAllotments(s.ctx, &inventoryv1.ListAllotmentsRequest{Sku: teapot.sku, PageSize: 1})
	s.do(nil, err)
	return len(listed.GetAllotments()) > 0
}

func (s script) load() {
	s.openWarehouses()
	s.listProducts()
	s.costOpeningStock()
	s.setLeadTimes()
	var stories errgroup.Group
	stories.SetLimit(maxStories)
	tell := func(story func()) { stories.Go(func() error { story(); return nil }) }
	tell(s.oversell)
	tell(s.misreport)
	tell(s.deliver)
	tell(s.recallMatcha)
	tell(s.preSell)
	for _, v := range voyages {
		tell(func() { s.travel(v) })
	}
	s.do(nil, stories.Wait())
	s.allot()
}
