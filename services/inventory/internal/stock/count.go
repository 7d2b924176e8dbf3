package stock

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
)

// CountKey names a row and the moment when it was counted.
type CountKey struct {
	RowKey
	At time.Time
}

// Turnover is what has entered and left a shelf since its last count, or ever if it has had none.
type Turnover struct {
	Arrived, Left int64
	// Last is when the latest of it happened.
	Last time.Time
}

// Count sets physical to what was found on the shelf. It is a fact, so it may go below reserved.
type Count struct {
	Row             RowKey    `json:"row"`
	Counted         int64     `json:"counted"`
	At              time.Time `json:"at,omitzero"`
	ExpectedVersion *int64    `json:"expected_version,omitzero"`
	// Opening limits the count to a row that has no history which it could undo.
	Opening bool `json:"opening,omitzero"`
	// LeftToSell means that Counted leaves out the units of open orders. It may then be below zero.
	LeftToSell bool `json:"left_to_sell,omitzero"`
	// Label is set if only that lot was counted. Lots break down a count of the whole row.
	lot.Label
	Lots []CountedLot `json:"lots,omitzero"`
}

func (c Count) Target() Target { return Target{Row: c.Row} }
func (Count) method() string   { return "CountStock" }

func (c Count) needs(_ *Book, n *Needs) {
	n.addLot(c.Row.SKU, c.Lot)
	for _, counted := range c.Lots {
		n.addLot(c.Row.SKU, counted.Lot)
	}
	if c.Opening || c.LeftToSell {
		n.Turnovers = append(n.Turnovers, c.Row)
	}
	switch {
	case c.At.IsZero():
	case c.LeftToSell:
		n.Figures = append(n.Figures, CountKey{c.Row, c.At})
	default:
		n.Counts = append(n.Counts, CountKey{c.Row, c.At})
	}
}

func (c Count) apply(s *step) error {
	s.cause, s.fact = CauseCounted, true
	at, err := s.past(c.At, "counted_at")
	if err != nil {
		return err
	}
	c.At = at
	row := s.shelf(c.Row)
	last := c.lastCount(s, row)
	if !at.IsZero() && at.Before(last.CountedAt) {
		return &StaleCountError{Row: last, Superseded: true}
	}
	if c.ExpectedVersion != nil && *c.ExpectedVersion != row.Version {
		return &StaleCountError{Row: row.Row}
	}
	if c.Lot != "" || len(c.Lots) > 0 {
		return c.countLots(s, row)
	}

	found := c.onShelf(s, row)
	if c.LeftToSell {
		found = c.behindFigure(s, row)
	}
	found = c.withoutBlocked(s, row, found)
	if (c.Opening || c.LeftToSell) && s.hasHistory(row) {
		switch {
		case max(0, found) == row.Physical:
			return nil // it tells nothing new, so the last count stands
		case c.Opening:
			return &HistoryError{Row: row.Row, Turnover: s.turnover(row)}
		}
	}
	c.record(s, found)
	return nil
}

// onShelf adds what entered and left the shelf after the count was taken.
func (c Count) onShelf(s *step, row *shelf) int64 {
	if c.At.IsZero() {
		return c.Counted
	}
	return c.Counted + s.movedSince(row, c.At)
}

// movedSince adds this batch's movements to those on record.
func (s *step) movedSince(row *shelf, at time.Time) int64 {
	units := s.MovedSince[CountKey{row.RowKey, at}]
	for _, m := range row.movements {
		if m.at.After(at) {
			units += m.delta
		}
	}
	return units
}

func (c Count) record(s *step, found int64) {
	row := s.edit(c.Row)
	row.CountedAt = cmp.Or(c.At, s.Now)
	row.Figure = Figure{}
	if c.LeftToSell {
		row.Figure = Figure{LeftToSell: true, Oversold: max(0, -found)}
	}
	gain := max(0, found) - row.Physical
	if gain > 0 {
		s.bookCounted(c.Row, drawn{source{bucket: Free}, gain}, row.CountedAt, false)
		return
	}
	losses, _ := row.drawFrom(s.noLotFirst(row, Free), -gain)
	for _, loss := range losses {
		s.bookCounted(c.Row, drawn{loss.source, -loss.quantity}, row.CountedAt, loss.lot != "")
	}
}

// hasHistory reports whether the row was ever counted, or had units enter or leave its shelf.
func (s *step) hasHistory(row *shelf) bool {
	return !row.CountedAt.IsZero() || s.turnover(row) != Turnover{}
}

// turnover adds this batch's movements to those on record.
func (s *step) turnover(row *shelf) Turnover {
	t := s.Turnovers[row.RowKey]
	for _, m := range row.movements {
		t.Arrived += max(0, m.delta)
		t.Left += max(0, -m.delta)
		if m.at.After(t.Last) {
			t.Last = m.at
		}
	}
	return t
}
