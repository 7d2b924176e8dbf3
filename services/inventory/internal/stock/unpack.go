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
	if c.Lot != "" && !c.OccurredAt.IsZero() {
		n.KitLots = append(n.KitLots, c.namedLot().Target())
	}
	for _, packed := range c.lotsToOpen(b) {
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

func (c Assemble) namedLot() NamedLot { return NamedLot{c.Row.SKU, c.Lot} }

// lotsToOpen are the row's lots, and the named one, of which a count since may have left no units.
func (c Assemble) lotsToOpen(b *Book) []Lot {
	inRow := b.KitLots[c.Target()]
	if c.Lot == "" || c.OccurredAt.IsZero() {
		return inRow
	}
	named := Lot{SKU: c.Row.SKU, ID: c.Lot}
	for _, l := range b.KitLots[c.namedLot().Target()] {
		if l.Key() == named.Key() {
			named = l
		}
	}
	return append(slices.Clip(inRow), named)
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
	_, looked := s.KitLots[c.Target()]
	opened := s.lot(c.Row.SKU, id)
	isPlanned := func(l Lot) bool { return l.Key() == opened.Key() && (l.Contents == nil) == (opened.Contents == nil) }
	if looked && id != "" && !slices.ContainsFunc(c.lotsToOpen(s.Book), isPlanned) {
		panic("the contents of a lot were not loaded: " + string(id))
	}
}

// takeKits takes available kits. Those of a stopped lot are nobody's either, and may hold good components.
func (c Assemble) takeKits(s *step) ([]Share, error) {
	row := s.shelfWithLots(c.Row)
	e := within(c.Row, Free, Outside, -c.Quantity, Owner{})
	e.Lot, e.OccurredAt = s.lot(c.Row.SKU, c.Lot).ID, c.OccurredAt
	leaving := departure{Entry: e, counted: row.countedSince(e.OccurredAt), loss: true}
	err := s.checkAssumedLot(row, leaving, "lot")
	if err != nil {
		return nil, err
	}
	available := row.Available()
	if e.Lot != "" {
		figures := row.lot(e.Lot)
		available = min(available, figures.Physical) + figures.Blocked
	}
	_, known := s.findLot(c.Row.SKU, c.Lot)
	seen := row.sawLeave(e) && (known || c.Lot == "")
	if e.Quantity > available && !seen {
		return nil, &InsufficientError{SKU: e.SKU, Requested: e.Quantity, Available: available, Hint: "nothing was unpacked"}
	}
	left := s.leave(leaving)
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
	e.Lot, e.LotAssumed, e.OccurredAt = part.Lot, kits.Assumed && part.Lot != "", c.OccurredAt
	s.arrive(e)
	s.assembly.components = append(s.assembly.components, part.SKU)
	return nil
}
