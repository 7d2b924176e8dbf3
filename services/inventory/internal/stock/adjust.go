package stock

import (
	"cmp"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
)

// Adjust adds or removes units.
type Adjust struct {
	Row             RowKey    `json:"row"`
	Delta           int64     `json:"delta"`
	Reason          string    `json:"reason,omitzero"`
	OccurredAt      time.Time `json:"occurred_at,omitzero"`
	AcceptShortfall bool      `json:"accept_shortfall,omitzero"`
	lot.Label
}

func (c Adjust) Target() Target { return Target{Row: c.Row} }
func (Adjust) method() string   { return "AdjustStock" }

func (c Adjust) needs(_ *Book, n *Needs) {
	n.addLot(c.Row.SKU, c.Lot)
	if c.Delta < 0 {
		n.addDepartures(c.OccurredAt, c.Row)
	}
}

func (c Adjust) apply(s *step) error {
	s.cause, s.reason, s.fact = CauseAdjusted, c.Reason, c.AcceptShortfall
	at, atErr := s.past(c.OccurredAt, "occurred_at")
	id, lotErr := s.identify(c.Row.SKU, c.Label)
	err := cmp.Or(atErr, lotErr)
	if err != nil {
		return err
	}
	e := within(c.Row, Outside, Free, c.Delta, Owner{})
	e.Lot, e.OccurredAt = id, at
	if c.Delta > 0 {
		s.arrive(e)
		return nil
	}
	e.From, e.To, e.Quantity = e.To, e.From, -c.Delta
	return s.lose(e, "record a loss of reserved units with a count or accept_shortfall")
}

// lose takes sellable units off a shelf. Only a fact takes those that are reserved.
func (s *step) lose(e Entry, hint string) error {
	row := s.shelf(RowKey{e.From.Warehouse, e.SKU})
	counted := row.countedSince(e.OccurredAt)
	limit := row.Available()
	if s.fact {
		limit = row.Physical
	}
	limit += row.lot(e.Lot).Blocked
	if e.Lot == "" {
		limit += s.seenToGo(row, e)
	}
	if e.Quantity > limit && !counted && !row.lot(e.Lot).countedSince(e.OccurredAt) {
		return &InsufficientError{SKU: e.SKU, Requested: e.Quantity, Available: limit, Hint: hint}
	}
	return s.leave(departure{Entry: e, counted: counted, loss: true, asThen: true}).objection
}
