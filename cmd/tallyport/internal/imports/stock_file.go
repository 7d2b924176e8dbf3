package imports

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
)

// identifySize is the most codes that IdentifyProducts takes.
const identifySize = 5000

// stockRow is a row whose code is yet to become a master SKU.
type stockRow struct {
	count
	// kind is the field that the code came from. A listing's code is in listing, any other in master.
	kind    table.Field
	listing sku.Listing
	dropped bool
}

func (r *stockRun) read(row *table.Row) error {
	fromPlatform := row.Has(fieldListing) || row.Has(fieldParent)
	switch {
	case !row.Has(fieldWarehouse) && r.Warehouse == "":
		return errors.New("it has no column warehouse: pass --warehouse, or name the column with --columns")
	case fromPlatform && r.Channel == "":
		return errors.New("it names listings: pass --channel, so that they can be turned into master SKUs")
	case fromPlatform && r.Full:
		return errors.New("it has only what one platform sells, so --full would zero the rest")
	}
	quantity := fieldQuantity
	if row.Filled(fieldNewQuantity) {
		quantity = fieldNewQuantity
	}
	if fromPlatform && row.Err() == nil {
		if row.Says(fieldPlatform) {
			r.skip(row.Place(), row.Describe(fieldPlatform))
			return nil
		}
		if text := row.Text(quantity); text == "" || table.Among(text, []string{"not stocked"}) {
			r.skip(row.Place(), row.Describe(quantity))
			return nil
		}
	}
	s := stockRow{count: count{rowKey: rowKey{warehouse: r.warehouseOf(row)}, line: row.Line}, kind: codeField(row)}
	if fromPlatform {
		s.kind, s.listing = fieldListing, listingOf(row)
	} else {
		s.master = row.Master(s.kind)
	}
	if s.quantity = row.Quantity(quantity); s.quantity < 0 && fromPlatform {
		r.note(row.Place(), "the platform has oversold to %d, which counts as 0", s.quantity)
		s.quantity = 0
	} else if s.quantity < 0 {
		row.Fail("a count cannot be %d", s.quantity)
	}
	if r.good(row) {
		r.rows = append(r.rows, s)
	}
	return nil
}

// codeField picks the column that says most clearly what the row counts.
func codeField(row *table.Row) table.Field {
	kinds := fields{fieldMaster, fieldSKU, fieldItemCode}
	for _, holds := range []func(table.Field) bool{row.Filled, row.Has} {
		if i := slices.IndexFunc(kinds, holds); i >= 0 {
			return kinds[i]
		}
	}
	return fieldSKU
}

func (r *stockRun) warehouseOf(row *table.Row) string {
	warehouse := r.Warehouse
	if row.Filled(fieldWarehouse) || warehouse == "" {
		location := row.ID(fieldWarehouse)
		if renamed, ok := r.Locations[location]; ok || warehouse == "" {
			warehouse = cmp.Or(renamed, location)
		} else if _, ours := r.warehouses[location]; ours && location != warehouse {
			row.Fail("is for the warehouse %q, not %q: drop --warehouse, or say what it stands for with --locations", location, warehouse)
		} else if r.onlyLocation = cmp.Or(r.onlyLocation, location); location != r.onlyLocation {
			row.Fail("%q is a second location after %q: instead of --warehouse, pass --locations", location, r.onlyLocation)
		}
	}
	if _, known := r.warehouses[warehouse]; !known {
		row.Fail("warehouse %.40q does not exist", warehouse)
	}
	return warehouse
}

func (r *stockRun) skip(at table.Place, why string) {
	r.summary.SkippedRows++
	r.note(at, "skipped: %s", why)
}

func (r *stockRun) place(line int) table.Place { return table.Place{Path: r.File, Line: line} }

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
		switch row, items := &r.rows[i], meanings[r.rows[i].listing]; {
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

// merge makes one count for each SKU and warehouse. Of rows that disagree, none counts.
func (r *stockRun) merge() {
	disputed := map[rowKey]bool{}
	for _, row := range r.rows {
		if row.dropped {
			continue
		}
		position, seen := r.positions[row.rowKey]
		if !seen {
			r.warehouses[row.warehouse], r.positions[row.rowKey], r.counts = true, len(r.counts), append(r.counts, row.count)
			continue
		}
		switch first := &r.counts[position]; {
		case r.AddDuplicates:
			if first.quantity += row.quantity; first.quantity > sku.MaxQuantity {
				r.drop(&row, "brings %s to more than %d", row.master, sku.MaxQuantity)
			}
		case first.quantity != row.quantity:
			r.drop(&row, "%s in %s is %d here but %d on line %d: keep one, or pass --add-duplicates", row.master, row.warehouse, row.quantity, first.quantity, first.line)
		default:
			r.note(r.place(row.line), "repeats line %d and is counted once; pass --add-duplicates to add it", first.line)
		}
		disputed[row.rowKey] = disputed[row.rowKey] || row.dropped
	}
	r.rows, r.counts = nil, slices.DeleteFunc(r.counts, func(c count) bool { return disputed[c.rowKey] })
}
