package store

import (
	"context"
	"fmt"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store/sqlc"
)

// EditProduct stores what edit makes of the product, whose revision is 0 if it does not exist. It
// also returns the parts that have no product record.
func (s *Store) EditProduct(
	ctx context.Context, master sku.Master, etag string, edit func(catalog.Product) (catalog.Product, error),
) (next catalog.Product, unknown []sku.Master, err error) {
	err = s.edit(ctx, func(ctx context.Context, e *editor) error {
		current, err := getProduct(ctx, e.tx, master, nil)
		if err != nil {
			return err
		}
		next, err = edit(current)
		if err != nil {
			return err
		}
		definition := catalog.Definition{Components: next.Components}
		err = e.openDraft(ctx, []catalog.Ref{catalog.ProductRef(master)}, definition.Parts())
		if err != nil {
			return err
		}
		next, err = e.putProduct(current, next, etag)
		if err != nil {
			return err
		}
		unknown = e.unknownParts(definition)
		return e.claimItemCodes(ctx, next)
	})
	return next, unknown, err
}

func (e *editor) claimItemCodes(ctx context.Context, product catalog.Product) error {
	postgres.Queue(&e.after, queries.RemoveItemCodes, product.SKU)
	for _, item := range product.Warehouses {
		if item.Code == "" {
			continue
		}
		found, err := identify(ctx, e.tx, item.Warehouse, []sku.Master{item.Code})
		if err != nil {
			return err
		}
		if owner := found[0].ItemCodeOf; owner != "" && owner != product.SKU {
			return &apierr.ExistsError{Kind: fmt.Sprintf("%s's item code in %s", owner, item.Warehouse), ID: string(item.Code)}
		}
		postgres.Queue(&e.after, queries.AddItemCode, sqlc.AddItemCodeParams{Warehouse: item.Warehouse, Code: item.Code, SKU: product.SKU})
	}
	return nil
}
