package replenishment

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
)

// Supply is what one route has brought of a SKU, or is bringing.
type Supply struct {
	Route
	// Units are those of the deliveries that began in the last LookBack days.
	Units int64
	// Last is when the latest began, and Price the latest that a supplier charged.
	Last  time.Time
	Price money.Price
}

// source is where a row's goods come from. With no origin and no packing they are bought, perhaps from nobody known.
type source struct {
	Route
	packs bool
	price money.Price
	// units and last say how usual it is.
	units int64
	last  time.Time
}

func moreUsual(a, b source) int {
	return cmp.Or(cmp.Compare(b.units, a.units), b.last.Compare(a.last), cmp.Compare(a.Origin, b.Origin))
}

// chooseSources gives each row the source that has brought it the most of late, so that one emergency
// delivery changes nothing. Nothing is supplied in a circle: goods that went back give way to the usual direction.
func (p *Planner) chooseSources(product Product, rows rows) {
	var candidates []source
	for _, r := range rows {
		candidates = append(candidates, p.pastSources(product, r)...)
	}
	slices.SortStableFunc(candidates, moreUsual)
	for _, candidate := range candidates {
		rows.link(candidate)
	}
	for _, r := range rows {
		if r.hasSource {
			continue
		}
		for _, origin := range p.likelyOrigins(r, rows) {
			rows.link(source{Route: Route{Warehouse: r.Warehouse, Origin: origin}})
		}
		rows.link(purchase(r.Warehouse, product.Supplies))
	}
}

// pastSources has all suppliers as one source, since the latest of them has replaced the others.
func (p *Planner) pastSources(product Product, r *row) (sources []source) {
	var purchases []Supply
	for _, supply := range product.Supplies {
		switch {
		case supply.Warehouse != r.Warehouse, p.Platforms[supply.Origin]:
		case supply.Origin == "":
			purchases = append(purchases, supply)
		default:
			sources = append(sources, source{Route: supply.Route, units: supply.Units, last: supply.Last})
		}
	}
	if len(purchases) > 0 {
		sources = append(sources, purchase(r.Warehouse, purchases))
	}
	if r.Packed > 0 && len(p.Recipes[r.SKU]) > 0 {
		packing := source{Route: Route{Warehouse: r.Warehouse}, packs: true, last: time.Unix(int64(r.LastPacked)*secondsInDay, 0)}
		if p.Today.Since(r.LastPacked) <= LookBack {
			packing.units = r.Packed
		}
		sources = append(sources, packing)
	}
	return sources
}

// purchase buys from the latest supplier among some supplies.
func purchase(warehouse WarehouseID, supplies []Supply) source {
	bought := source{Route: Route{Warehouse: warehouse}}
	for _, supply := range supplies {
		if supply.Origin != "" {
			continue
		}
		bought.units += supply.Units
		if supply.Last.After(bought.last) {
			bought.Supplier, bought.price, bought.last = supply.Supplier, supply.Price, supply.Last
		}
	}
	return bought
}

// likelyOrigins are for a shelf that nothing has supplied yet, as when it has only its opening stock. First come the
// warehouses that send it other SKUs, and then those that hold this one and do not sell it. A platform's can take from any.
func (p *Planner) likelyOrigins(r *row, rows rows) (origins []WarehouseID) {
	others := slices.DeleteFunc(slices.Clone(rows), func(other *row) bool { return other == r || p.Platforms[other.Warehouse] })
	slices.SortStableFunc(others, func(a, b *row) int { return cmp.Compare(b.Free, a.Free) })
	for _, other := range others {
		if p.sendsMostly(other.Warehouse, r.Warehouse) {
			origins = append(origins, other.Warehouse)
		}
	}
	for _, other := range others {
		isStore := other.Rate.Sold == 0 && r.Rate.Sold > 0 && !p.sendsMostly(r.Warehouse, other.Warehouse)
		if other.Free > 0 && (isStore || p.Platforms[r.Warehouse]) {
			origins = append(origins, other.Warehouse)
		}
	}
	return origins
}

// sendsMostly reports whether goods go from one warehouse to the other more often than back. A lead time that is set says that they do.
func (p *Planner) sendsMostly(origin, destination WarehouseID) bool {
	there := cmp.Or(p.Timings[Route{Warehouse: destination, Origin: origin}], &Timings{})
	back := cmp.Or(p.Timings[Route{Warehouse: origin, Origin: destination}], &Timings{})
	return there.Set > 0 || back.Set == 0 && there.Deliveries > back.Deliveries
}

// link gives a row its source, unless it has one or would come to supply itself.
func (all rows) link(from source) {
	r, origin := all.in(from.Warehouse), all.in(from.Origin)
	if r.hasSource || from.Origin != "" && origin == nil {
		return
	}
	for above := origin; above != nil; above = above.origin {
		if above == r {
			return
		}
	}
	r.source, r.hasSource, r.origin = from, true, origin
	if origin != nil {
		origin.destinations = append(origin.destinations, r)
	}
}
