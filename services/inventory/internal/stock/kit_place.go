package stock

import (
	"maps"
	"math"
	"slices"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// kitDemand is what an order still needs, in a form that packed kits can fill.
type kitDemand struct {
	kits  kit.List
	units sku.Totals
	quota kit.Quota
}

// kitDemand takes apart the packed kits in demand, but for those that were ordered by their SKU.
func (r *Reservation) kitDemand(demand []sku.Item) kitDemand {
	kits, ordered := r.Lines.Kits(), r.Lines.asOrdered()
	has := r.unitsBy(func(a *Allocation) int64 { return a.Reserved + a.Shipped })
	wanted, bySKU, quota := sku.Totals{}, sku.Totals{}, kits.Quota(1)
	kit.Add(wanted, demand, 1)
	for _, k := range kits {
		quota.Use(k, max(0, has[k.SKU]-ordered[k.SKU]))
		if n := min(wanted[k.SKU], ordered[k.SKU]-has[k.SKU]); n > 0 {
			bySKU[k.SKU] = n
			wanted[k.SKU] -= n
		}
	}
	units := kits.Unpack(wanted)
	maps.Copy(units, bySKU)
	return kitDemand{kits: kits, units: units, quota: quota}
}

// preferPacked puts packed kits in the place of components. How many depends on the warehouse, so
// it also narrows the sources to one, where placeAmong would.
func (s *step) preferPacked(r *Reservation, sources []WarehouseID, demand []sku.Item) ([]WarehouseID, []sku.Item) {
	if !s.mayBePacked(r, sources) {
		return sources, demand
	}
	wanted := r.kitDemand(demand)
	best := s.bestFilling(r, wanted, sources, s.room)
	if best.missing > 0 && r.PreOrder {
		best = s.bestFilling(r, wanted, sources, s.roomToPreOrder)
	}
	return best.from, best.units.Items()
}

// filling is the form that a demand takes in some warehouses.
type filling struct {
	from  []WarehouseID
	units sku.Totals
	// missing is what they lack, in loose units, so that warehouses compare whatever they stock.
	missing int64
}

func (s *step) bestFilling(r *Reservation, wanted kitDemand, sources []WarehouseID, roomIn capacity) filling {
	best := filling{missing: math.MaxInt64}
	for i := range sources {
		alone := s.fill(r, wanted, sources[i:i+1], roomIn)
		if alone.missing < best.missing {
			best = alone
		}
	}
	if best.missing > 0 && s.Channels[r.Channel].AllowSplit {
		return s.fill(r, wanted, sources, roomIn)
	}
	return best
}

// fill takes the packed kits on the shelf, and for a pre-order those on their way that the loose
// components on the shelf cannot stand in for.
func (s *step) fill(r *Reservation, wanted kitDemand, from []WarehouseID, roomIn capacity) filling {
	f := filling{from: from, units: maps.Clone(wanted.units)}
	now, atAll := together(r, from, s.room), together(r, from, roomIn)
	wanted.kits.Pack(f.units, maps.Clone(wanted.quota), func(k kit.Kit) int64 {
		if s.onlyComesPacked(k, from) {
			return sku.MaxQuantity
		}
		needed := f.units[k.SKU] + k.ToCover(f.units, now)
		return min(max(now(k.SKU), needed), atAll(k.SKU), sku.MaxQuantity)
	})

	missing := sku.Totals{}
	for master, quantity := range f.units {
		missing[master] = max(0, quantity-atAll(master))
	}
	for _, quantity := range wanted.kits.Unpack(missing) {
		f.missing += min(quantity, sku.MaxQuantity)
	}
	return f
}

// together adds up the room in some warehouses.
func together(r *Reservation, warehouses []WarehouseID, roomIn capacity) func(sku.Master) int64 {
	return func(master sku.Master) (room int64) {
		for _, warehouse := range warehouses {
			room += roomIn(r, RowKey{warehouse, master})
		}
		return room
	}
}

// mayBePacked is false if no kit of the order was ever stocked where it could come from.
func (s *step) mayBePacked(r *Reservation, sources []WarehouseID) bool {
	for _, line := range r.Lines {
		for _, k := range line.Kits {
			if s.everStocked(k.SKU, sources) {
				return true
			}
		}
	}
	return len(r.Allocations) > 0 && r.PackedKits() != nil
}

func (s *step) everStocked(master sku.Master, warehouses []WarehouseID) bool {
	return slices.ContainsFunc(warehouses, func(w WarehouseID) bool { return s.shelf(RowKey{w, master}).Version > 0 })
}

// onlyComesPacked reports whether some warehouses have stocked a kit, and never anything in it. What
// an order lacks there is then kits, so that the next delivery cures it.
func (s *step) onlyComesPacked(k kit.Kit, warehouses []WarehouseID) bool {
	stocked := func(item sku.Item) bool { return s.everStocked(item.SKU, warehouses) }
	return s.everStocked(k.SKU, warehouses) && !slices.ContainsFunc(k.Recipe, stocked) && !slices.ContainsFunc(k.Inner, stocked)
}

// keepingPacked returns an amended order's demand with the packed kits that it has. What has shipped
// counts first, in the form in which it left.
func (r *Reservation) keepingPacked(demand []sku.Item) []sku.Item {
	if r.PackedKits() == nil {
		return demand
	}
	kits, gone, held := r.Lines.Kits(), r.unitsBy(shipped), r.unitsBy(reserved)
	units, quota := r.Lines.asOrdered(), kits.Quota(1)
	for _, k := range kits {
		n := max(0, min(gone[k.SKU]-units[k.SKU], k.Fit(units)))
		k.Pack(units, n)
		quota.Use(k, n)
	}
	for _, k := range kits {
		n := max(0, min(quota[k.SKU], gone[k.SKU]+held[k.SKU]-units[k.SKU], k.FitBeyond(units, gone)))
		k.Pack(units, n)
		quota.Use(k, n)
	}
	return units.Items()
}
