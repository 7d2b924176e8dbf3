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
	// OccurredAfter makes OccurredAt only the latest that the parcel can have left.
	OccurredAfter time.Time `json:"occurred_after,omitzero"`
	// From keeps a shipment with no lines to the order's part in these warehouses.
	From     []WarehouseID `json:"from,omitzero"`
	Tracking Tracking      `json:"tracking,omitzero"`
}

func (c Ship) Target() Target { return Target{Order: c.Order} }
func (Ship) method() string   { return "ShipReservation" }

func (c Ship) needs(b *Book, n *Needs) {
	r := b.Reservations[c.Order]
	earlier := len(n.Rows)
	n.addAllocated(r)
	if r == nil {
		return
	}
	n.addLotsOf(r, c.Lines)
	if c.AlreadyShipped {
		c.needsSources(b, r, n)
	}
	n.addDepartures(c.OccurredAt, n.Rows[earlier:]...)
}

// needsSources asks for the rows that the parcel may have left although the order did not hold them.
func (c Ship) needsSources(b *Book, r *Reservation, n *Needs) {
	if _, known := b.Channels[r.Channel]; !known {
		return
	}
	portions, _ := b.portions(r, c.Lines, "lines") // apply reports the error
	for _, p := range portions {
		n.Rows = append(n.Rows, b.likelySource(r, p))
	}
	c.needsKitSources(b, r, n)
}

func (c Ship) apply(s *step) error {
	before, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	return c.bookAndTrack(s, before)
}

func (c Ship) book(s *step, before *Reservation) error {
	at, err := s.past(c.OccurredAt, "occurred_at")
	if err != nil {
		return err
	}
	if !c.findsPart(before) {
		return &WrongWarehouseError{Order: c.Order, Warehouses: c.From}
	}
	s.fact = c.AlreadyShipped
	r := s.change(before, CauseShipped)
	p := &parcel{step: s, r: r, index: r.index(), at: at, after: c.OccurredAfter, hasLeft: c.AlreadyShipped}
	p.dropSurplus()
	c.Lines = p.asHeld(c.Lines, c.Cumulative)
	p.lots, err = s.lotsNamedIn(r, c.Lines, "lines")
	if err != nil {
		return err
	}
	if c.Cumulative {
		p.lotTotals, p.lots = p.lots, p.lotsBeyondRecord(p.lots)
	}

	portions, err := c.portions(p)
	if err != nil {
		return err
	}
	if len(portions) == 0 && (len(c.Lines) > 0 || r.total(shipped) > 0) {
		return p.closeAsRepeat(before)
	}
	p.objection = cmp.Or(before.checkShippable(), p.objection)
	if p.objection != nil && !p.hasLeft {
		return p.objection
	}
	if len(portions) == 0 {
		return apierr.Invalid("lines", "are needed, since order %s was released before its lines were known", c.Order)
	}
	if err := p.pack(portions); err != nil {
		return err
	}
	p.dropOtherForm()
	return p.close()
}

// portions returns what has yet to be deducted.
func (c Ship) portions(p *parcel) ([]portion, error) {
	p.placed = len(c.Lines) > 0 || len(c.From) > 0
	if len(c.Lines) == 0 {
		portions, err := c.remainder(p)
		return c.ownPart(p, portions), err
	}
	portions, err := p.portions(p.r, c.Lines, "lines")
	if c.Cumulative {
		totals := portions
		portions = p.beyondRecord(totals)
		p.retractOtherForm(totals, portions)
	}
	return portions, err
}

// remainder is all that the order has yet to ship.
func (c Ship) remainder(p *parcel) ([]portion, error) {
	switch {
	case c.AlreadyShipped && p.r.State == StateExpired:
		return p.r.everything(lapsed), nil
	case c.AlreadyShipped && p.r.State == StateReleased:
		whole, err := p.portions(p.r, p.asHeld(p.r.Lines.inFull(), true), "lines")
		return p.beyondRecord(whole), err
	default:
		return p.r.everything(reserved), nil
	}
}

// findsPart reports whether the order has anything to do with the warehouses that it is to leave.
func (c Ship) findsPart(r *Reservation) bool {
	if len(c.From) == 0 || len(r.Allocations) == 0 {
		return true
	}
	return slices.ContainsFunc(r.Allocations, func(a Allocation) bool {
		ended := r.State == StateReleased && a.Released > 0
		return slices.Contains(c.From, a.Warehouse) && (ended || a.Reserved+a.Shipped+a.Lapsed > 0)
	})
}

// ownPart is as much of the remainder as the warehouses that it is to leave hold, or once held.
func (c Ship) ownPart(p *parcel, remainder []portion) (part []portion) {
	if len(c.From) == 0 {
		return remainder
	}
	had := func(a *Allocation) int64 {
		if !slices.Contains(c.From, a.Warehouse) {
			return 0
		}
		return a.Reserved + a.Released
	}
	for _, whole := range remainder {
		spread(p.index.matching(whole.RowKey), whole.quantity, had, func(a *Allocation, share int64) {
			part = append(part, portion{a.RowKey, share})
		})
	}
	return part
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
	return RowKey{cmp.Or(p.Warehouse, r.Pinned, b.Route(r.Channel, r.ShipToCountry)[0]), p.SKU}
}
