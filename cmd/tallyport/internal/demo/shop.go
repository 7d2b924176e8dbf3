package demo

import (
	"context"
	"errors"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const warehouse = "los-angeles"

type units struct{ cables, plugs int64 }

var (
	onShelf = units{cables: 12, plugs: 8}

	// offers are what each channel lists, and what one unit of that takes.
	offers = []struct {
		channel, listing, sku string
		takes                 units
	}{
		{"amazon-us", "AMZ-TRAVEL-KIT", "KIT", units{cables: 2, plugs: 1}},
		{"tiktok-us", "tt-kit-live", "KIT", units{cables: 2, plugs: 1}},
		{"shopee-sg", "usb-c-cable-1m", "CABLE", units{cables: 1}},
		{"shopify", "wall-plug", "PLUG", units{plugs: 1}},
	}
)

func openShop(ctx context.Context, c *client.Client) error {
	_, err := c.Inventory.CreateWarehouse(ctx, &inventoryv1.CreateWarehouseRequest{
		Warehouse: &inventoryv1.Warehouse{Id: warehouse, Kind: inventoryv1.WarehouseKind_WAREHOUSE_KIND_OVERSEAS_3PL, Country: "US"},
	})
	for sku, count := range map[string]int64{"CABLE": onShelf.cables, "PLUG": onShelf.plugs} {
		_, countErr := c.Inventory.CountStock(ctx, &inventoryv1.CountStockRequest{RequestId: "opening", WarehouseId: warehouse, Sku: sku, Counted: &count})
		err = errors.Join(err, countErr)
	}
	_, kitErr := c.SKUMapping.CreateProduct(ctx, &skumappingv1.CreateProductRequest{Product: &skumappingv1.Product{
		Sku: "KIT", Name: "Travel kit", Components: []*skumappingv1.Item{{Sku: "CABLE", Quantity: 2}, {Sku: "PLUG", Quantity: 1}},
	}})
	if err := errors.Join(err, kitErr); err != nil {
		return err
	}
	say("%s has %d cables and %d plugs. A KIT is 2 cables and a plug.\n", warehouse, onShelf.cables, onShelf.plugs)

	for _, offer := range offers {
		_, channelErr := c.Inventory.SetChannel(ctx, &inventoryv1.SetChannelRequest{
			Channel: &inventoryv1.Channel{Id: offer.channel, WarehouseIds: []string{warehouse}},
		})
		_, listingErr := c.SKUMapping.SetListing(ctx, &skumappingv1.SetListingRequest{Listing: &skumappingv1.Listing{
			ChannelId: offer.channel, ListingSku: offer.listing,
			Components: []*skumappingv1.Component{{Part: &skumappingv1.Component_Sku{Sku: offer.sku}, Quantity: 1}},
		}})
		shown, err := c.Inventory.GetAvailability(ctx, &inventoryv1.GetAvailabilityRequest{ChannelId: offer.channel, ListingSkus: []string{offer.listing}})
		if err := errors.Join(channelErr, listingErr, err); err != nil {
			return err
		}
		say("%-10s sells %-5s as %-15s and shows %2d", offer.channel, offer.sku, offer.listing, shown.GetAvailabilities()[0].GetAvailable())
	}
	return nil
}
