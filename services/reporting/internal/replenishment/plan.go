package replenishment

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Product is all that is known of one SKU.
type Product struct {
	SKU      sku.Master
	Name     string
	Shelves  []Shelf
	Supplies []Supply
}

// Planner advises on one SKU at a time, so that a report need not hold them all.
type Planner struct {
	Network
	policy    Policy
	leadTimes map[Route]LeadTime
	// draws has, for each component, the kits that are packed from it.
	draws map[sku.Master][]draw
}

func NewPlanner(network Network, policy Policy) *Planner {
	p := &Planner{Network: network, policy: policy, leadTimes: map[Route]LeadTime{}, draws: map[sku.Master][]draw{}}
	for route, timings := range network.Timings {
		p.leadTimes[route] = timings.leadTime(policy)
	}
	return p
}

func (p *Planner) leadTime(route Route) LeadTime {
	return cmp.Or(p.leadTimes[route], Timings{}.leadTime(p.policy))
}

// Advise yields a SKU's rows, by warehouse.
func (p *Planner) Advise(product Product) iter.Seq[*Advice] {
	return func(yield func(*Advice) bool) {
		for _, r := range p.plan(product) {
			if !r.isEmpty() && !yield(&r.Advice) {
				return
			}
		}
	}
}

func (p *Planner) plan(product Product) rows {
	all := p.rowsOf(product)
	p.chooseSources(product, all)
	for _, r := range all {
		r.Origin, r.Supplier, r.Price = r.source.Origin, r.source.Supplier, r.source.price
		if !r.source.packs {
			r.Lead = p.leadTime(r.source.Route)
		}
	}
	for _, r := range all {
		if r.origin == nil {
			r.decide()
			r.take(r.Wanted)
		}
	}
	return all
}

// rowsOf also has a row where there is no shelf yet, but a draft is bound or a kit needs the SKU.
func (p *Planner) rowsOf(product Product) (all rows) {
	rowIn := func(warehouse WarehouseID) *row {
		if all.in(warehouse) == nil {
			key := ShelfKey{product.SKU, warehouse}
			all = append(all, &row{Shelf: Shelf{ShelfKey: key}, Advice: Advice{Key: key, Name: product.Name}, today: p.Today, policy: p.policy})
		}
		return all.in(warehouse)
	}
	for _, shelf := range product.Shelves {
		r := rowIn(shelf.Warehouse)
		r.Shelf, r.Rate = shelf, shelf.rate(p.Today, p.policy.Window)
		r.Stock = Stock{Available: max(0, shelf.Free), Allotted: shelf.Allotted, Owed: max(0, -shelf.Free)}
		for _, held := range shelf.Coming {
			r.Incoming = append(r.Incoming, p.incoming(held))
		}
		for _, held := range shelf.Drafts {
			delivery, isKnown := p.Deliveries[held.Document]
			if isKnown {
				destination := rowIn(delivery.Warehouse)
				destination.Incoming = append(destination.Incoming, p.incoming(held))
			}
		}
	}
	for _, d := range p.draws[product.SKU] {
		r := rowIn(d.kit.Warehouse)
		r.kits = append(r.kits, d.beside(r.Rate))
	}
	for _, r := range all {
		r.Incoming = withoutArrived(r.Incoming, r.Arrived)
	}
	slices.SortFunc(all, func(a, b *row) int { return cmp.Compare(a.Warehouse, b.Warehouse) })
	return all
}
