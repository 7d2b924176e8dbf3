package stock

import (
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// An edit of a lot locks its SKU's row in every warehouse. Any other command that reads the lot holds
// one of those, so none can act on the lot as it was.

// NamedLot is a lot as a request spells it.
type NamedLot struct {
	SKU sku.Master `json:"sku"`
	ID  lot.ID     `json:"lot"`
}

func (l NamedLot) Target() Target { return Target{Lot: KeyOfLot(l.SKU, l.ID)} }

func (l NamedLot) needs(b *Book, n *Needs) {
	n.addLotEverywhere(b, l.SKU, l.ID)
	l.needsKits(b, n)
}

func (n *Needs) addLotEverywhere(b *Book, master sku.Master, id lot.ID) {
	n.addLot(master, id)
	for warehouse := range b.Warehouses {
		n.Rows = append(n.Rows, RowKey{warehouse, master})
	}
}

// BlockLot stops a lot everywhere, or lifts that.
type BlockLot struct {
	NamedLot
	Blocked bool   `json:"blocked"`
	Reason  string `json:"reason,omitzero"`
}

func (BlockLot) method() string { return "BlockLot" }

func (c BlockLot) apply(s *step) error {
	s.reason = c.Reason
	known, found := s.findLot(c.SKU, c.ID)
	switch {
	case !c.Blocked && !found:
		return c.notFound()
	case !c.Blocked && known.Block.Inherited:
		return &LotStoppedError{Lot: known, State: LotBlocked}
	case c.Blocked == !known.Block.IsZero() && !known.Block.Inherited:
		return nil
	case c.Blocked: // even a lot that is not on record: it may be on order
		known.Block = Block{Reason: c.Reason, Caller: s.caller, Time: s.Now}
	default:
		known.Block = Block{}
	}
	s.editLot(known)
	return nil
}

// CorrectExpiry gives a lot another expiry date.
type CorrectExpiry struct {
	NamedLot
	Expiry lot.Date `json:"expiry"`
	Reason string   `json:"reason,omitzero"`
}

func (CorrectExpiry) method() string { return "CorrectLotExpiry" }

func (c CorrectExpiry) apply(s *step) error {
	s.reason = c.Reason
	known, found := s.findLot(c.SKU, c.ID)
	if !found {
		return c.notFound()
	}
	if known.Expiry != c.Expiry && s.expiryInside(known) != "" {
		return apierr.Invalid("lot", "%s expires with the first of the lots inside it: correct that one", known)
	}
	if known.Expiry != c.Expiry {
		known.Expiry = c.Expiry
		s.editLot(known)
	}
	return nil
}

func (l NamedLot) notFound() error {
	return &apierr.NotFoundError{Kind: "lot", ID: string(l.SKU) + "/" + string(l.ID)}
}

// editLot also reaches the kits that the lot is in.
func (s *step) editLot(edited Lot) {
	for _, l := range slices.Insert(s.kitsHolding(edited.Key()), 0, edited) {
		s.keepLot(s.followContents(l))
		for _, figures := range s.stockOfLot(l) {
			s.askForReview(figures.RowKey)
		}
	}
}

// LotInRow is all that is told of a lot in one warehouse.
type LotInRow struct {
	LotStock
	Expiry lot.Date  `json:"expiry,omitzero"`
	Block  Block     `json:"block,omitzero"`
	State  LotState  `json:"state"`
	Parts  []KitPart `json:"parts,omitzero"`
}

// InRow describes the lot in a row, whose warehouse asks for life.
func (l Lot) InRow(figures LotStock, life ShelfLife) LotInRow {
	described := LotInRow{LotStock: figures, Expiry: l.Expiry, Block: l.Block, State: l.State(life)}
	if l.Contents != nil {
		described.Parts = l.Contents.Parts
	}
	return described
}

// stockOfLot returns where a lot has units, by warehouse. It is not nil.
func (s *step) stockOfLot(l Lot) []LotInRow {
	found := []LotInRow{}
	for _, id := range slices.Sorted(maps.Keys(s.Warehouses)) {
		figures := s.shelf(RowKey{id, l.SKU}).lot(l.ID)
		if figures.LotFigures != (LotFigures{}) {
			found = append(found, l.InRow(figures, s.shelfLife(id)))
		}
	}
	return found
}
