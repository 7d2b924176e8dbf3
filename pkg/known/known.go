// Package known tells which master SKUs exist. That takes two services: a SKU exists if SKU mapping
// has a product for it or inventory has stock of it, and it needs only one of the two.
package known

import (
	"context"
	"maps"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// pageSize is the most that a list returns, and that GetAvailability takes.
const pageSize = 1000

// SKUs are the master SKUs that exist.
type SKUs struct {
	// Products says of each whether it is a kit.
	Products map[sku.Master]bool
	Stocked  map[sku.Master]bool
}

// Speller returns a speller that knows them all.
func (k SKUs) Speller() *sku.Speller {
	return sku.NewSpeller(slices.AppendSeq(slices.Collect(maps.Keys(k.Products)), maps.Keys(k.Stocked)))
}

// LoadProducts reads SKU mapping's half.
func LoadProducts(ctx context.Context, c *client.Client) (map[sku.Master]bool, error) {
	products := map[sku.Master]bool{}
	for product, err := range client.All(func(token string) (*skumappingv1.ListProductsResponse, error) {
		return c.SKUMapping.ListProducts(ctx, &skumappingv1.ListProductsRequest{PageSize: pageSize, PageToken: token})
	}, (*skumappingv1.ListProductsResponse).GetProducts) {
		if err != nil {
			return nil, err
		}
		products[sku.Master(product.GetSku())] = len(product.GetComponents()) > 0
	}
	return products, nil
}

// LoadStocked reads inventory's half: every SKU with a stock row, even an empty one. A channel's
// token may not list those, so for it they are the wanted SKUs that the channel has on offer.
func LoadStocked(ctx context.Context, c *client.Client, channel string, wanted []sku.Master) (map[sku.Master]bool, error) {
	stocked := map[sku.Master]bool{}
	for row, err := range client.All(func(token string) (*inventoryv1.ListStockResponse, error) {
		return c.Inventory.ListStock(ctx, &inventoryv1.ListStockRequest{PageSize: pageSize, PageToken: token})
	}, (*inventoryv1.ListStockResponse).GetStocks) {
		if status.Code(err) == codes.PermissionDenied && channel != "" {
			return onOffer(ctx, c, channel, wanted)
		}
		if err != nil {
			return nil, err
		}
		stocked[sku.Master(row.GetSku())] = true
	}
	return stocked, nil
}

func onOffer(ctx context.Context, c *client.Client, channel string, wanted []sku.Master) (map[sku.Master]bool, error) {
	offered := map[sku.Master]bool{}
	for chunk := range slices.Chunk(wanted, pageSize) {
		request := &inventoryv1.GetAvailabilityRequest{ChannelId: channel}
		for _, master := range chunk {
			request.Skus = append(request.Skus, string(master))
		}
		response, err := c.Inventory.GetAvailability(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, figure := range response.GetAvailabilities() {
			if slices.ContainsFunc(figure.GetWarehouses(), func(w *inventoryv1.Availability_InWarehouse) bool { return w.GetAvailable() > 0 }) {
				offered[sku.Master(figure.GetSku())] = true
			}
		}
	}
	return offered, nil
}
