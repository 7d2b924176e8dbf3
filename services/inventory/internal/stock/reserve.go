package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/sku"
)

const defaultHold = 30 * time.Minute

// Reserve holds stock for an order.
type Reserve struct {
	Order OrderKey
	Lines Lines
	// Demand is Lines expanded. If that failed, Unexpanded has the cause, which only a new order
	// is told: a repeat must replay whatever has happened to the mapping.
	Demand     []sku.Item
	Unexpanded error

	OrderTime time.Time
	// PlacedBy makes OrderTime only the earliest that the order can have been placed.
	PlacedBy        time.Time
	Expiry          Expiry
	Confirmed       bool
	AcceptShortfall bool
	PreOrder        bool
	Pinned          WarehouseID
	Placements      []Placement
	ShipToCountry   string
	SourceVersion   int64
	// Shipped is what had left before the order was reported, if anything had.
	Shipped *Ship
}

func (c *Reserve) Target() Target { return Target{Order: c.Order} }

func (c *Reserve) needs(b *Book, n *Needs) {
	if b.Reservations[c.Order] == nil {
		n.addCandidates(b, &Reservation{OrderKey: c.Order, Pinned: c.Pinned, ShipToCountry: c.ShipToCountry, Lines: c.Lines}, c.Demand)
		if len(c.Placements) > 0 {
			n.addPlacements(b, &Reservation{OrderKey: c.Order, ShipToCountry: c.ShipToCountry, Lines: c.Lines}, c.Placements)
		}
		if c.Shipped != nil {
			r := &Reservation{OrderKey: c.Order, Pinned: c.Pinned, ShipToCountry: c.ShipToCountry, Lines: c.Lines}
			c.Shipped.needsSources(b, r, n)
			n.addLotsOf(r, c.Shipped.Lines)
		}
	} else if c.Confirmed {
		c.confirmation().needs(b, n)
	}
}

func (c *Reserve) confirmation() Confirm {
	return Confirm{Order: c.Order, AcceptShortfall: c.AcceptShortfall}
}

func (c *Reserve) apply(s *step) error {
	if r := s.Reservations[c.Order]; r != nil {
		return c.repeat(s, r)
	}
	if err := cmp.Or(c.checkPin(s), c.Unexpanded); err != nil {
		return err
	}
	r := &Reservation{
		OrderKey: c.Order, State: StateConfirmed, Lines: c.Lines, FirstLines: c.Lines.fingerprint(), Pinned: c.Pinned,
		ShipToCountry: c.ShipToCountry,
		OrderTime:     cmp.Or(c.OrderTime, c.PlacedBy, s.Now), CreateTime: s.Now, SourceVersion: c.SourceVersion, PreOrder: c.PreOrder,
	}
	if !c.Confirmed {
		deadline, err := s.deadline(c.Expiry, defaultHold)
		if err != nil {
			return err
		}
		r.State, r.ExpireTime = StateHeld, deadline
	}
	s.reservation, s.cause, s.fact = r, CauseReserved, c.AcceptShortfall
	err := s.placeAsTold(r, c.Demand, c.Placements)
	if err != nil {
		return err
	}
	if err := c.checkPlacing(s, r); err != nil || c.Shipped == nil {
		return err
	}
	return c.Shipped.bookAndTrack(s, r)
}

func (c *Reserve) checkPin(s *step) error {
	switch {
	case c.Pinned == "":
		return nil
	case c.AcceptShortfall: // sold already, whatever the channel's list says
		return s.checkSellable(c.Pinned, "warehouse_id")
	default:
		return s.checkSellsFrom(s.Channels[c.Order.Channel], c.Pinned)
	}
}

func (c *Reserve) repeat(s *step, r *Reservation) error {
	switch {
	case r.State == StateReleased, r.State == StateExpired && !c.Confirmed:
		return &EndedError{Order: c.Order, State: r.State}
	case r.FirstLines != c.Lines.fingerprint():
		return &ConflictError{Order: c.Order, With: "other lines", Hint: "change them with AmendReservation"}
	case !r.meetsPin(c.Pinned):
		return &ConflictError{Order: c.Order, With: "another warehouse than " + string(c.Pinned), Hint: "repeat it as it was first sent, or without warehouse_id"}
	}
	s.outcome.Replayed = true
	if c.Confirmed {
		return c.confirmation().apply(s)
	}
	return nil
}

// meetsPin reports whether the reservation is what a Reserve with this pin asks for. One that was
// not pinned is, while all of it is in that warehouse.
func (r *Reservation) meetsPin(pin WarehouseID) bool {
	switch {
	case pin == "" || pin == r.Pinned || pin == r.FirstPin:
		return true
	case r.Pinned != "" || r.State == StateExpired: // which a payment would place afresh
		return false
	default:
		return !slices.ContainsFunc(r.Allocations, func(a Allocation) bool { return a.Warehouse != pin && a.Reserved+a.Shipped > 0 })
	}
}
