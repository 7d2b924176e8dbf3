package stock

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/sku"
)

// LotKey names a lot, however it is spelt.
type LotKey struct {
	SKU    sku.Master `json:"sku"`
	Folded lot.ID     `json:"lot"`
}

// KeyOfLot returns the key of a lot.
func KeyOfLot(master sku.Master, id lot.ID) LotKey { return LotKey{SKU: master, Folded: id.Folded()} }

// Compare orders keys as the database locks them.
func (k LotKey) Compare(other LotKey) int {
	return cmp.Or(cmp.Compare(k.SKU, other.SKU), cmp.Compare(k.Folded, other.Folded))
}

// Lot is what holds of a lot in every warehouse.
type Lot struct {
	SKU sku.Master `json:"sku"`
	// ID is spelt as it was first given. Rows, holdings and entries all use that spelling.
	ID     lot.ID   `json:"lot"`
	Expiry lot.Date `json:"expiry,omitzero"`
	Block  Block    `json:"block,omitzero"`
	// Contents is set for kits that Assemble has packed.
	Contents *Contents `json:"contents,omitzero"`
}

// Key returns the lot's key.
func (l Lot) Key() LotKey { return KeyOfLot(l.SKU, l.ID) }

// Block is a stop on a lot. The zero value is none.
type Block struct {
	Reason string    `json:"reason,omitzero"`
	Caller caller.ID `json:"caller,omitzero"`
	Time   time.Time `json:"time"`
	// Inherited means that it is the block of a lot inside these kits.
	Inherited bool `json:"inherited,omitzero"`
}

// IsZero reports whether there is no block.
func (b Block) IsZero() bool { return b.Time.IsZero() }

// LotState says whether a warehouse may sell a lot. In every state but LotSellable the lot is stopped.
type LotState string

const (
	LotSellable   LotState = "sellable"
	LotNearExpiry LotState = "near_expiry"
	LotExpired    LotState = "expired"
	LotBlocked    LotState = "blocked"
)

// ShelfLife is what a warehouse asks of expiry dates on one day.
type ShelfLife struct {
	Today lot.Date
	// Earliest is the first expiry date that it still sells.
	Earliest lot.Date
}

// ShelfLife returns what the warehouse asks at a moment.
func (w Warehouse) ShelfLife(now time.Time) ShelfLife {
	today := w.Today(now)
	return ShelfLife{Today: lot.DateOf(today), Earliest: lot.DateOf(today.AddDate(0, 0, w.MinShelfLifeDays))}
}

// State returns the lot's state in a warehouse that asks for life.
func (l Lot) State(life ShelfLife) LotState {
	switch {
	case !l.Block.IsZero():
		return LotBlocked
	case l.Expiry == "" || l.Expiry >= life.Earliest:
		return LotSellable
	case l.Expiry >= life.Today:
		return LotNearExpiry
	default:
		return LotExpired
	}
}

// compareByExpiry puts the first to expire first, then lots with no date, and last the units with no lot.
func (l Lot) compareByExpiry(other Lot) int {
	const last = "\xff" // which sorts after all text
	byDate := cmp.Compare(cmp.Or(l.Expiry, last), cmp.Or(other.Expiry, last))
	return cmp.Or(byDate, cmp.Compare(cmp.Or(l.ID, last), cmp.Or(other.ID, last)))
}

// lot returns a lot as the step has left it so far. Nothing is known of one that is not on record.
func (s *step) lot(master sku.Master, id lot.ID) Lot {
	known, _ := s.findLot(master, id)
	return known
}

func (s *step) findLot(master sku.Master, id lot.ID) (known Lot, found bool) {
	key := KeyOfLot(master, id)
	known, found = s.editedLots[key]
	if !found {
		known, found = s.Lots[key]
	}
	if !found {
		known = Lot{SKU: master, ID: id}
	}
	return known, found
}

// keepLot replaces a lot's record, if the step succeeds.
func (s *step) keepLot(l Lot) {
	if s.editedLots == nil {
		s.editedLots = map[LotKey]Lot{}
	}
	s.editedLots[l.Key()] = l
}

// identify returns the lot that a label names, and puts on record what the label adds.
func (s *step) identify(master sku.Master, label lot.Label) (lot.ID, error) {
	if label.Lot == "" {
		return "", nil
	}
	known, found := s.findLot(master, label.Lot)
	if label.Expiry != "" && known.Expiry != "" && label.Expiry != known.Expiry {
		return "", &LotConflictError{Lot: known, Given: label.Expiry}
	}
	if !found || label.Expiry != "" && known.Expiry == "" {
		known.Expiry = label.Expiry
		s.keepLot(known)
	}
	return known.ID, nil
}

func (s *step) shelfLife(id WarehouseID) ShelfLife { return s.Warehouses[id].ShelfLife(s.Now) }

// checkLotSellable refuses a lot that is stopped in a row's warehouse.
func (s *step) checkLotSellable(key RowKey, id lot.ID) error {
	if id == "" {
		return nil
	}
	known := s.lot(key.SKU, id)
	state := known.State(s.shelfLife(key.Warehouse))
	if state == LotSellable {
		return nil
	}
	return &LotStoppedError{Lot: known, Warehouse: key.Warehouse, State: state}
}

// addLot asks for the rows' lots and, if one is named, for that one even where it has no units.
func (n *Needs) addLot(master sku.Master, id lot.ID) {
	n.WithLots = true
	if id != "" {
		n.Lots = append(n.Lots, KeyOfLot(master, id))
	}
}
