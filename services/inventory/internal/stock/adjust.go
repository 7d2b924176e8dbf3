package stock

import "time"

// Adjust adds or removes units.
type Adjust struct {
	Row             RowKey    `json:"row"`
	Delta           int64     `json:"delta"`
	Reason          string    `json:"reason,omitzero"`
	OccurredAt      time.Time `json:"occurred_at,omitzero"`
	AcceptShortfall bool      `json:"accept_shortfall,omitzero"`
}

func (c Adjust) Target() Target    { return Target{Row: c.Row} }
func (Adjust) method() string      { return "AdjustStock" }
func (Adjust) needs(*Book, *Needs) {}

func (c Adjust) apply(s *step) error {
	s.cause, s.reason, s.fact = CauseAdjusted, c.Reason, c.AcceptShortfall
	at, err := s.past(c.OccurredAt, "occurred_at")
	if err != nil {
		return err
	}
	row := s.Row(c.Row)
	limit := row.Available()
	if c.AcceptShortfall {
		limit = row.Physical
	}
	if row.countedSince(at) {
		s.correct(c.Row, -c.Delta, Owner{}, at)
	} else if -c.Delta > limit {
		return &InsufficientError{SKU: c.Row.SKU, Requested: -c.Delta, Available: limit, Hint: "record a loss of reserved units with a count or accept_shortfall"}
	}
	entry := within(c.Row, Outside, Free, c.Delta, Owner{})
	entry.OccurredAt = at
	s.move(entry)
	return nil
}
