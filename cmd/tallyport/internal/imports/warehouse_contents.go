package imports

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
)

// content is some units of one master SKU and lot. Its label is empty if nobody has named the lot.
type content struct {
	master sku.Master
	lot.Label
	quantity int64
}

func (c content) String() string {
	if c.Lot == "" {
		return fmt.Sprintf("%d x %s", c.quantity, c.master)
	}
	return fmt.Sprintf("%d x %s (lot %s)", c.quantity, c.master, c.Lot)
}

func (c content) compare(other content) int {
	return cmp.Or(cmp.Compare(c.master, other.master), cmp.Compare(c.Lot.Folded(), other.Lot.Folded()), cmp.Compare(c.quantity, other.quantity))
}

func (c content) line(warehouse string) *inventoryv1.PartialLine {
	return &inventoryv1.PartialLine{
		Item: &inventoryv1.PartialLine_Sku{Sku: string(c.master)}, Quantity: c.quantity, WarehouseId: warehouse,
		Lot: string(c.Lot), ExpiryDate: string(c.Expiry),
	}
}

func totalsOf(contents []content) sku.Totals {
	totals := sku.Totals{}
	for _, c := range contents {
		totals[c.master] += c.quantity
	}
	return totals
}

// contentsOf says which master SKUs a row is about. Its whole is the units that it could be about,
// of which it takes those that it is.
func contentsOf(g *goods, r *inventoryv1.Reservation, whole sku.Totals) ([]content, error) {
	units, err := unitsInRow(g, r, whole)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(units, func(_ sku.Master, quantity int64) bool { return quantity <= 0 })
	if g.label.Lot != "" && len(units) > 1 {
		return nil, fmt.Errorf("line %d has one lot for several SKUs: give each its own row", g.place.Line)
	}
	var contents []content
	for _, item := range units.Items() {
		contents = append(contents, content{item.SKU, g.label, item.Quantity})
		whole[item.SKU] -= item.Quantity
	}
	return contents, nil
}

func unitsInRow(g *goods, r *inventoryv1.Reservation, whole sku.Totals) (sku.Totals, error) {
	switch {
	case g.kind == fieldListing:
		line := lineOf(r, g.code)
		return unitsInListing(line, cmp.Or(g.quantity, line.GetQuantity()), whole)
	case g.kind != "" && g.quantity == 0 && !hasSKU(r, g.master()):
		return nil, fmt.Errorf("it has no %s", g.master())
	case g.kind != "":
		return sku.Totals{g.master(): cmp.Or(g.quantity, whole[g.master()])}, nil
	case g.quantity == 0:
		return maps.Clone(whole), nil
	default:
		return unitsInCount(g, r, whole)
	}
}

// unitsInCount reads a quantity that names no SKU. It is clear if the order has one kind of unit, or if it is the whole order's.
func unitsInCount(g *goods, r *inventoryv1.Reservation, whole sku.Totals) (sku.Totals, error) {
	var items, units int64
	for _, line := range r.GetLines() {
		items += line.GetQuantity()
	}
	masters := map[sku.Master]bool{}
	for _, a := range r.GetAllocations() {
		units += partOf(r, a)
		masters[sku.Master(a.GetSku())] = true
	}
	switch {
	case len(masters) == 1 && items == units:
		return sku.Totals{slices.Collect(maps.Keys(masters))[0]: g.quantity}, nil
	case g.quantity == items || g.quantity == units:
		return maps.Clone(whole), nil
	default:
		return nil, fmt.Errorf("line %d has %d of its %d units, and does not say which: add a column sku", g.place.Line, g.quantity, units)
	}
}

// unitsInListing expands a listing as inventory does: the order's packed kits go first.
func unitsInListing(line *inventoryv1.ReservationLine, quantity int64, whole sku.Totals) (sku.Totals, error) {
	units := sku.Totals{}
	_, fits := units.Add(sale.Parts(line.GetRecipe()), quantity)
	if !fits {
		return nil, errors.New("its quantity is too large")
	}
	kits := kit.Read(line.GetKits())
	kits.Pack(units, kits.Quota(quantity), func(k kit.Kit) int64 { return whole[k.SKU] })
	return units, nil
}
