package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Ship deducts units that leave the warehouse.
type Ship struct {
	Order OrderKey      `json:"order"`
	Lines []PartialLine `json:"lines,omitzero"`
	// Cumulative lines are totals shipped so far.
	Cumulative bool `json:"cumulative,omitzero"`
	// AlreadyShipped makes it a fact, recorded even where a shipment would be refused.
	AlreadyShipped bool      `json:"already_shipped,omitzero"`
	OccurredAt     time.Time `json:"occurred_at,omitzero"`
}

func (c Ship) Target() Target { return Target{Order: c.Order} }
func (Ship) method() string   { return "ShipReservation" }

func (c Ship) needs(b *Book, n *Needs) {
	r := b.Reservations[c.Order]
	n.addAllocated(r)
	if r != nil && c.AlreadyShipped {
		portions, _ := b.portions(r, c.Lines, "lines") // apply reports the error
		for _, p := range portions {
			n.Rows = append(n.Rows, b.likelySource(r, p))
		}
	}
}

func (c Ship) apply(s *step) error {
	r, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	at, err := s.past(c.OccurredAt, "occurred_at")
	if err != nil {
		return err
	}
	portions, err := c.portions(s, r)
	if err != nil || (len(portions) == 0 && (len(c.Lines) > 0 || r.total(shipped) > 0)) {
		return err // with no error, someone has reported all of this before
	}
	s.fact = c.AlreadyShipped
	objection := r.checkShippable()
	if objection != nil && !s.fact {
		return objection
	}
	if len(portions) == 0 {
		return apierr.Invalid("lines", "are needed, since order %s was released before its lines were known", c.Order)
	}

	parcel := parcel{step: s, r: s.change(r, CauseShipped), at: at, objection: objection}
	index := parcel.r.index()
	for _, p := range portions {
		if err := parcel.pack(index, p); err != nil {
			return err
		}
	}
	if parcel.objection != nil {
		if !s.fact {
			return parcel.objection
		}
		s.cause = CauseShippedIrregularly
	}
	parcel.r.closeIfDone()
	return nil
}

// portions returns what has yet to be deducted.
func (c Ship) portions(s *step, r *Reservation) ([]portion, error) {
	if len(c.Lines) == 0 {
		switch {
		case c.AlreadyShipped && r.State == StateExpired:
			return r.everything(lapsed), nil
		case c.AlreadyShipped && r.State == StateReleased:
			demand, err := r.Lines.Demand()
			whole := make([]portion, len(demand))
			for i, item := range demand {
				whole[i] = portion{RowKey{SKU: item.SKU}, item.Quantity}
			}
			return r.lessShipped(whole), err
		default:
			return r.everything(reserved), nil
		}
	}
	portions, err := s.portions(r, c.Lines, "lines")
	if c.Cumulative {
		portions = r.lessShipped(portions)
	}
	return portions, err
}

// lessShipped turns totals into what they add to the shipments on record.
func (r *Reservation) lessShipped(totals []portion) []portion {
	index := r.index()
	for i := range totals {
		totals[i].quantity -= sum(index.matching(totals[i].RowKey), shipped)
	}
	return slices.DeleteFunc(totals, func(p portion) bool { return p.quantity <= 0 })
}

func (r *Reservation) checkShippable() error {
	switch {
	case r.State == StateReleased || r.State == StateExpired:
		return &EndedError{Order: r.OrderKey, State: r.State}
	case r.Frozen:
		return &FrozenError{Order: r.OrderKey}
	case r.State == StateHeld:
		return &NotConfirmedError{Order: r.OrderKey}
	default:
		return nil
	}
}

// likelySource is the row that a portion came from if the order never held it.
func (b *Book) likelySource(r *Reservation, p portion) RowKey {
	return RowKey{cmp.Or(p.Warehouse, r.Pinned, b.Channels[r.Channel].Warehouses[0]), p.SKU}
}

// parcel is a shipment being booked.
type parcel struct {
	*step
	r  *Reservation
	at time.Time
	// objection is the first reason to refuse it, which a fact overrides.
	objection error
}

func (p *parcel) pack(index bySKU, wanted portion) error {
	allocations := index.matching(wanted.RowKey)
	open := sum(allocations, reserved)
	if !p.fact && wanted.quantity < open && !slices.ContainsFunc(allocations, func(a *Allocation) bool { return a.Reserved == open }) {
		return apierr.Invalid("lines", "must name the warehouse of %s, which order %s holds in several", wanted.SKU, p.r.OrderKey)
	}
	if wanted.quantity > open {
		p.objection = cmp.Or[error](p.objection, &apierr.ExceededError{Holder: "order", SKU: wanted.SKU, Action: "ship", Requested: wanted.quantity, Limit: open})
		if !p.fact {
			return p.objection
		}
	}
	rest := spread(allocations, wanted.quantity, reserved, func(a *Allocation, share int64) {
		p.deduct(a, Reserved, share)
		a.Reserved -= share
		a.Drawn = min(a.Drawn, a.Reserved)
	})
	// Beyond what the order holds, the units were those it had given back, or were never its own.
	rest = spread(allocations, rest, released, func(a *Allocation, share int64) {
		p.deduct(a, Free, share)
		a.Released, a.Lapsed = a.Released-share, max(0, a.Lapsed-share)
	})
	switch {
	case rest == 0:
	case len(allocations) > 0:
		p.deduct(allocations[0], Free, rest)
	default:
		p.deduct(index.at(p.likelySource(p.r, wanted)), Free, rest)
	}
	return nil
}

func (p *parcel) deduct(a *Allocation, from Bucket, quantity int64) {
	row, owner := p.Row(a.RowKey), Owner{Order: p.r.OrderKey}
	if row.countedSince(p.at) {
		p.correct(a.RowKey, quantity, owner, p.at)
	} else if quantity > row.Physical {
		p.objection = cmp.Or[error](p.objection, &InsufficientError{
			SKU: a.SKU, Requested: quantity, Available: row.Physical, Hint: "if the parcel has left anyway, say already_shipped",
		})
		p.correct(a.RowKey, quantity-row.Physical, owner, p.at)
	}
	entry := within(a.RowKey, from, Shipped, quantity, owner)
	entry.OccurredAt = p.at
	p.move(entry)
	a.Shipped += quantity
}
