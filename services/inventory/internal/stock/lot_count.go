package stock

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
)

// CountedLot is what a count found of one lot.
type CountedLot struct {
	lot.Label
	Counted int64 `json:"counted"`
}

// LotMovement is the net movement of a lot's units after some time, without counts and corrections.
// Of the units with no lot, only SetAside is kept.
type LotMovement struct {
	Sellable, Blocked, SetAside int64
}

// breakdown is how many units of each lot a shelf has, blocked or not. The empty id is for those with no lot.
type breakdown map[lot.ID]int64

func (b breakdown) total() (units int64) {
	for _, quantity := range b {
		units += quantity
	}
	return units
}

func (row *shelf) breakdown() breakdown {
	booked := breakdown{"": row.lot("").Physical}
	for _, id := range row.lotIDs() {
		booked[id] = row.lot(id).onShelf()
	}
	return booked
}

// lastCount returns the row, with the time of the latest count of any units that c counts.
func (c Count) lastCount(s *step, row *shelf) Row {
	last, ids := row.Row, row.lotIDs()
	if c.Lot != "" {
		ids = []lot.ID{s.lot(row.SKU, c.Lot).ID}
	}
	for _, id := range ids {
		if at := row.lot(id).CountedAt; at.After(last.CountedAt) {
			last.CountedAt = at
		}
	}
	return last
}

// countLots is a count that names lots: all of the row's, or one.
func (c Count) countLots(s *step, row *shelf) error {
	booked := row.breakdown()
	found, named, err := c.foundLots(s, row, maps.Clone(booked))
	if err != nil {
		return err
	}
	if c.Opening && s.hasHistory(row) {
		return c.addLotsToHistory(s, row, booked, found)
	}
	at := cmp.Or(c.At, s.Now)
	s.bookBreakdown(row.RowKey, booked, found, at)
	row = s.edit(c.Row)
	for _, id := range named {
		figures := row.lot(id)
		figures.CountedAt = at
		row.changeLot(figures)
	}
	if c.Lot == "" {
		row.CountedAt, row.Figure = at, Figure{}
	}
	return nil
}

// addLotsToHistory takes from a count with no time only what cannot be out of date: which lots the
// units with no lot are of, as long as it agrees with the row in all else.
func (c Count) addLotsToHistory(s *step, row *shelf, booked, found breakdown) error {
	agrees := found.total() == booked.total()
	for id, quantity := range booked {
		agrees = agrees && (id == "" || found[id] >= quantity)
	}
	if !agrees {
		return &HistoryError{Row: row.Row, Turnover: s.turnover(row)}
	}
	s.bookBreakdown(row.RowKey, booked, found, s.Now)
	return nil
}

// foundLots returns what the shelf must have now, and the lots that the count speaks of.
func (c Count) foundLots(s *step, row *shelf, booked breakdown) (found breakdown, named []lot.ID, err error) {
	moved := c.movedByLot(s, row)
	if c.Lot != "" {
		return c.foundOneLot(s, row, booked, moved)
	}
	found = moved
	found[""] += c.Counted
	for _, counted := range c.Lots {
		id, err := s.identify(c.Row.SKU, counted.Label)
		if err != nil {
			return nil, nil, err
		}
		found[id] += counted.Counted
		found[""] -= counted.Counted
	}
	s.coverDeficits(row, found)
	found.leaveOut(c.setAsideThen(s, row), booked)
	maps.Insert(booked, maps.All(found))
	delete(booked, "")
	return found, slices.Sorted(maps.Keys(booked)), nil
}

func (c Count) foundOneLot(s *step, row *shelf, found, moved breakdown) (breakdown, []lot.ID, error) {
	id, err := s.identify(c.Row.SKU, c.Label)
	if err != nil {
		return nil, nil, err
	}
	onShelf := max(0, c.Counted+moved[id])
	onShelf -= min(max(0, onShelf-found[id]), c.setAsideThen(s, row)[id])
	gain := onShelf - found[id]
	if gain > found[""] && moved[""] < 0 {
		return nil, nil, apierr.Invalid("lot", "cannot be counted alone, since %d units of %s with no lot have left after the count: count the whole row, with lots", -moved[""], row.SKU)
	}
	found[id] = onShelf
	found[""] -= min(found[""], max(0, gain))
	return found, []lot.ID{id}, nil
}

// coverDeficits deals with lots of which more has left since the count than it found. Those units
// were booked by assumption, so they were of the other lots.
func (s *step) coverDeficits(row *shelf, found breakdown) {
	var deficit int64
	var lots []Lot
	for id, quantity := range found {
		deficit += max(0, -quantity)
		found[id] = max(0, quantity)
		lots = append(lots, s.lot(row.SKU, id))
	}
	slices.SortFunc(lots, Lot.compareByExpiry)
	life := s.shelfLife(row.Warehouse)
	for _, l := range lots {
		if l.State(life) == LotSellable {
			share := min(deficit, found[l.ID])
			found[l.ID] -= share
			deficit -= share
		}
	}
}

// movedByLot is what has entered and left the shelf after the count was taken.
func (c Count) movedByLot(s *step, row *shelf) breakdown {
	moved := breakdown{"": c.onShelf(s, row) - c.Counted}
	for id, movement := range c.lotMovements(s, row) {
		moved[id] += movement.Sellable + movement.Blocked
		moved[""] -= movement.Sellable
	}
	return moved
}

// lotMovements adds this batch's movements to those on record.
func (c Count) lotMovements(s *step, row *shelf) map[lot.ID]LotMovement {
	movements := s.LotsMovedSince[CountKey{c.Row, c.At}]
	if c.At.IsZero() || !row.dirty {
		return movements
	}
	movements = maps.Collect(maps.All(movements))
	add := func(id lot.ID, place Place, quantity int64) {
		movement := movements[id]
		switch {
		case place.Warehouse != row.Warehouse:
			return
		case place.Bucket == SetAside:
			movement.SetAside += quantity
		case id == "":
			return
		case place.Bucket.onShelf():
			movement.Sellable += quantity
		case place.Bucket == Blocked:
			movement.Blocked += quantity
		default:
			return
		}
		movements[id] = movement
	}
	for _, e := range s.changes.Entries {
		if e.SKU == row.SKU && e.OccurredAt.After(c.At) && e.Cause.movesGoods() {
			add(e.Lot, e.From, -e.Quantity)
			add(e.Lot, e.To, e.Quantity)
		}
	}
	return movements
}

// withoutBlocked is for a count that names no lot, and so may or may not have the blocked units in it.
// It returns the physical nearest to the books that either reading allows.
func (c Count) withoutBlocked(s *step, row *shelf, found int64) int64 {
	ifCounted := found - row.Blocked - c.setAsideThen(s, row).total()
	for _, movement := range c.lotMovements(s, row) {
		ifCounted += movement.Blocked
	}
	least, most := min(found, ifCounted), max(found, ifCounted)
	return min(max(row.Physical, least), most)
}

// bookBreakdown books the difference between what the books have and what was found.
func (s *step) bookBreakdown(key RowKey, booked, found breakdown, at time.Time) {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(booked)), maps.Keys(found))
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		gain := found[id] - booked[id]
		blocked := min(max(0, -gain), s.shelf(key).lot(id).Blocked)
		s.bookCounted(key, drawn{source{id, Blocked}, -blocked}, at, false)
		s.bookCounted(key, drawn{source{id, Free}, gain + blocked}, at, false)
	}
}

// bookCounted books what a count found more, or less.
func (s *step) bookCounted(key RowKey, gain drawn, at time.Time, assumed bool) {
	e := within(key, Outside, gain.bucket, gain.quantity, Owner{})
	e.Lot, e.LotAssumed, e.OccurredAt = gain.lot, assumed, at
	s.move(e)
}
