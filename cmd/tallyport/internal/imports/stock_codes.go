package imports

import (
	"context"
	"maps"
	"slices"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// identifySize is the most codes that IdentifyProducts takes.
const identifySize = 5000

func (r *stockRun) drop(row *stockRow, format string, args ...any) {
	row.dropped = true
	r.bad(r.place(row.line), format, args...)
}

// resolveListings keeps the rows whose listing is one unit of one master SKU. The figure of a kit
// or a multi-pack says nothing about the shelf.
func (r *stockRun) resolveListings(ctx context.Context, c *client.Client) error {
	meanings := map[sku.Listing][]*skumappingv1.Item{}
	for _, row := range r.rows {
		if row.kind == fieldListing {
			meanings[row.listing] = nil
		}
	}
	err := peek(ctx, c, r.Channel, slices.Collect(maps.Keys(meanings)), func(l sku.Listing, line *skumappingv1.ResolvedLine) { meanings[l] = line.GetItems() })
	if err != nil {
		return err
	}
	for i := range r.rows {
		row, items := &r.rows[i], meanings[r.rows[i].listing]
		switch {
		case row.kind != fieldListing:
		case len(items) == 0:
			r.drop(row, "listing %q is not mapped: map it from the queue, or run `tallyport listings import --create-products`", row.listing)
		case len(items) > 1 || items[0].GetQuantity() > 1:
			row.dropped = true
			r.skip(r.place(row.line), "listing "+string(row.listing)+" is more than one unit")
		default:
			row.kind, row.master = fieldMaster, sku.Master(items[0].GetSku())
		}
	}
	return nil
}

// identify turns item codes into master SKUs, and checks --known-only.
func (r *stockRun) identify(ctx context.Context, c *client.Client) error {
	byWarehouse := map[string][]*stockRow{}
	for i, row := range r.rows {
		if !row.dropped && (row.kind != fieldMaster || r.KnownOnly) {
			byWarehouse[row.warehouse] = append(byWarehouse[row.warehouse], &r.rows[i])
		}
	}
	for _, warehouse := range slices.Sorted(maps.Keys(byWarehouse)) {
		for rows := range slices.Chunk(byWarehouse[warehouse], identifySize) {
			request := &skumappingv1.IdentifyProductsRequest{WarehouseId: warehouse}
			for _, row := range rows {
				request.Codes = append(request.Codes, string(row.master))
			}
			response, err := c.SKUMapping.IdentifyProducts(ctx, request)
			if err != nil {
				return err
			}
			for i, match := range response.GetMatches() {
				r.match(rows[i], match.GetIsProduct(), sku.Master(match.GetItemCodeOf()))
			}
		}
	}
	return nil
}

func (r *stockRun) match(row *stockRow, isProduct bool, itemCodeOf sku.Master) {
	switch {
	case row.kind == fieldItemCode && itemCodeOf == "":
		r.drop(row, "no product has the item code %s in %s", row.master, row.warehouse)
	case row.kind == fieldSKU && isProduct && itemCodeOf != "" && itemCodeOf != row.master:
		r.drop(row, "%s is a product, and also the item code of %s in %s: say which with --columns master_sku=HEADER or item_code=HEADER", row.master, itemCodeOf, row.warehouse)
	case row.kind != fieldMaster && itemCodeOf != "":
		row.master = itemCodeOf
	case r.KnownOnly && !isProduct:
		r.drop(row, "%s matches no product", row.master)
	}
}
