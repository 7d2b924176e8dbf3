package stock

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// needsToUnpack asks for whatever the row's kits were packed from, which may be in no recipe any more.
func (c Assemble) needsToUnpack(b *Book, n *Needs) {
	n.KitLots = append(n.KitLots, c.Target())
	for _, packed := range b.KitLots[c.Target()] {
		if packed.Contents == nil {
			for _, master := range c.components() {
				n.addLot(master, packed.ID)
			}
			continue
		}
		for _, part := range packed.Contents.Parts {
			n.Rows = append(n.Rows, c.rowOf(part.SKU))
			n.addLot(part.SKU, part.Lot)
		}
	}
}

func (c Assemble) unpack(s *step) error {
	opened, err := c.takeKits(s)
	if err != nil {
		return err
	}
	for _, share := range opened {
		c.mustBePlanned(s, share.Lot)
		parts, err := c.contentsOf(s, s.lot(c.Row.SKU, share.Lot))
		if err != nil {
			return err
		}
		for _, part := range parts {
			err = c.giveBack(s, part, share)
			if err != nil {
				return err
			}
		}
		s.assembly.lots = append(s.assembly.lots, share.Lot)
	}
	return nil
}

// mustBePlanned panics, as Book.shelf does, if an earlier command of the batch has brought the lot.
func (c Assemble) mustBePlanned(s *step, id lot.ID) {
	planned, looked := s.KitLots[c.Target()]
	if looked && id != "" && !slices.ContainsFunc(planned, func(l Lot) bool { return l.ID == id }) {
		panic("the contents of a lot were not loaded: " + string(id))
	}
}

// takeKits takes available kits. Those of a stopped lot are nobody's either, and may hold good components.
func (c Assemble) takeKits(s *step) ([]Share, error) {
	row := s.shelfWithLots(c.Row)
	e := within(c.Row, Free, Outside, -c.Quantity, Owner{})
	e.Lot = s.lot(c.Row.SKU, c.Lot).ID
	available := row.Available()
	if e.Lot != "" {
		figures := row.lot(e.Lot)
		available = min(available, figures.Physical) + figures.Blocked
	}
	if e.Quantity > available {
		return nil, &InsufficientError{SKU: e.SKU, Requested: e.Quantity, Available: available, Hint: "nothing was unpacked"}
	}
	left := s.leave(departure{Entry: e, loss: true})
	return left.shares, left.objection
}

// contentsOf is what one kit of a lot holds: by the record, by the caller's word, or else by the recipe.
// With no record the components take the kit's lot and date, so that unpacking loses neither.
func (c Assemble) contentsOf(s *step, packed Lot) (parts []KitPart, err error) {
	items := c.Found
	switch {
	case packed.Contents != nil:
		return packed.Contents.Parts, nil
	case !packed.Block.IsZero(): // nothing says which component is at fault
		return nil, &LotStoppedError{Lot: packed, Warehouse: c.Row.Warehouse, State: LotBlocked}
	case items == nil && c.NoRecipe != nil:
		return nil, c.NoRecipe
	case items == nil:
		items = c.byRecipe(s)
	}
	for _, item := range items {
		id, err := s.identify(item.SKU, lot.Label{Lot: packed.ID, Expiry: packed.Expiry})
		if err != nil {
			return nil, err
		}
		parts = append(parts, KitPart{SKU: item.SKU, Lot: id, Quantity: item.Quantity})
	}
	return parts, nil
}

// byRecipe leaves an inner kit packed if the warehouse has ever had it so.
func (c Assemble) byRecipe(s *step) []sku.Item {
	units := sku.Totals{}
	units.Add(c.Recipe.Loose, 1)
	c.Recipe.Inner.Pack(units, c.Recipe.Inner.Quota(1), func(k kit.Kit) int64 {
		if s.everStocked(k.SKU, []WarehouseID{c.Row.Warehouse}) {
			return sku.MaxQuantity
		}
		return 0
	})
	return units.Items()
}

// giveBack puts one part of some kits on the shelf.
func (c Assemble) giveBack(s *step, part KitPart, kits Share) error {
	units, err := timesOver([]sku.Item{{SKU: part.SKU, Quantity: part.Quantity}}, kits.Quantity)
	if err != nil {
		return err
	}
	e := within(c.rowOf(part.SKU), Outside, Free, units[part.SKU], Owner{})
	e.Lot, e.LotAssumed = part.Lot, kits.Assumed && part.Lot != ""
	s.arrive(e)
	s.assembly.components = append(s.assembly.components, part.SKU)
	return nil
}
