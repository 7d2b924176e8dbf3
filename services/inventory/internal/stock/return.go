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
	// AwaitInspection sets the good units aside.
	AwaitInspection bool `json:"await_inspection,omitzero"`
}

func (c Return) Target() Target { return Target{Order: c.Order} }
func (Return) method() string   { return "ReturnReservation" }

func (c Return) needs(b *Book, n *Needs) {
	if r := b.Reservations[c.Order]; r != nil {
		n.addLotsOf(r, slices.Concat(c.Good, c.Damaged))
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
	asShipped := r.kitReader(unreturned)
	c.Good = asShipped.read(c.Good)
	c.Damaged = asShipped.read(c.Damaged)
	good, goodErr := s.portions(r, c.Good, "lines")
	damaged, damagedErr := s.portions(r, c.Damaged, "damaged_lines")
	unknownLotErr := c.checkLotsKnown(s, r) // before they are put on record
	goodLots, goodLotsErr := s.lotsNamedIn(r, c.Good, "lines")
	damagedLots, damagedLotsErr := s.lotsNamedIn(r, c.Damaged, "damaged_lines")
	if err := cmp.Or(atErr, goodErr, damagedErr, unknownLotErr, goodLotsErr, damagedLotsErr); err != nil {
		return err
	}
	if len(good)+len(damaged) == 0 {
		if good = r.everything(unreturned); len(good) == 0 {
			return nil
		}
	}
	s.reason = c.Reason
	r = s.change(r, CauseReturned)
	goodTo := intake{bucket: Free, lots: goodLots, at: at}
	if c.AwaitInspection {
		goodTo.bucket = SetAside
	}
	// Lines that name a warehouse come first, so that the others cannot take their units.
	for _, named := range []bool{true, false} {
		err = c.receive(s, r, naming(good, named), goodTo)
		if err != nil {
			return err
		}
		err = c.receive(s, r, naming(damaged, named), intake{bucket: Damaged, lots: damagedLots, at: at})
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
		rest := spread(index.matching(p.RowKey), p.quantity, unreturned, func(a *Allocation, share int64) {
			to := Place{c.destination(*a).Warehouse, into.bucket}
			for _, part := range into.lots.take(a.RowKey, share) {
				s.forward(Entry{SKU: a.SKU, From: Place{a.Warehouse, Shipped}, To: to, Owner: owner, OccurredAt: into.at}, a.takeBack(part))
			}
			a.Returned += share
		})
		if rest > 0 {
			return &apierr.ExceededError{Holder: "order", SKU: p.SKU, Action: "return", Requested: p.quantity, Limit: p.quantity - rest}
		}
	}
	return nil
}
