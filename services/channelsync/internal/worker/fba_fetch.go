package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/channelsync/internal/fulfilled"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/platform"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

const (
	// salesInterval is how often Amazon makes its daily reports anew.
	salesInterval = 4 * time.Hour
	// maxReportLookGap is the longest between two looks at a report, and maxReportWait when one is given up.
	maxReportLookGap, maxReportWait = time.Minute, 12 * time.Hour
	// maxSalesBackoff is the longest wait after a failure.
	maxSalesBackoff = time.Hour
	salesAtOnce     = 500
)

// fbaFetcher stores the sales in Amazon's reports of what it has shipped.
type fbaFetcher struct {
	*fbaWork
	// state is nil until it has been loaded.
	state *fulfilled.Sales
	// tried is when the last call began.
	tried    time.Time
	failures int
}

func (f *fbaFetcher) step(ctx context.Context) (bool, error) {
	stock, inUse := f.inUse()
	if !inUse || time.Since(f.Settings.CutOver) < time.Second {
		return false, nil
	}
	if f.state == nil {
		stored, err := f.Store.Fulfilled(ctx, f.Channel)
		if err != nil {
			return false, err
		}
		f.state = &stored.Sales
	}
	if !f.hasWork() {
		return false, nil
	}
	f.tried = time.Now()
	next, err := f.advance(ctx, stock, *f.state)
	_, throttled := errors.AsType[*platform.Throttled](err)
	switch {
	case throttled:
		return false, err
	case err != nil:
		f.failures++
		next.Error = f.noteFailure(ctx, "fetch FBA sales", err)
	case next.Report == "":
		f.failures = 0
	}
	f.state = &next
	return false, f.Store.SaveSalesProgress(ctx, f.Channel, next)
}

func (f *fbaFetcher) hasWork() bool {
	backoff := listing.RefusalBackoff(f.failures, maxSalesBackoff)
	switch state := f.state; {
	case state.Error != "" && f.failures > 0:
		return f.isDue(f.tried, backoff)
	case state.Report != "":
		return time.Since(f.tried) >= min(time.Since(state.Requested)/2, maxReportLookGap)
	default:
		return state.IsBehind() || state.Error != "" && f.tried.IsZero() || f.isDue(state.Requested, salesInterval)
	}
}

// advance asks for a report, or looks at the one that was asked for.
func (f *fbaFetcher) advance(ctx context.Context, stock fulfilled.Stock, state fulfilled.Sales) (fulfilled.Sales, error) {
	if state.Report == "" {
		now := time.Now()
		period := state.NextPeriod(f.Settings.CutOver, now)
		report, err := f.fulfiller.RequestSales(ctx, f.marketplaces(stock), period)
		if err != nil {
			return state, err
		}
		return fulfilled.Sales{Report: report, Period: period, Requested: now, Through: state.Through}, nil
	}
	leftOut, err := f.read(ctx, state.Report)
	_, lost := errors.AsType[platform.Refusal](err)
	switch {
	case err == nil && leftOut != nil:
		state = state.Read()
		state.Error = f.noteFailure(ctx, "fetch FBA sales", leftOut)
		return state, nil
	case err == nil:
		return state.Read(), nil
	case errors.Is(err, platform.ErrNoReport):
		return state.Cancelled(), nil
	case lost || time.Since(state.Requested) > maxReportWait:
		state.Report = ""
		return state, err
	case errors.Is(err, platform.ErrNotReady):
		state.Error = ""
		return state, nil
	default:
		return state, err
	}
}

// marketplaces are those that the connection names, and one for each warehouse that serves none of them.
func (f *fbaFetcher) marketplaces(stock fulfilled.Stock) []string {
	ids := f.account.Named()
	for _, w := range stock.Warehouses {
		served := slices.ContainsFunc(ids, func(id string) bool { return stock.Serving(id) == w.ID })
		if !served && !w.Unused {
			ids = append(ids, w.Marketplaces[0])
		}
	}
	return ids
}

// read stores a report's sales that are the channel's own, and from after its cut-over.
func (f *fbaFetcher) read(ctx context.Context, report string) (leftOut, err error) {
	var sales []fulfilled.Sale
	var unusable error
	marketplaces := f.account.OrdersFrom()
	leftOut, err = f.fulfiller.ReadSales(ctx, report, func(sale fulfilled.Sale) error {
		switch {
		case !wire.IsUsable(sale.Order):
			unusable = fmt.Errorf("a shipment was left out, since its order's id %.40q is not usable", sale.Order)
		case !sale.Shipped.Before(f.Settings.CutOver) && slices.Contains(marketplaces, sale.Marketplace):
			sales = append(sales, sale)
		}
		if len(sales) < salesAtOnce {
			return nil
		}
		full := sales
		sales = nil
		return f.Store.AddPlatformSales(ctx, f.Channel, full)
	})
	if err != nil {
		return nil, err
	}
	return errors.Join(leftOut, unusable), f.Store.AddPlatformSales(ctx, f.Channel, sales)
}
