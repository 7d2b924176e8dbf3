package replenishment

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/sku"
)

// Recipes has what one of each kit is made of. SKU mapping allows no kit inside itself.
type Recipes map[sku.Master][]sku.Item

// OuterFirst sorts kits so that each comes before those inside it.
func (r Recipes) OuterFirst(kits []sku.Master) {
	depths := map[sku.Master]int{}
	slices.SortFunc(kits, func(a, b sku.Master) int {
		return cmp.Or(cmp.Compare(r.depth(b, depths), r.depth(a, depths)), cmp.Compare(a, b))
	})
}

func (r Recipes) depth(kit sku.Master, known map[sku.Master]int) int {
	depth, isKnown := known[kit]
	if isKnown {
		return depth
	}
	known[kit] = 0 // a copy that is read in the middle of two edits can have a circle
	for _, part := range r[kit] {
		depth = max(depth, 1+r.depth(part.SKU, known))
	}
	known[kit] = depth
	return depth
}

// draw is what a kit that is packed in a warehouse takes of one component there.
type draw struct {
	kit      *row
	quantity int64
	// rate is that of the kits which are sold packed.
	rate Rate
}

func (d draw) need(days int) int64 {
	kits := d.rate.over(days) + d.kit.onwardNeed(days) - d.kit.position(days)
	return times(max(0, kits), d.quantity)
}

// beside returns the draw as a component with sales of its own sees it. While the kit had no packed stock it sold
// loose, and those sales are the component's already. So its packed sales are spread over the component's days.
func (d draw) beside(component Rate) draw {
	spread := Rate{Sold: d.kit.History.soldBetween(component.From, component.Until), Days: component.Days}
	if component.Sold > 0 && spread.planned().Daily() < d.rate.planned().Daily() {
		d.rate = spread
	}
	return d
}

// AddKit has a packed kit's components plan for it. Kits are added outer first, and all before any Advise.
func (p *Planner) AddKit(kit Product) {
	for _, r := range p.plan(kit) {
		if r.source.packs {
			p.addDraws(r, kit.SKU, 1, map[sku.Master]bool{})
		}
	}
}

// addDraws takes an inner kit apart, unless the warehouse stocks it packed.
func (p *Planner) addDraws(kit *row, whole sku.Master, count int64, within map[sku.Master]bool) {
	within[whole] = true
	defer delete(within, whole)
	for _, part := range p.Recipes[whole] {
		quantity := times(count, part.Quantity)
		isLoose := len(p.Recipes[part.SKU]) > 0 && !p.StockedKits[ShelfKey{part.SKU, kit.Warehouse}]
		switch {
		case within[part.SKU]:
		case isLoose:
			p.addDraws(kit, part.SKU, quantity, within)
		default:
			p.draws[part.SKU] = append(p.draws[part.SKU], draw{kit: kit, quantity: quantity, rate: kit.Rate})
		}
	}
}

// Components returns the SKUs that the added kits need, in order. Some may have no shelf yet.
func (p *Planner) Components() []sku.Master { return slices.Sorted(maps.Keys(p.draws)) }
