package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const (
	firstPushListings, firstPushSKUs, firstPushUnits = 100_000, 1000, 50
	firstPushPatience                                = 20 * time.Minute
	// listingCallsPerSecond is Amazon's published rate for searching, reading and patching listings.
	listingCallsPerSecond = 5
)

// firstPush counts the calls that bring a large catalogue on Amazon in step. Every figure is wrong,
// half of them too low. The simulator has no rate limits here, so the time is worked out from the calls.
func (b *bench) firstPush(ctx context.Context) error {
	fmt.Printf("\nA first push of 100,000 listings to a simulated Amazon\n")
	stock := map[string]int64{}
	for i := range firstPushSKUs {
		stock[skuName(i)] = firstPushUnits
	}
	c, err := b.enter(ctx, tallyport, workload{stock: stock})
	if err != nil {
		return err
	}
	defer c.stop()
	market := simulator.New(simulator.Amazon)
	var listingCalls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/listings/") {
			listingCalls.Add(1)
		}
		market.ServeHTTP(w, r)
	}))
	defer server.Close()
	err = c.listWrongly(ctx, market)
	if err != nil {
		return err
	}
	request := market.Connection(string(simulator.Amazon), server.URL, warehouse)
	for _, mode := range []channelsyncv1.Mode{channelsyncv1.Mode_MODE_PAUSED, channelsyncv1.Mode_MODE_LIVE} {
		request.Connection.Mode = mode
		_, err = c.client.ChannelSync.SetConnection(ctx, request)
		if err != nil {
			return err
		}
	}
	err = c.awaitFirstPush(ctx, market)
	b.report.figure("first_push_calls", "Calls", float64(market.Calls()))
	b.report.figure("first_push_feeds", "Feeds", float64(len(market.Feeds())))
	b.report.figure("first_push_minutes", "Minutes of calls at Amazon's rates", float64(listingCalls.Load())/listingCallsPerSecond/60)
	return errors.Join(err, markets{market}.breaches())
}

func (c *contender) listWrongly(ctx context.Context, market *simulator.Market) error {
	id := string(simulator.Amazon)
	_, err := c.client.Inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{Channel: &inventoryv1.Channel{Id: id, WarehouseIds: []string{warehouse}}})
	if err != nil {
		return err
	}
	var listings []*skumappingv1.Listing
	for n := range firstPushListings {
		market.List(listingName(n), int64(n%2*2*firstPushUnits))
		part := &skumappingv1.Component{Part: &skumappingv1.Component_Sku{Sku: skuName(n % firstPushSKUs)}, Quantity: 1}
		listings = append(listings, &skumappingv1.Listing{ChannelId: id, ListingSku: listingName(n), Components: []*skumappingv1.Component{part}})
	}
	for chunk := range slices.Chunk(listings, 1000) {
		_, err = c.client.SKUMapping.ImportListings(ctx, &skumappingv1.ImportListingsRequest{Listings: chunk})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *contender) awaitFirstPush(ctx context.Context, market *simulator.Market) error {
	for start := time.Now(); time.Since(start) < firstPushPatience; time.Sleep(2 * time.Second) {
		got, err := c.client.ChannelSync.GetChannelStatus(ctx, &channelsyncv1.GetChannelStatusRequest{ChannelId: string(simulator.Amazon)})
		if err != nil {
			return err
		}
		if got.GetStatus().GetListings() < firstPushListings || got.GetStatus().GetBacklog() > 0 {
			continue
		}
		for n := range firstPushListings {
			if shown := market.Shown(listingName(n), simulator.Location); shown != firstPushUnits {
				return fmt.Errorf("nothing is left to send, and %s shows %d", listingName(n), shown)
			}
		}
		return nil
	}
	return fmt.Errorf("it was not over in %s", firstPushPatience)
}
