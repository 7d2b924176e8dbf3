package catalog

import (
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// MaxKitItems bounds the master SKUs that the kits of one listing name.
const MaxKitItems = 5 * maxSKUs

// Kits returns the kits in something that has been flattened, counting itself if it is one. Past
// MaxKitItems the innermost are left out.
func (f *Flattener) Kits(root Component) kit.List {
	totals := sku.Totals{}
	f.addKits(totals, root)
	return f.describe(totals)
}

// InnerKits is Kits for what is inside one unit of a product.
func (f *Flattener) InnerKits(product Ref) kit.List { return f.describe(f.kitsInside(product)) }

func (f *Flattener) describe(totals sku.Totals) (kits kit.List) {
	for master, quantity := range totals {
		ref := ProductRef(master)
		kits = append(kits, kit.Kit{SKU: master, Quantity: quantity, Recipe: f.recipes[ref].Items, Inner: f.kitsInside(ref).Items()})
	}
	kits.Sort()
	size := 0
	for i, k := range kits {
		size += k.Size()
		if size > MaxKitItems {
			return kits[:i]
		}
	}
	return kits
}

// addKits cannot overflow: no kit is there more often than the master SKUs in it are.
func (f *Flattener) addKits(totals sku.Totals, c Component) {
	if !f.graph[c.Ref].Defined() {
		return
	}
	if !c.IsListing() {
		totals[sku.Master(c.Code)] += c.Quantity
	}
	for master, quantity := range f.kitsInside(c.Ref) {
		totals[master] += quantity * c.Quantity
	}
}

func (f *Flattener) kitsInside(ref Ref) sku.Totals {
	totals, known := f.kits[ref]
	if known {
		return totals
	}
	totals = sku.Totals{}
	components, _ := f.graph[ref].at(f.at)
	for _, c := range components {
		f.addKits(totals, c)
	}
	f.kits[ref] = totals
	return totals
}
