package stock

import (
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
)

// A marketplace names a listing, a warehouse the packed kit, and an ERP the components, and all three
// may mean the same goods. So the lines of a shipment, a release or a return are read in the form in
// which the order has them: a listing is its packed kits first, and a master SKU is itself as far as
// the order has it, and beyond that the same goods in the other form.

// kitReader rewrites partial lines as master SKUs that the order has.
type kitReader struct {
	kits     kit.List
	listings map[sku.Listing]Line
	ordered  sku.Totals
	// figures are those of the order that lines draw on in turn, less what earlier lines took.
	figures []figure
	// shipped is set if the lines are totals. It is the first figure.
	shipped figure
	// free is set for a parcel that has left. It gives the free units of a SKU where it left from.
	free func(RowKey) int64
}

// kitReader returns nil, which leaves lines as they are, for an order that has no kits.
func (r *Reservation) kitReader(measures ...measure) *kitReader {
	if !r.Lines.HaveKits() {
		return nil
	}
	reader := &kitReader{kits: r.Lines.Kits(), listings: r.Lines.byListing(), ordered: r.Lines.asOrdered()}
	for _, of := range measures {
		reader.figures = append(reader.figures, r.figure(of))
	}
	return reader
}

// read returns the lines in the order's form. If one is wrong it leaves them for portions to refuse.
func (k *kitReader) read(lines []PartialLine) (read []PartialLine) {
	if k == nil || slices.ContainsFunc(lines, k.cannotRead) {
		return lines
	}
	byWarehouse := map[WarehouseID][]PartialLine{}
	for _, line := range lines {
		if line.NamesLot() {
			read = append(read, k.readWithLot(line))
		} else {
			byWarehouse[line.Warehouse] = append(byWarehouse[line.Warehouse], line)
		}
	}
	// Those that name a warehouse come first, so that the others cannot take their kits.
	for _, warehouse := range slices.Backward(slices.Sorted(maps.Keys(byWarehouse))) {
		for _, item := range k.readIn(warehouse, byWarehouse[warehouse]).Items() {
			read = append(read, PartialLine{Item: Item{SKU: item.SKU}, Quantity: item.Quantity, Warehouse: warehouse})
		}
	}
	return read
}

// readWithLot keeps a master SKU as it is named, since a lot is of one SKU. A listing's lot is that
// of its packed kit, if that is all that the line comes to.
func (k *kitReader) readWithLot(line PartialLine) PartialLine {
	if line.Listing == "" {
		k.take(line.Warehouse, sku.Totals{line.SKU: line.Quantity})
		return line
	}
	items := k.readIn(line.Warehouse, []PartialLine{line}).Items()
	if len(items) == 1 {
		line.Item, line.Quantity = Item{SKU: items[0].SKU}, items[0].Quantity
	}
	return line
}

func (k *kitReader) take(warehouse WarehouseID, units sku.Totals) {
	rest := maps.Clone(units)
	for _, each := range k.figures {
		each.take(warehouse, rest)
	}
}

func (k *kitReader) cannotRead(line PartialLine) bool {
	ordered, known := k.listings[line.Listing]
	tooMany := func(part sku.Item) bool { return part.Quantity*line.Quantity > sku.MaxQuantity }
	return line.Listing != "" && !known || line.Quantity > sku.MaxQuantity || slices.ContainsFunc(ordered.Recipe, tooMany)
}

// readIn reads the lines of one warehouse, or of none.
func (k *kitReader) readIn(warehouse WarehouseID, lines []PartialLine) sku.Totals {
	r := k.begin(warehouse, lines)
	free := func(master sku.Master) int64 { return k.free(RowKey{warehouse, master}) }
	if k.free != nil {
		r.takeAtItsWord(k.shipped.in(""), free)
	}
	for _, units := range k.figures {
		r.packNamed(units.in(warehouse))
	}
	r.packComponents()
	if warehouse != "" { // a parcel can settle what was held elsewhere
		before := r.snapshot()
		for _, units := range k.figures {
			r.packNamed(units.beside(warehouse))
		}
		r.packComponents()
		if k.free != nil {
			r.keepLoose(before, free)
		}
	}
	r.passOver(k.shipped.in(warehouse))
	k.take(warehouse, r.units)
	return r.units
}

// kitReading is some lines while they are being read.
type kitReading struct {
	kits  kit.List
	units sku.Totals
	// quota is the kits that the lines name, and that units has as components.
	quota kit.Quota
	// named is the part of the quota that they name by the kit's own SKU.
	named sku.Totals
	// spared are the packed kits that the order's other lines need, since they were ordered by SKU.
	spared sku.Totals
	// has is what the order has in the places that were looked at so far.
	has sku.Totals
}

// begin takes the lines apart, but for the packed kits that they name and the order has.
func (k *kitReader) begin(warehouse WarehouseID, lines []PartialLine) *kitReading {
	r := &kitReading{kits: k.kits, units: sku.Totals{}, quota: kit.Quota{}, named: sku.Totals{}, spared: sku.Totals{}, has: sku.Totals{}}
	for _, line := range lines {
		ordered := k.listings[line.Listing]
		kit.Add(r.units, Line{Item: line.Item, Recipe: ordered.Recipe}.Parts(), line.Quantity)
		for _, each := range ordered.Kits {
			r.quota[each.SKU] += each.Quantity * line.Quantity
		}
	}
	has := sku.Totals{}
	for _, units := range k.figures {
		kit.Add(has, units.in(warehouse).Items(), 1)
	}
	for _, each := range k.kits {
		asked := r.units[each.SKU]
		r.spared[each.SKU] = max(0, k.ordered[each.SKU]-asked)
		beyond := asked - max(has[each.SKU], k.ordered[each.SKU])
		if beyond > 0 {
			r.named[each.SKU] = beyond
			r.pack(each, -beyond)
		}
	}
	return r
}

func (r *kitReading) snapshot() kitReading {
	return kitReading{units: maps.Clone(r.units), quota: maps.Clone(r.quota), has: maps.Clone(r.has)}
}

// pack with a negative n takes kits apart.
func (r *kitReading) pack(k kit.Kit, n int64) {
	k.Pack(r.units, n)
	r.quota.Use(k, n)
}

// takeAtItsWord believes that a packed kit left although the order had its components, if there was
// one on the shelf and they have not left themselves.
func (r *kitReading) takeAtItsWord(gone sku.Totals, free func(sku.Master) int64) {
	for _, k := range r.kits {
		if r.named[k.SKU] > 0 {
			r.pack(k, min(r.named[k.SKU], free(k.SKU), k.FitBeyond(r.units, gone)))
		}
	}
}

// packNamed looks at one more place, and takes its packed kits for those that the lines name. What
// earlier places had loose counts first.
func (r *kitReading) packNamed(place sku.Totals) {
	earlier := maps.Clone(r.has)
	kit.Add(r.has, place.Items(), 1)
	for _, k := range r.kits {
		spare := r.has[k.SKU] - r.units[k.SKU] - r.spared[k.SKU]
		r.pack(k, max(0, min(r.quota[k.SKU], spare, k.FitBeyond(r.units, earlier))))
	}
}

// packComponents takes packed kits for the components that the order does not have loose.
func (r *kitReading) packComponents() {
	for _, k := range r.kits {
		needed := k.ToCover(r.units, func(master sku.Master) int64 { return r.has[master] })
		r.pack(k, max(0, min(needed, r.has[k.SKU]-r.units[k.SKU], k.Fit(r.units))))
	}
}

// keepLoose takes apart the kits that were read as packed only because another warehouse held them so,
// as far as this one had their components. Those that the lines name stay packed if it had them packed.
func (r *kitReading) keepLoose(before kitReading, free func(sku.Master) int64) {
	for _, k := range r.kits {
		n := r.units[k.SKU] - before.units[k.SKU] - max(0, min(before.quota[k.SKU], free(k.SKU)))
		for _, part := range k.Recipe {
			n = min(n, (before.has[part.SKU]+free(part.SKU)-r.units[part.SKU])/part.Quantity)
		}
		r.pack(k, -max(0, n))
	}
}

// passOver keeps a total that has only some of a kit's components from deducting them again, when
// they have left in a packed kit.
func (r *kitReading) passOver(gone sku.Totals) {
	for _, k := range r.kits {
		unreported := gone[k.SKU] - r.units[k.SKU]
		for _, part := range k.Recipe {
			inside := min(r.units[part.SKU]-r.has[part.SKU], unreported*part.Quantity)
			if inside > 0 {
				r.units[part.SKU] -= inside
			}
		}
	}
}

// figure is one measure of an order, by warehouse.
type figure map[WarehouseID]sku.Totals

func (r *Reservation) figure(of measure) figure {
	units := figure{}
	for _, p := range r.everything(of) {
		if units[p.Warehouse] == nil {
			units[p.Warehouse] = sku.Totals{}
		}
		units[p.Warehouse][p.SKU] = p.quantity
	}
	return units
}

// in adds up one warehouse or, with none named, all.
func (p figure) in(warehouse WarehouseID) sku.Totals {
	if warehouse != "" {
		return p[warehouse]
	}
	return p.beside("")
}

func (p figure) beside(warehouse WarehouseID) sku.Totals {
	totals := sku.Totals{}
	for id, units := range p {
		if id != warehouse {
			kit.Add(totals, units.Items(), 1)
		}
	}
	return totals
}

// take moves what it can of wanted out of the figure, from one warehouse if it is named.
func (p figure) take(warehouse WarehouseID, wanted sku.Totals) {
	for _, id := range slices.Sorted(maps.Keys(p)) {
		if warehouse != "" && id != warehouse {
			continue
		}
		for master, quantity := range wanted {
			share := min(quantity, p[id][master])
			p[id][master] -= share
			wanted[master] -= share
		}
	}
}
