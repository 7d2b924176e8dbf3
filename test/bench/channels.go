package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/timestamppb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const (
	sellOuts, sellOutGap = 300, 170 * time.Millisecond
	changes              = 10_000
)

// markets are the four simulated marketplaces, selling the same stock.
type markets []*simulator.Market

// openMarkets lists each SKU on each of them, showing all of its stock. With a Tallyport, they are
// its live channels, on default settings but for what configure changes.
func openMarkets(
	ctx context.Context, c *contender, prefix string, open func(simulator.Kind) *simulator.Market, stock map[string]int64, configure func(*channelsyncv1.Connection),
) (all markets, stop func(), err error) {
	var servers []*httptest.Server
	var connecting errgroup.Group
	for _, kind := range simulator.Kinds {
		m, id := open(kind), prefix+string(kind)
		var listings []*skumappingv1.Listing
		for sku, units := range stock {
			listings = append(listings, &skumappingv1.Listing{
				ChannelId: id, ListingSku: sku, PlatformIds: m.List(sku, units), Components: []*skumappingv1.Component{{Part: &skumappingv1.Component_Sku{Sku: sku}, Quantity: 1}},
			})
		}
		if all = append(all, m); c != nil {
			servers = append(servers, httptest.NewServer(m))
			request := m.Connection(id, servers[len(servers)-1].URL, warehouse)
			request.Connection.CutOverTime = timestamppb.New(time.Now().Add(-time.Hour))
			configure(request.GetConnection())
			connecting.Go(func() error { return c.connect(ctx, request, listings) })
		}
	}
	return all, func() {
		for _, server := range servers {
			server.Close()
		}
	}, connecting.Wait()
}

func (c *contender) connect(ctx context.Context, request *channelsyncv1.SetConnectionRequest, listings []*skumappingv1.Listing) error {
	id := request.GetConnection().GetChannelId()
	_, err := c.client.Inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{Channel: &inventoryv1.Channel{Id: id, WarehouseIds: []string{warehouse}}})
	for i := 0; i < len(listings) && err == nil; i++ {
		_, err = c.client.SKUMapping.SetListing(ctx, &skumappingv1.SetListingRequest{Listing: listings[i]})
	}
	for _, mode := range []channelsyncv1.Mode{channelsyncv1.Mode_MODE_PAUSED, channelsyncv1.Mode_MODE_LIVE} {
		if request.Connection.Mode = mode; err == nil {
			_, err = c.client.ChannelSync.SetConnection(ctx, request)
		}
	}
	if err != nil {
		return err
	}
	_, err = await(time.Now(), func() (bool, error) {
		got, err := c.client.ChannelSync.GetChannelStatus(ctx, &channelsyncv1.GetChannelStatusRequest{ChannelId: id})
		return got.GetStatus().GetListings() == int64(len(listings)) && got.GetStatus().GetBacklog() == 0, err
	})
	return err
}

func (all markets) await(sku string, quantity int64) error {
	_, err := await(time.Now(), func() (bool, error) {
		return !slices.ContainsFunc(all, func(m *simulator.Market) bool { return m.Shown(sku, simulator.Location) != quantity }), nil
	})
	return errors.Join(err, all.breaches())
}

func (all markets) breaches() error {
	for _, m := range all {
		if breaches := m.Breaches(); breaches != nil {
			return fmt.Errorf("the contract of %s was broken: %q", m.Kind, breaches)
		}
	}
	return nil
}

func (c *contender) reserveOne(ctx context.Context, order, sku string) error {
	_, err := c.client.Inventory.Reserve(ctx, &inventoryv1.ReserveRequest{
		ChannelId: channel, OrderId: order, Lines: []*inventoryv1.OrderLine{{Item: &inventoryv1.OrderLine_Sku{Sku: sku}, Quantity: 1}},
	})
	return err
}

// push measures how soon a sell-out reaches the marketplaces, and how many calls a run of changes costs.
func (b *bench) push(ctx context.Context) error {
	fmt.Printf("\nPushing to four simulated marketplaces without rate limits\n")
	stock := map[string]int64{"busy": 2 * changes}
	for i := range sellOuts {
		stock[skuName(i)] = 1
	}
	c, err := b.enter(ctx, tallyport, workload{stock: stock})
	if err != nil {
		return err
	}
	defer c.stop()
	all, stop, err := openMarkets(ctx, c, "", simulator.New, stock, func(*channelsyncv1.Connection) {})
	defer stop()
	if err == nil {
		err = b.runOfChanges(ctx, c, all)
	}
	sold := map[string]time.Time{}
	for i := 0; i < sellOuts && err == nil; i++ {
		sold[skuName(i)] = time.Now()
		err = c.reserveOne(ctx, skuName(i), skuName(i))
		time.Sleep(sellOutGap)
	}
	for i := 0; i < sellOuts && err == nil; i++ {
		err = all.await(skuName(i), 0)
	}
	if err != nil {
		return err
	}
	var delays []float64
	for _, m := range all {
		for _, w := range m.Writes() {
			if at, soldOut := sold[w.SKU]; soldOut {
				delays = append(delays, float64(w.Time.Sub(at))/float64(time.Millisecond))
			}
		}
	}
	slices.Sort(delays)
	b.report.figure("sell_out_p50_ms", "A sell-out to its zero, p50 ms", median(delays))
	b.report.figure("sell_out_p99_ms", "A sell-out to its zero, p99 ms", delays[len(delays)*99/100])
	return nil
}

func (b *bench) runOfChanges(ctx context.Context, c *contender, all markets) error {
	var before []int
	for _, m := range all {
		before = append(before, m.Calls())
	}
	var orders errgroup.Group
	orders.SetLimit(b.Callers)
	start := time.Now()
	for n := range int64(changes) {
		orders.Go(func() error { return c.reserveOne(ctx, scattered(n), "busy") })
	}
	err := orders.Wait()
	b.report.figure("changes_seconds", "10,000 changes to one SKU, seconds", time.Since(start).Seconds())
	if err := errors.Join(err, all.await("busy", changes)); err != nil {
		return err
	}
	var calls, writes int
	for i, m := range all {
		calls, writes = max(calls, m.Calls()-before[i]), max(writes, len(m.Writes()))
	}
	b.report.figure("changes_calls", "Most calls to one marketplace", float64(calls))
	b.report.figure("changes_writes", "Of which writes", float64(writes))
	return nil
}
