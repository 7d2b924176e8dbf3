package imports

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
)

func hasSKU(r *inventoryv1.Reservation, master sku.Master) bool {
	return slices.ContainsFunc(r.GetAllocations(), func(a *inventoryv1.Allocation) bool { return a.GetSku() == string(master) })
}

// hasInAnyForm also looks inside the order's packed kits.
func hasInAnyForm(r *inventoryv1.Reservation, master sku.Master) bool {
	isIt := func(item sku.Item) bool { return item.SKU == master }
	holdsIt := func(k kit.Kit) bool { return slices.ContainsFunc(k.Recipe, isIt) || slices.ContainsFunc(k.Inner, isIt) }
	return hasSKU(r, master) || slices.ContainsFunc(sale.Kits(r), holdsIt)
}

// lineOf returns the order's line for a listing, whose letter case a warehouse may have changed.
func lineOf(r *inventoryv1.Reservation, listing string) *inventoryv1.ReservationLine {
	var alike *inventoryv1.ReservationLine
	for _, line := range r.GetLines() {
		if line.GetListingSku() == listing {
			return line
		}
		if strings.EqualFold(line.GetListingSku(), listing) {
			alike = line
		}
	}
	return alike
}

// identify makes each row's code a master SKU, or one of its order's listings.
func (f *warehouseFile) identify(ctx context.Context, c *client.Client, rows []*goods, reservations map[*goods]*inventoryv1.Reservation) error {
	byWarehouse := map[string][]*goods{}
	for _, g := range rows {
		switch {
		case g.bad:
		case g.kind == fieldSKU || g.kind == fieldItemCode:
			byWarehouse[g.warehouse] = append(byWarehouse[g.warehouse], g)
		case g.kind == fieldListing && lineOf(reservations[g], g.code) == nil:
			f.drop(g, "order %q has no listing %q", g.order, g.code)
		}
	}
	for _, warehouse := range slices.Sorted(maps.Keys(byWarehouse)) {
		for rows := range slices.Chunk(byWarehouse[warehouse], identifySize) {
			request := &skumappingv1.IdentifyProductsRequest{WarehouseId: warehouse}
			for _, g := range rows {
				request.Codes = append(request.Codes, string(g.master()))
			}
			response, err := c.SKUMapping.IdentifyProducts(ctx, request)
			if err != nil {
				return err
			}
			for i, match := range response.GetMatches() {
				f.match(rows[i], reservations[rows[i]], sku.Master(match.GetItemCodeOf()))
			}
		}
	}
	return nil
}

// checkLotNumbers drops a row whose lot a spreadsheet has respelled.
func (f *warehouseFile) checkLotNumbers(ctx context.Context, c *client.Client, rows []*goods, reservations map[*goods]*inventoryv1.Reservation) error {
	books := bookedLots{}
	for _, g := range rows {
		for _, a := range reservations[g].GetAllocations() {
			if g.bad || g.kind == fieldMaster && a.GetSku() != string(g.master()) {
				continue
			}
			var shipped []string
			for _, l := range a.GetLots() {
				shipped = append(shipped, l.GetLot())
			}
			why, err := books.lostZeros(ctx, c, rowKey{g.warehouse, sku.Master(a.GetSku())}, g.label.Lot, shipped)
			if err != nil {
				return err
			}
			if why != "" {
				f.drop(g, "%s", why)
			}
		}
	}
	return nil
}

// match goes by what the order has, since a code may be a master SKU, an item code and a listing at once.
func (f *warehouseFile) match(g *goods, r *inventoryv1.Reservation, itemCodeOf sku.Master) {
	asMaster := g.kind == fieldSKU && hasSKU(r, g.master())
	switch {
	case g.kind == fieldItemCode && itemCodeOf == "":
		f.drop(g, "no product has the item code %s in %s", g.code, g.warehouse)
	case asMaster && itemCodeOf != g.master() && hasSKU(r, itemCodeOf):
		f.drop(g, "order %q has %s, and also %s, whose item code that is: say which with --columns master_sku=HEADER or item_code=HEADER", g.order, g.master(), itemCodeOf)
	case asMaster:
		g.kind = fieldMaster
	case g.kind == fieldSKU && !hasSKU(r, itemCodeOf) && lineOf(r, g.code) != nil:
		g.kind = fieldListing
	default:
		g.kind, g.code = fieldMaster, cmp.Or(string(itemCodeOf), g.code)
	}
}
