package sale

import (
	"maps"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Place is a part of an order that its source has at one location.
type Place struct {
	// Warehouses stand behind the location.
	Warehouses []string
	// Ordered includes Shipped. Without it, the open units stay wherever they are held.
	Ordered, Shipped Units
}

// holdsAreInPlace reports whether each place has its units, as far as any are still to be moved.
func (o Order) holdsAreInPlace(r *inventoryv1.Reservation) bool {
	if r.GetState() != held && r.GetState() != confirmed {
		return true
	}
	heldOrShipped := func(a *inventoryv1.Allocation) int64 { return a.GetReserved() + a.GetShipped() }
	return !slices.ContainsFunc(o.Places, func(p Place) bool { return p.lacks(o.known(p.Ordered, r), r, heldOrShipped) })
}

// parcelsAreInPlace reports whether each place has been deducted what it has shipped.
func (o Order) parcelsAreInPlace(r *inventoryv1.Reservation) bool {
	return !slices.ContainsFunc(o.Places, func(p Place) bool {
		return p.lacks(o.known(p.Shipped, r), r, (*inventoryv1.Allocation).GetShipped)
	})
}

// lacks reports whether a figure of the place's allocations falls short of some units.
func (p Place) lacks(units Units, r *inventoryv1.Reservation, figure func(*inventoryv1.Allocation) int64) bool {
	has := sku.Totals{}
	for _, a := range r.GetAllocations() {
		if slices.Contains(p.Warehouses, a.GetWarehouseId()) {
			has[sku.Master(a.GetSku())] += figure(a)
		}
	}
	has = Kits(r).Unpack(has)
	wanted, _ := units.expand(r) // without a recipe there is nothing to move
	for master, quantity := range wanted {
		if quantity > has[master] {
			return true
		}
	}
	return false
}

// placements are for a reservation that exists.
func (o Order) placements(r *inventoryv1.Reservation) (placements []*inventoryv1.Placement) {
	for _, p := range o.Places {
		placements = append(placements, &inventoryv1.Placement{
			WarehouseIds: p.Warehouses, Lines: o.known(p.Ordered, r).orderLines(), ShippedLines: o.known(p.Shipped, r).orderLines(),
		})
	}
	return placements
}

// placeFirst says where a new reservation goes. One that is all in one warehouse is pinned to it.
func (o Order) placeFirst(request *inventoryv1.ReserveRequest) {
	if len(o.Places) == 1 && len(o.Places[0].Warehouses) == 1 && maps.Equal(o.Places[0].Ordered, o.toReserve()) {
		request.WarehouseId = o.Places[0].Warehouses[0]
		return
	}
	for _, p := range o.Places {
		request.Placements = append(request.Placements, &inventoryv1.Placement{WarehouseIds: p.Warehouses, Lines: p.Ordered.orderLines()})
	}
}
