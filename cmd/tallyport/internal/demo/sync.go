package demo

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/channelsync/simulator"
)

const mugs, staleFigure = 5, 20

func keepInStep(ctx context.Context, c *client.Client) error {
	_, err := c.Inventory.AdjustStock(ctx, &inventoryv1.AdjustStockRequest{RequestId: "mugs", WarehouseId: warehouse, Sku: "MUG", Delta: mugs})
	var markets []*simulator.Market
	for _, kind := range simulator.Kinds {
		market := simulator.New(kind)
		server := httptest.NewServer(market)
		defer server.Close()
		markets, err = append(markets, market), errors.Join(err, connect(ctx, c, market, server.URL))
	}
	if err != nil {
		return err
	}
	show := func(want int64, when string) error {
		return check(await(func() bool {
			return !slices.ContainsFunc(markets, func(m *simulator.Market) bool { return m.Shown("MUG", simulator.Location) != want })
		}), "%s, all four show %d", when, want)
	}
	sell := func(market *simulator.Market, units int64) string {
		return market.Sell(simulator.Order{Lines: []simulator.Line{{SKU: "MUG", Quantity: units}}})
	}
	say("There are %d mugs, and four marketplaces that each show %d. The marketplaces are simulated.\n", mugs, staleFigure)
	if err := show(mugs, "once they are connected"); err != nil {
		return err
	}
	sell(markets[0], 2)
	if err := show(mugs-2, fmt.Sprintf("after %s sells 2", markets[0].Kind)); err != nil {
		return err
	}
	last := sell(markets[1], mugs-2)
	if err := show(0, fmt.Sprintf("after %s sells the rest", markets[1].Kind)); err != nil {
		return err
	}
	markets[1].Change(last, func(o *simulator.Order) { o.Cancelled = true })
	return show(mugs-2, "after that order is cancelled")
}

func connect(ctx context.Context, c *client.Client, market *simulator.Market, url string) error {
	channel := "simulated-" + string(market.Kind)
	_, channelErr := c.Inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{Channel: &inventoryv1.Channel{Id: channel, WarehouseIds: []string{warehouse}}})
	_, listingErr := c.SKUMapping.SetListing(ctx, &skumappingv1.SetListingRequest{Listing: &skumappingv1.Listing{
		ChannelId: channel, ListingSku: "MUG", PlatformIds: market.List("MUG", staleFigure),
		Components: []*skumappingv1.Component{{Part: &skumappingv1.Component_Sku{Sku: "MUG"}, Quantity: 1}},
	}})
	request := market.Connection(channel, url, warehouse)
	request.Connection.PollInterval = durationpb.New(time.Second)
	_, dryRunErr := c.ChannelSync.SetConnection(ctx, request)
	request.Connection.Mode = channelsyncv1.Mode_MODE_LIVE
	_, err := c.ChannelSync.SetConnection(ctx, request)
	return errors.Join(channelErr, listingErr, dryRunErr, err)
}
