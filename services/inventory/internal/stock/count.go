package stock

import "time"

// CountKey names a row and the moment when it was counted.
type CountKey struct {
	RowKey
	At time.Time
}

// Count sets physical to what was found on the shelf. It is a fact, so it may go below reserved.
type Count struct {
	Row             RowKey    `json:"row"`
	Counted         int64     `json:"counted"`
	At              time.Time `json:"at,omitzero"`
	ExpectedVersion *int64    `json:"expected_version,omitzero"`
}

func (c Count) Target() Target { return Target{Row: c.Row} }
func (Count) method() string   { return "CountStock" }

func (c Count) needs(_ *Book, n *Needs) {
	if !c.At.IsZero() {
		n.Counts = append(n.Counts, CountKey{c.Row, c.At})
	}
}

func (c Count) apply(s *step) error {
	s.cause, s.fact = CauseCounted, true
	at, err := s.past(c.At, "counted_at")
	if err != nil {
		return err
	}
	row := s.edit(c.Row)
	physical := c.Counted
	if at.IsZero() {
		at = s.Now
	} else if physical = c.rollForward(s, row); at.Before(row.CountedAt) {
		return &StaleCountError{Row: row.Row, Superseded: true}
	}
	if c.ExpectedVersion != nil && *c.ExpectedVersion != row.Version {
		return &StaleCountError{Row: row.Row}
	}
	row.CountedAt = at
	entry := within(c.Row, Outside, Free, physical-row.Physical, Owner{})
	entry.OccurredAt = at
	s.move(entry)
	return nil
}

// rollForward adds what entered and left the shelf after the count was taken.
func (c Count) rollForward(s *step, row *shelf) int64 {
	physical := c.Counted + s.MovedSince[CountKey{c.Row, c.At}]
	for _, m := range row.movements {
		if m.at.After(c.At) {
			physical += m.delta
		}
	}
	return max(0, physical)
}
