package copies

import (
	"context"
	"maps"
	"slices"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

func (c Copier) products() followed {
	return followed{store: c.Store, source: store.SourceProducts, head: c.mappingHead, list: c.listProducts, follow: c.followProducts}
}

func (c Copier) mappingHead(ctx context.Context) (int64, error) {
	page, err := c.Others.SKUMapping.ListProducts(ctx, &skumappingv1.ListProductsRequest{PageSize: 1})
	return page.GetAsOfSequence(), err
}

func (c Copier) listProducts(ctx context.Context, from store.Cursor) error {
	page, err := c.Others.SKUMapping.ListProducts(ctx, &skumappingv1.ListProductsRequest{PageSize: pageSize, PageToken: from.Token})
	if err != nil {
		return err
	}
	return c.Store.SaveProducts(ctx, pastPage(from, page, stageFeed), postgres.Convert(page.GetProducts(), productOf))
}

func (c Copier) followProducts(ctx context.Context, from store.Cursor, head int64) error {
	latest := map[string]store.Product{}
	request := &skumappingv1.WatchEventsRequest{AfterSequence: from.Sequence}
	move, err := readEvents(ctx, c.Others.SKUMapping.WatchEvents, request, from, head, func(event *skumappingv1.Event) bool {
		product := event.GetProductSet()
		if product != nil {
			latest[product.GetSku()] = productOf(product)
		}
		return len(latest) == pageSize
	})
	if err != nil {
		return err
	}
	return c.Store.SaveProducts(ctx, move, slices.Collect(maps.Values(latest)))
}

func productOf(product *skumappingv1.Product) store.Product {
	parts := postgres.Convert(product.GetComponents(), func(part *skumappingv1.Item) sku.Item {
		return sku.Item{SKU: sku.Master(part.GetSku()), Quantity: part.GetQuantity()}
	})
	return store.Product{SKU: sku.Master(product.GetSku()), Name: product.GetName(), Parts: parts}
}
