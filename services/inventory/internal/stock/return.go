package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Return takes shipped units back.
type Return struct {
	Order   OrderKey      `json:"order"`
	Good    []PartialLine `json:"good,omitzero"`
	Damaged []PartialLine `json:"damaged,omitzero"`
	// To is where the goods arrived, if not where they left.
	To         WarehouseID `json:"to,omitzero"`
	OccurredAt time.Time   `json:"occurred_at,omitzero"`
	Reason     string      `json:"reason,omitzero"`
}

func (c Return) Target() Target { return Target{Order: c.Order} }
func (Return) method() string   { return "ReturnReservation" }

func (c Return) needs(b *Book, n *Needs) {
	if r := b.Reservations[c.Order]; r != nil {
		for _, a := range r.Allocations {
			n.Rows = append(n.Rows, c.destination(a))
		}
	}
}

func (c Return) destination(a Allocation) RowKey { return RowKey{cmp.Or(c.To, a.Warehouse), a.SKU} }

func (c Return) apply(s *step) error {
	r, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	if c.To != "" {
		if _, err := s.Warehouse(c.To); err != nil {
			return err
		}
	}
	at, atErr := s.past(c.OccurredAt, "occurred_at")
	good, goodErr := s.portions(r, c.Good, "lines")
	damaged, damagedErr := s.portions(r, c.Damaged, "damaged_lines")
	if err := cmp.Or(atErr, goodErr, damagedErr); err != nil {
		return err
	}
	if len(good)+len(damaged) == 0 {
		if good = r.everything(unreturned); len(good) == 0 {
			return nil
		}
	}
	s.reason = c.Reason
	r = s.change(r, CauseReturned)
	// Lines that name a warehouse come first, so that the others cannot take their units.
	for _, named := range []bool{true, false} {
		if err := c.receive(s, r, naming(good, named), Free, at); err != nil {
			return err
		}
		if err := c.receive(s, r, naming(damaged, named), Damaged, at); err != nil {
			return err
		}
	}
	return nil
}

// naming returns the portions that name a warehouse, or those that do not.
func naming(portions []portion, named bool) []portion {
	return slices.DeleteFunc(slices.Clone(portions), func(p portion) bool { return (p.Warehouse != "") != named })
}

func (c Return) receive(s *step, r *Reservation, portions []portion, into Bucket, at time.Time) error {
	index, owner := r.index(), Owner{Order: r.OrderKey}
	for _, p := range portions {
		rest := spread(index.matching(p.RowKey), p.quantity, unreturned, func(a *Allocation, share int64) {
			to := c.destination(*a)
			s.move(Entry{SKU: a.SKU, Quantity: share, From: Place{a.Warehouse, Shipped}, To: Place{to.Warehouse, into}, Owner: owner, OccurredAt: at})
			if into == Free && s.Row(to).countedSince(at) {
				s.correct(to, -share, owner, at)
			}
			a.Returned += share
		})
		if rest > 0 {
			return &apierr.ExceededError{Holder: "order", SKU: p.SKU, Action: "return", Requested: p.quantity, Limit: p.quantity - rest}
		}
	}
	return nil
}
