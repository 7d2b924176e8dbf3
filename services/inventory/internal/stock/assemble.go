package stock

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// Assemble turns components into packed kits or, with a negative quantity, back.
type Assemble struct {
	Row      RowKey `json:"row"`
	Quantity int64  `json:"quantity"`
	Reason   string `json:"reason,omitzero"`
	// Lot is the kits' own.
	Lot lot.ID `json:"lot,omitzero"`
	// ComponentLots are the lots to pack from, by SKU.
	ComponentLots map[sku.Master]lot.ID `json:"component_lots,omitzero"`
	// Found is the caller's word on what one unpacked kit held.
	Found      []sku.Item `json:"found,omitzero"`
	OccurredAt time.Time  `json:"occurred_at,omitzero"`

	// Recipe is no part of the request, so that a repeat replays whatever has happened to the mapping.
	// If there is none to go by, NoRecipe says why.
	Recipe   KitRecipe `json:"-"`
	NoRecipe error     `json:"-"`
}

// KitRecipe is what a kit is made of now.
type KitRecipe struct {
	// Loose is one kit taken apart completely, and Inner the kits inside it.
	Loose []sku.Item
	Inner kit.List
}

// assembly is what an Assemble has touched, for its entries and its answer.
type assembly struct {
	kit        sku.Master
	components []sku.Master
	lots       []lot.ID
}

func (c Assemble) Target() Target { return Target{Row: c.Row} }
func (Assemble) method() string   { return "AssembleKit" }

func (c Assemble) rowOf(master sku.Master) RowKey { return RowKey{c.Row.Warehouse, master} }

// components are the SKUs that the recipe or the caller has in the kit, at any depth.
func (c Assemble) components() (masters []sku.Master) {
	for _, item := range slices.Concat(c.Recipe.Loose, c.Found) {
		masters = append(masters, item.SKU)
	}
	for _, inner := range c.Recipe.Inner {
		masters = append(masters, inner.SKU)
	}
	return masters
}

func (c Assemble) needs(b *Book, n *Needs) {
	n.addLot(c.Row.SKU, c.Lot)
	for _, master := range c.components() {
		n.Rows = append(n.Rows, c.rowOf(master))
	}
	c.needsHistory(n)
	if c.Quantity < 0 {
		c.needsToUnpack(b, n)
		return
	}
	for master, id := range c.ComponentLots {
		n.addLot(master, id)
	}
	// The kits' lot is not known until the components are chosen. The lock of no lot stands in for it.
	n.Lots = append(n.Lots, LotKey{SKU: c.Row.SKU})
	n.AllLotsOf = append(n.AllLotsOf, c.Row.SKU)
}

func (c Assemble) apply(s *step) error {
	s.cause, s.reason, s.assembly = CauseAssembled, c.Reason, &assembly{kit: c.Row.SKU}
	at, err := s.past(c.OccurredAt, "occurred_at")
	if err != nil {
		return err
	}
	c.OccurredAt = at
	if c.Quantity < 0 {
		return c.unpack(s)
	}
	return c.pack(s)
}

// pack takes inner kits packed as far as there are any, as an order would.
func (c Assemble) pack(s *step) error {
	if c.NoRecipe != nil {
		return c.NoRecipe
	}
	units, err := timesOver(c.Recipe.Loose, c.Quantity)
	if err != nil {
		return err
	}
	inner := c.Recipe.Inner
	inner.Pack(units, inner.Quota(c.Quantity), func(k kit.Kit) int64 { return c.innerKits(s, k) })
	taken, err := c.takeComponents(s, units)
	if err != nil {
		return err
	}
	for _, form := range inner.Forms(c.Recipe.Loose, c.Quantity, units) {
		for form.Quantity > 0 {
			parts, alike := taken.nextKits(form)
			err = c.shelve(s, parts, alike)
			if err != nil {
				return err
			}
			form.Quantity -= alike
		}
	}
	return nil
}

func timesOver(parts []sku.Item, kits int64) (sku.Totals, error) {
	units := sku.Totals{}
	master, fits := units.Add(parts, kits)
	if !fits {
		return nil, apierr.Invalid("quantity", "comes to more than %d of %s", sku.MaxQuantity, master)
	}
	return units, nil
}

func (c Assemble) takeComponents(s *step, units sku.Totals) (takenUnits, error) {
	for master := range c.ComponentLots {
		if units[master] == 0 {
			return nil, apierr.Invalid("component_lots", "name %s, of which these kits take none", master)
		}
	}
	taken := takenUnits{}
	for _, item := range units.Items() {
		row := s.shelfWithLots(c.rowOf(item.SKU))
		named, err := s.identify(item.SKU, lot.Label{Lot: c.ComponentLots[item.SKU]})
		if err != nil {
			return nil, err
		}
		e := within(row.RowKey, Free, Outside, item.Quantity, Owner{})
		e.Lot, e.OccurredAt = named, c.OccurredAt
		leaving := departure{Entry: e, counted: row.countedSince(e.OccurredAt)}
		err = s.checkAssumedLot(row, leaving, "component_lots")
		if err != nil {
			return nil, err
		}
		available := row.Available() + row.lot(named).Blocked // leave objects, unless the lot was stopped later
		if e.Quantity > available && !row.sawLeave(e) {
			return nil, &InsufficientError{SKU: e.SKU, Requested: e.Quantity, Available: available, Hint: "nothing was packed"}
		}
		if named == "" && e.Quantity > row.Physical && row.lots.withUnits() > 0 { // kits with no lot would escape a recall
			return nil, apierr.Invalid("component_lots", "must name the lot of %s, since a later count has taken those units off the shelf", e.SKU)
		}
		left := s.leave(leaving)
		if left.objection != nil {
			return nil, left.objection
		}
		taken[item.SKU] = left.shares
		s.assembly.components = append(s.assembly.components, item.SKU)
	}
	return taken, nil
}

// sawLeave reports whether a count of the row, or of the entry's lot, was taken with its units gone.
func (row *shelf) sawLeave(e Entry) bool {
	return row.countedSince(e.OccurredAt) || row.lot(e.Lot).countedSince(e.OccurredAt)
}

// takenUnits are components that have left the shelf and are not yet in a kit, in the order of their lots.
type takenUnits map[sku.Master][]Share

// nextKits fills one kit of a form, and as many more as come out just like it.
func (t takenUnits) nextKits(form kit.Form) (parts []KitPart, alike int64) {
	alike = form.Quantity
	for _, item := range form.Parts {
		shares, _ := takeShares(t[item.SKU], item.Quantity, anyShare)
		for _, share := range shares {
			parts = append(parts, KitPart{SKU: item.SKU, Lot: share.Lot, Quantity: share.Quantity})
		}
		alike = min(alike, max(1, t[item.SKU][0].Quantity/item.Quantity))
	}
	for _, item := range form.Parts {
		_, t[item.SKU] = takeShares(t[item.SKU], alike*item.Quantity, anyShare)
	}
	return parts, alike
}

func (c Assemble) shelve(s *step, parts []KitPart, kits int64) error {
	id, err := s.lotOfKits(c.Row.SKU, c.Lot, parts)
	if err != nil {
		return err
	}
	e := within(c.Row, Outside, Free, kits, Owner{})
	e.Lot, e.OccurredAt = id, c.OccurredAt
	s.arrive(e)
	s.assembly.lots = append(s.assembly.lots, id)
	return nil
}

// reportAssembly fills the outcome with the rows and lots as the step has left them.
func (s *step) reportAssembly(key RowKey) {
	s.outcome.Row = s.Row(key)
	for _, master := range slices.Compact(slices.Sorted(slices.Values(s.assembly.components))) {
		s.outcome.Components = append(s.outcome.Components, s.Row(RowKey{key.Warehouse, master}))
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(s.assembly.lots))) {
		if id != "" {
			s.outcome.Lots = append(s.outcome.Lots, s.lot(key.SKU, id).InRow(s.shelf(key).lot(id), s.shelfLife(key.Warehouse)))
		}
	}
}
