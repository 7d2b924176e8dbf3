package worker

import (
	"context"
	"reflect"
	"slices"
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/fba"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/fulfilled"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
)

const (
	// lookInterval is how soon a new platform warehouse is noticed, and countInterval how often one is counted.
	lookInterval, countInterval = time.Minute, 15 * time.Minute
	// unusedInterval is how often Amazon is asked about a warehouse for which it has never had stock.
	unusedInterval = time.Hour
)

type fbaCounter struct {
	*fbaWork
	looked time.Time
	// attempts are by warehouse.
	attempts map[string]countAttempt
}

type countAttempt struct {
	began    time.Time
	failures int
}

// PlatformWarehouses returns those that inventory has.
func PlatformWarehouses(ctx context.Context, inventory inventoryv1.InventoryServiceClient) (connection.Countries, error) {
	countries := connection.Countries{}
	for w, err := range client.All(func(token string) (*inventoryv1.ListWarehousesResponse, error) {
		return inventory.ListWarehouses(ctx, &inventoryv1.ListWarehousesRequest{PageSize: 1000, PageToken: token})
	}, (*inventoryv1.ListWarehousesResponse).GetWarehouses) {
		if err != nil {
			return nil, err
		}
		if w.GetKind() == inventoryv1.WarehouseKind_WAREHOUSE_KIND_PLATFORM {
			countries[w.GetId()] = w.GetCountry()
		}
	}
	return countries, nil
}

// step sees which warehouses are the channel's, and counts those that are due.
func (c *fbaCounter) step(ctx context.Context) (bool, error) {
	progress, err := c.Store.Progress(ctx, c.Channel)
	if err != nil {
		return false, err
	}
	c.asked.Store(&progress.SweepAsked)
	if !c.isDue(c.looked, min(lookInterval, c.Settings.DriftInterval)) {
		return false, nil
	}
	began := time.Now()
	followed, doubts, err := c.follows(ctx)
	if err != nil {
		return false, err
	}
	stored, err := c.Store.Fulfilled(ctx, c.Channel)
	if err != nil {
		return false, err
	}
	stock := fulfilled.Stock{Doubts: doubts}
	for _, f := range followed {
		stock.Warehouses = append(stock.Warehouses, c.keep(ctx, f, stored.Stock.Warehouse(f.ID)))
	}
	if !reflect.DeepEqual(stock, stored.Stock) {
		err = c.Store.SavePlatformStock(ctx, c.Channel, stock)
	}
	if err != nil {
		return false, err
	}
	c.stock.Store(&stock)
	c.looked = began
	return false, nil
}

func (c *fbaCounter) follows(ctx context.Context) (followed []connection.Followed, doubts []string, err error) {
	countries, err := PlatformWarehouses(ctx, c.Others.Inventory)
	if err != nil || len(countries) == 0 {
		return nil, nil, err
	}
	connections, err := c.Store.AllConnections(ctx)
	if err != nil {
		return nil, nil, err
	}
	var all []connection.Settings
	for _, other := range connections {
		all = append(all, other.Settings)
	}
	fitting, doubts := c.Settings.Follows(countries, all)
	for _, f := range fitting {
		doubtful, err := c.mayBeAnothers(ctx, f)
		if err != nil {
			return nil, nil, err
		}
		if doubtful {
			doubts = append(doubts, f.ID+" has had stock that may be another platform's, and is left alone: if it is for FBA, name it in platform_warehouses")
			continue
		}
		followed = append(followed, f)
	}
	return followed, doubts, nil
}

// mayBeAnothers reports whether a warehouse has only its country to say that it is Amazon's, and stock to lose.
func (c *fbaCounter) mayBeAnothers(ctx context.Context, f connection.Followed) (bool, error) {
	if f.Named {
		return false, nil
	}
	stored, err := c.Store.Fulfilled(ctx, f.Counter)
	if err != nil || !stored.Stock.Warehouse(f.ID).Counted.IsZero() {
		return false, err
	}
	return fba.Warehouse{Services: c.Others, ID: f.ID, Channel: string(f.Counter)}.MayBeAnothers(ctx)
}

// keep counts a warehouse if it is due, and returns its new state. A failure holds up no other.
func (c *fbaCounter) keep(ctx context.Context, f connection.Followed, state fulfilled.Warehouse) fulfilled.Warehouse {
	if f.Counter != c.Channel {
		return fulfilled.Warehouse{ID: f.ID, Marketplaces: f.Sells}
	}
	state.Marketplaces = f.Sells
	last, interval := c.attempts[f.ID], countInterval
	switch {
	case last.failures > 0:
		interval = listing.RefusalBackoff(last.failures, countInterval)
	case state.Unused:
		interval = unusedInterval
	}
	if !c.isDue(last.began, min(interval, c.Settings.DriftInterval)) {
		return state
	}
	attempt := countAttempt{began: time.Now()}
	counted, err := c.count(ctx, f, state, attempt.began)
	if err != nil {
		attempt.failures = last.failures + 1
		counted = state
		counted.Error = c.noteFailure(ctx, "count FBA stock in "+f.ID, err)
	}
	c.attempts[f.ID] = attempt
	return counted
}

func (c *fbaCounter) count(ctx context.Context, f connection.Followed, before fulfilled.Warehouse, at time.Time) (fulfilled.Warehouse, error) {
	after := fulfilled.Warehouse{ID: f.ID, Marketplaces: f.Sells}
	var holdings []fba.Holding
	for _, marketplace := range f.Reads {
		some, err := c.fulfiller.Holdings(ctx, marketplace)
		if err != nil {
			return after, err
		}
		holdings = append(holdings, some...)
	}
	// It may yet turn out to be another platform's warehouse.
	after.Unused = len(holdings) == 0 && !f.Named && before.Counted.IsZero()
	if after.Unused {
		return after, nil
	}
	warehouse := fba.Warehouse{Services: c.Others, ID: f.ID, Channel: string(c.Channel)}
	plan, err := warehouse.Plan(ctx, holdings)
	if err != nil {
		return after, err
	}
	_, err = warehouse.Count(ctx, plan.Counts, at)
	if err != nil {
		return after, err
	}
	after.Counted, after.Unmapped = at, plan.Unmapped
	// The queue counts each sighting as an order, so a listing is put there once.
	return after, warehouse.Queue(ctx, slices.DeleteFunc(slices.Clone(plan.Unmapped), func(name sku.Listing) bool {
		_, queued := slices.BinarySearch(before.Unmapped, name)
		return queued
	}))
}
