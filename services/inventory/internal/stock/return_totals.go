package stock

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

// ReturnTotals says how much of an order has come back in all, as a marketplace does.
type ReturnTotals struct {
	Order OrderKey `json:"order"`
	// Uninspected is beside Good.
	Good        []PartialLine `json:"good,omitzero"`
	Uninspected []PartialLine `json:"uninspected,omitzero"`
	// Arrival is where and when the units arrived that the totals add.
	Arrival
	// AcceptUnrecorded takes in units beyond those that the order has shipped, even if it has no reservation.
	AcceptUnrecorded bool `json:"accept_unrecorded,omitzero"`
}

func (c ReturnTotals) Target() Target { return Target{Order: c.Order} }
func (ReturnTotals) method() string   { return "ReturnReservation/cumulative" }

func (c ReturnTotals) needs(b *Book, n *Needs) {
	r := cmp.Or(b.Reservations[c.Order], &Reservation{OrderKey: c.Order})
	n.addLotsOf(r, nil)
	c.Arrival.needs(r, n)
	_, known := b.Channels[r.Channel]
	if !known || !c.AcceptUnrecorded {
		return
	}
	portions, _ := b.portions(r, slices.Concat(c.Good, c.Uninspected), "lines") // apply reports the error
	for _, p := range portions {
		c.needsRow(c.rowOfUnrecorded(b, r, p.SKU), n)
	}
}

func (c ReturnTotals) rowOfUnrecorded(b *Book, r *Reservation, master sku.Master) RowKey {
	return b.likelySource(r, portion{RowKey: RowKey{c.To, master}})
}

func (c ReturnTotals) apply(s *step) error {
	if c.AcceptUnrecorded && s.scope.Limits(access.ByChannel) {
		return s.scope.Refuse(access.ByChannel, "accept_unrecorded would add stock that no order of the channel has shipped")
	}
	r, err := s.existing(c.Order)
	if err != nil && !c.AcceptUnrecorded {
		return err
	}
	// An order that was over before inventory knew of it has ended for good.
	r = cmp.Or(r, &Reservation{OrderKey: c.Order, State: StateReleased, CreateTime: s.Now})
	c.Arrival, err = c.checked(s)
	if err != nil {
		return err
	}
	asShipped := r.kitReader(cameBack, unreturned)
	good, goodErr := s.totalsOf(r, asShipped.read(c.Good), "lines")
	uninspected, uninspectedErr := s.totalsOf(r, asShipped.read(c.Uninspected), "uninspected_lines")
	err = cmp.Or(goodErr, uninspectedErr)
	if err != nil {
		return err
	}

	s.reason = c.Reason
	index := s.change(r, CauseReturned).index()
	all := maps.Clone(good)
	all.Add(uninspected.Items(), 1)
	isNews := false
	for _, total := range all.Items() {
		allocations := index.matching(RowKey{SKU: total.SKU})
		back := sum(allocations, cameBack)
		// Whatever a warehouse has said of a unit stands, so only those that await inspection lack a verdict.
		lacking := max(0, good[total.SKU]-back+sum(allocations, unconfirmedAside))
		added := max(0, total.Quantity-back)
		addedGood := min(added, lacking)
		isNews = isNews || lacking+added > 0
		spread(allocations, lacking-addedGood, unconfirmedAside, func(a *Allocation, share int64) { c.restock(s, a, share) })
		err = cmp.Or(c.add(s, index, total.SKU, addedGood, Free), c.add(s, index, total.SKU, added-addedGood, SetAside))
		if err != nil {
			return err
		}
	}
	if !isNews {
		s.reservation = nil
	}
	return nil
}

func (s *step) totalsOf(r *Reservation, lines []PartialLine, field string) (sku.Totals, error) {
	if slices.ContainsFunc(lines, func(l PartialLine) bool { return l.Warehouse != "" || l.NamesLot() }) {
		return nil, apierr.Invalid(field, "are totals of the whole order, and can name neither a warehouse nor a lot")
	}
	portions, err := s.portions(r, lines, field)
	totals := sku.Totals{}
	for _, p := range portions {
		totals[p.SKU] = p.quantity
	}
	return totals, err
}

func cameBack(a *Allocation) int64 { return a.Returned + a.Unrecorded }

func unconfirmedAside(a *Allocation) (units int64) {
	for _, u := range a.Unconfirmed {
		if u.awaitsInspection() {
			units += u.Quantity
		}
	}
	return units
}

// restock puts on sale some units that an earlier total had set aside.
func (c ReturnTotals) restock(s *step, a *Allocation, quantity int64) {
	taken, _ := a.takeUnconfirmed(quantity, UnconfirmedReturn.awaitsInspection)
	for _, was := range taken {
		right := was
		right.To, right.At = Place{cmp.Or(c.To, was.To.Warehouse), Free}, cmp.Or(c.OccurredAt, s.Now)
		right.Quantity = s.rebookReturn(a, was, right)
		a.addUnconfirmed(right)
		was.Quantity -= right.Quantity
		was.Regraded = true
		a.addUnconfirmed(was)
	}
}

// add takes in units that are new to the record.
func (c ReturnTotals) add(s *step, index *bySKU, master sku.Master, quantity int64, bucket Bucket) error {
	takeIn := func(a *Allocation, from Bucket, share Share) {
		to := Place{c.destination(*a).Warehouse, bucket}
		s.takeIn(Entry{
			SKU: master, Quantity: share.Quantity, Lot: share.Lot, LotAssumed: share.Assumed,
			From: Place{a.Warehouse, from}, To: to, Owner: Owner{Order: c.Order}, OccurredAt: c.OccurredAt,
		})
		a.addUnconfirmed(UnconfirmedReturn{Quantity: share.Quantity, To: to, Lot: share.Lot, At: cmp.Or(c.OccurredAt, s.Now), Unrecorded: from == Outside})
	}
	// Of a split order, a warehouse takes back its own part first.
	allocations := slices.Concat(index.matching(RowKey{c.To, master}), index.matching(RowKey{SKU: master}))
	rest := spread(allocations, quantity, unreturned, func(a *Allocation, units int64) {
		for _, share := range a.takeBack(namedUnits{quantity: units}) {
			takeIn(a, Shipped, share)
		}
		a.Returned += units
	})
	if rest == 0 {
		return nil
	}
	if !c.AcceptUnrecorded {
		return &apierr.ExceededError{Holder: "order", SKU: master, Action: "return", Requested: quantity, Limit: quantity - rest}
	}
	a := index.at(c.rowOfUnrecorded(s.Book, index.r, master))
	takeIn(a, Outside, Share{Quantity: rest})
	a.Unrecorded += rest
	return nil
}
