package stock

import "github.com/tallyport/tallyport/pkg/apierr"

// Release frees some or all of an order's open units.
type Release struct {
	Order       OrderKey      `json:"order"`
	Lines       []PartialLine `json:"lines,omitzero"`
	Reason      string        `json:"reason,omitzero"`
	OnlyIfShort bool          `json:"only_if_short,omitzero"`
	Unreserved  *Unreserved   `json:"unreserved,omitzero"`
}

func (c Release) Target() Target { return Target{Order: c.Order} }
func (Release) method() string   { return "ReleaseReservation" }

func (c Release) needs(b *Book, n *Needs) {
	r := b.Reservations[c.Order]
	if r == nil && c.Unreserved != nil {
		n.addCandidates(b, &Reservation{OrderKey: c.Order}, c.Unreserved.Demand)
	}
	n.addAllocated(r)
}

func (c Release) apply(s *step) error {
	s.reason, s.givesWay = c.Reason, c.OnlyIfShort
	if r := s.Reservations[c.Order]; c.OnlyIfShort && (r == nil || !r.frozenForShortfall() || !s.holdsAny(r, Row.short)) {
		return &NotShortError{Order: c.Order}
	}
	if s.Reservations[c.Order] == nil && len(c.Lines) == 0 {
		// The cancellation overtook the order. This record is what refuses it when it comes.
		r := s.change(&Reservation{OrderKey: c.Order, State: StateReleased, CreateTime: s.Now}, CauseReleased)
		if c.Unreserved != nil {
			c.Unreserved.addToFigures(s, r)
		}
		return nil
	}
	r, err := s.existing(c.Order)
	if err != nil {
		return err
	}
	if r.State == StateReleased && len(c.Lines) > 0 {
		return &EndedError{Order: c.Order, State: r.State}
	}

	open, release := measure(reserved), func(a *Allocation, share int64) { s.free(r, a, share) }
	if r.State == StateExpired {
		// Its units are free already; what goes is its claim on them after a late payment.
		open, release = lapsed, func(a *Allocation, share int64) { a.Lapsed -= share }
	}
	portions := r.everything(open)
	if len(c.Lines) > 0 {
		arrived := func(a *Allocation) int64 { return open(a) - waiting(a) }
		portions, err = s.portions(r, r.kitReader(waiting, arrived).read(c.Lines), "lines")
	}
	if err != nil || len(portions) == 0 {
		return err
	}
	r = s.change(r, CauseReleased)
	index := r.index()
	for _, p := range portions {
		allocations := s.worstFirst(index.matching(p.RowKey))
		rest := s.freeWaiting(r, allocations, p.quantity)
		rest = spread(allocations, rest, open, release)
		if rest > 0 {
			return &apierr.ExceededError{Holder: "order", SKU: p.SKU, Action: "release", Requested: p.quantity, Limit: p.quantity - rest}
		}
	}
	r.closeIfDone()
	return nil
}
