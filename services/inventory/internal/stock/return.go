package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Return takes shipped units back, as the warehouse that has received them reports it.
type Return struct {
	Order   OrderKey      `json:"order"`
	Good    []PartialLine `json:"good,omitzero"`
	Damaged []PartialLine `json:"damaged,omitzero"`
	Arrival
	// AwaitInspection sets the good units aside.
	AwaitInspection bool `json:"await_inspection,omitzero"`
}

func (c Return) Target() Target { return Target{Order: c.Order} }
func (Return) method() string   { return "ReturnReservation" }

func (c Return) needs(b *Book, n *Needs) {
	if r := b.Reservations[c.Order]; r != nil {
		n.addLotsOf(r, slices.Concat(c.Good, c.Damaged))
		c.Arrival.needs(r, n)
	}
}

// Arrival is where and when returned goods came in.
type Arrival struct {
	// To is where the goods arrived, if not where they left.
	To         WarehouseID `json:"to,omitzero"`
	OccurredAt time.Time   `json:"occurred_at,omitzero"`
	Reason     string      `json:"reason,omitzero"`
}

func (c Arrival) destination(a Allocation) RowKey { return RowKey{cmp.Or(c.To, a.Warehouse), a.SKU} }

func (c Arrival) needs(r *Reservation, n *Needs) {
	for _, a := range r.Allocations {
		c.needsRow(c.destination(a), n)
		for _, u := range a.Unconfirmed {
			row := RowKey{u.To.Warehouse, a.SKU}
			c.needsRow(row, n)
			n.Gains = append(n.Gains, CountKey{row, u.At})
		}
	}
}

func (c Arrival) needsRow(row RowKey, n *Needs) {
	n.Rows = append(n.Rows, row)
	if !c.OccurredAt.IsZero() {
		n.Gains = append(n.Gains, CountKey{row, c.OccurredAt})
	}
}

// checked returns the arrival with a time that has passed, or with none.
func (c Arrival) checked(s *step) (_ Arrival, err error) {
	if c.To != "" {
		_, err = s.Warehouse(c.To)
	}
	if err == nil {
		c.OccurredAt, err = s.past(c.OccurredAt, "occurred_at")
	}
	return c, err
}

// unreported is what a warehouse can still report as having come back.
func unreported(a *Allocation) int64 { return unconfirmed(a) + unreturned(a) }

// asReturned reads lines in the form of the kits that a total has brought back, and beyond those as they left.
func (r *Reservation) asReturned(good, damaged []PartialLine) (_, _ []PartialLine) {
	if r.total(unconfirmed) > 0 {
		asTotalled := r.kitReader(unconfirmed)
		good = asTotalled.read(good)
		damaged = asTotalled.read(damaged)
	}
	asShipped := r.kitReader(unconfirmed, unreturned)
	good = asShipped.read(good)
	return good, asShipped.read(damaged)
}

func (c Return) apply(s *step) error {
	r, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	c.Arrival, err = c.checked(s)
	if err != nil {
		return err
	}
	c.Good, c.Damaged = r.asReturned(c.Good, c.Damaged)
	good, goodErr := s.portions(r, c.Good, "lines")
	damaged, damagedErr := s.portions(r, c.Damaged, "damaged_lines")
	unknownLotErr := c.checkLotsKnown(s, r) // before they are put on record
	goodLots, goodLotsErr := s.lotsNamedIn(r, c.Good, "lines")
	damagedLots, damagedLotsErr := s.lotsNamedIn(r, c.Damaged, "damaged_lines")
	if err := cmp.Or(goodErr, damagedErr, unknownLotErr, goodLotsErr, damagedLotsErr); err != nil {
		return err
	}
	if len(good)+len(damaged) == 0 {
		good = r.everything(unreported)
	}
	if len(good)+len(damaged) == 0 {
		return nil
	}
	s.reason = c.Reason
	r = s.change(r, CauseReturned)
	goodTo := intake{bucket: Free, lots: goodLots, at: c.OccurredAt}
	if c.AwaitInspection {
		goodTo.bucket = SetAside
	}
	// Lines that name a warehouse come first, so that the others cannot take their units.
	for _, named := range []bool{true, false} {
		err = c.receive(s, r, naming(good, named), goodTo)
		if err != nil {
			return err
		}
		err = c.receive(s, r, naming(damaged, named), intake{bucket: Damaged, lots: damagedLots, at: c.OccurredAt})
		if err != nil {
			return err
		}
	}
	return nil
}

// checkLotsKnown keeps a mistyped lot from going on sale, where no expiry or recall would reach it.
func (c Return) checkLotsKnown(s *step, r *Reservation) error {
	if c.AwaitInspection || !slices.ContainsFunc(c.Good, PartialLine.NamesLot) {
		return nil
	}
	ordered, index := r.Lines.byListing(), r.index()
	for _, line := range c.Good {
		part, ok := partOf(line, ordered)
		if !ok || !line.NamesLot() {
			continue
		}
		_, known := s.findLot(part.SKU, line.Lot)
		var got []Share
		for _, a := range index.matching(RowKey{SKU: part.SKU}) {
			got = append(got, a.shippedShares()...)
		}
		if !known && len(got) > 0 && !slices.ContainsFunc(got, ofLot("")) {
			return apierr.Invalid("lines", "name lot %s of %s, which is not on record, and order %s got lot %s: check the lot, or have the goods await inspection",
				line.Lot, part.SKU, r.OrderKey, got[0].Lot)
		}
	}
	return nil
}

// intake is where and when some returned units are put, and the lots that were named for them.
type intake struct {
	bucket Bucket
	lots   namedLots
	at     time.Time
}

// naming returns the portions that name a warehouse, or those that do not.
func naming(portions []portion, named bool) []portion {
	return slices.DeleteFunc(slices.Clone(portions), func(p portion) bool { return (p.Warehouse != "") != named })
}

func (c Return) receive(s *step, r *Reservation, portions []portion, into intake) error {
	index, owner := r.index(), Owner{Order: r.OrderKey}
	for _, p := range portions {
		allocations := index.matching(p.RowKey)
		rest := spread(allocations, p.quantity, unconfirmed, func(a *Allocation, share int64) {
			for _, part := range into.lots.take(a.RowKey, share) {
				c.confirm(s, a, part, into)
			}
		})
		rest = spread(allocations, rest, unreturned, func(a *Allocation, share int64) {
			e := Entry{SKU: a.SKU, From: Place{a.Warehouse, Shipped}, To: Place{c.destination(*a).Warehouse, into.bucket}, Owner: owner, OccurredAt: into.at}
			for _, part := range into.lots.take(a.RowKey, share) {
				for _, back := range a.takeBack(part) {
					e.Lot, e.LotAssumed, e.Quantity = back.Lot, back.Assumed, back.Quantity
					s.takeIn(e)
				}
			}
			a.Returned += share
		})
		if rest > 0 {
			return &apierr.ExceededError{Holder: "order", SKU: p.SKU, Action: "return", Requested: p.quantity, Limit: p.quantity - rest}
		}
	}
	return nil
}
