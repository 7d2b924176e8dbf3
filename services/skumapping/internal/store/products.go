package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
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
	e.after.Queue(queries.Get("remove_item_codes"), product.SKU)
	for _, item := range product.Warehouses {
		if item.Code == "" {
			continue
		}
		found, err := postgres.Select(ctx, e.tx, pgx.RowToStructByPos[Identity], queries.Get("identify"), item.Warehouse, []sku.Master{item.Code})
		if err != nil {
			return err
		}
		if owner := found[0].ItemCodeOf; owner != "" && owner != product.SKU {
			return &apierr.ExistsError{Kind: fmt.Sprintf("%s's item code in %s", owner, item.Warehouse), ID: string(item.Code)}
		}
		e.after.Queue(queries.Get("add_item_code"), item.Warehouse, item.Code, product.SKU)
	}
	return nil
}
