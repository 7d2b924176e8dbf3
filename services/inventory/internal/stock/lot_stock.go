package stock

import (
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
)

// maxRowLots is how many lots a row may have units of. Every shipment from the row reads them all.
const maxRowLots = 1000

// LotFigures are a part of a row's figures. What is left of those once every lot has its part has no lot.
type LotFigures struct {
	Physical int64 `json:"physical,omitzero"`
	Blocked  int64 `json:"blocked,omitzero"`
	SetAside int64 `json:"set_aside,omitzero"`
	Damaged  int64 `json:"damaged,omitzero"`
	Incoming int64 `json:"incoming,omitzero"`
}

// of returns the figure that counts a bucket, which must be in the row.
func (f *LotFigures) of(bucket Bucket) *int64 {
	switch bucket {
	case Free, Reserved:
		return &f.Physical
	case Blocked:
		return &f.Blocked
	case SetAside:
		return &f.SetAside
	case Damaged:
		return &f.Damaged
	default:
		return &f.Incoming
	}
}

// onShelf is what a count of the lot would find. Nobody has to move a lot for it to be blocked.
func (f LotFigures) onShelf() int64 { return f.Physical + f.Blocked }

// LotStock is one lot in one row.
type LotStock struct {
	RowKey
	Lot lot.ID `json:"lot"`
	LotFigures
	// StopTime is when the row first took the lot for stopped. It is zero while it is sellable.
	StopTime time.Time `json:"-"`
	// CountedAt is the time of the last count that named it.
	CountedAt time.Time `json:"-"`
}

// countedSince is Row.countedSince for the counts that named the lot.
func (l LotStock) countedSince(at time.Time) bool { return !at.IsZero() && !at.After(l.CountedAt) }

// rowLots breaks down a row. It has every lot with units, and those without that a command names.
type rowLots struct {
	byID    map[lot.ID]LotStock
	total   LotFigures
	changed map[lot.ID]bool
	// touched is whether the step that edits the row has changed any.
	touched bool
}

func (r *rowLots) clone() *rowLots {
	if r == nil {
		return nil
	}
	return &rowLots{byID: maps.Clone(r.byID), total: r.total, changed: maps.Clone(r.changed)}
}

// PutLotStock loads a lot's figures, after its row.
func (b *Book) PutLotStock(l LotStock) {
	row := b.rows[l.RowKey]
	if row != nil {
		row.putLot(l)
	}
}

// shelfWithLots panics if no command asked for lots, since the row would then seem to have none.
func (b *Book) shelfWithLots(key RowKey) *shelf {
	if b.lotsUnread {
		panic("lots were not loaded: " + string(key.Warehouse) + "/" + string(key.SKU))
	}
	return b.shelf(key)
}

func (row *shelf) putLot(l LotStock) {
	if row.lots == nil {
		row.lots = &rowLots{byID: map[lot.ID]LotStock{}, changed: map[lot.ID]bool{}}
	}
	before := row.lots.byID[l.Lot]
	for _, bucket := range []Bucket{Free, Blocked, SetAside, Damaged, InTransit} {
		*row.lots.total.of(bucket) += *l.of(bucket) - *before.of(bucket)
	}
	row.lots.byID[l.Lot] = l
}

// changeLot is for a row that is being edited.
func (row *shelf) changeLot(l LotStock) {
	row.putLot(l)
	row.lots.changed[l.Lot] = true
	row.lots.touched = true
}

// lot returns a lot's figures. Those of the empty id are of the units that have no lot.
func (row *shelf) lot(id lot.ID) LotStock {
	var all rowLots
	if row.lots != nil {
		all = *row.lots
	}
	found := all.byID[id]
	found.RowKey, found.Lot = row.RowKey, id
	if id == "" {
		found.Physical = row.Physical - all.total.Physical
		found.SetAside = row.SetAside - all.total.SetAside
		found.Damaged = row.Damaged - all.total.Damaged
		found.Incoming = row.Incoming - all.total.Incoming
	}
	return found
}

// units is how many of a lot a bucket's figure counts.
func (row *shelf) units(id lot.ID, bucket Bucket) int64 {
	figures := row.lot(id)
	return *figures.of(bucket)
}

func (row *shelf) lotIDs() []lot.ID {
	if row.lots == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(row.lots.byID))
}

func (row *shelf) changedLots() (changed []LotStock) {
	if row.lots == nil {
		return nil
	}
	for id := range row.lots.changed {
		changed = append(changed, row.lots.byID[id])
	}
	return changed
}

func (r *rowLots) withUnits() (lots int) {
	if r == nil {
		return 0
	}
	for _, l := range r.byID {
		if l.LotFigures != (LotFigures{}) {
			lots++
		}
	}
	return lots
}

// checkLotCount refuses a step that takes a row past maxRowLots.
func (s *step) checkLotCount() error {
	for i := range s.saved {
		saved := &s.saved[i]
		lots := saved.live.lots.withUnits()
		if lots > maxRowLots && lots > saved.before.lots.withUnits() {
			return apierr.Invalid("lot", "would give %s %d lots in %s, and the limit is %d: a lot is a batch of units, not a serial number",
				saved.live.SKU, lots, saved.live.Warehouse, maxRowLots)
		}
	}
	return nil
}
