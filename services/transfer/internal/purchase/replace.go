package purchase

import (
	"cmp"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
)

// WithReplaced completes a correction from the order's timeline. It gets the time of its receipt,
// so that what a count has put right since is not put right twice.
func (r Request) WithReplaced(timeline []Entry) (Request, error) {
	if !r.Command.OccurredAt.IsZero() {
		return r, apierr.Invalid("occurred_at", "cannot be given with replaces: a receipt keeps its time")
	}
	for _, e := range slices.Backward(timeline) {
		switch {
		case e.Step != Receive:
		case cmp.Or(e.Replaces, e.RequestID) == r.Command.Replaces:
			r.Replaced, r.Command.OccurredAt, r.Command.DateConfirmed = e, e.OccurredAt, true
			return r, nil
		case e.RequestID == r.Command.Replaces:
			return r, apierr.Invalid("replaces", "names a correction: name its receipt, %q", e.Replaces)
		}
	}
	return r, &apierr.NotFoundError{Kind: "receipt", ID: string(r.Command.Replaces)}
}

// without returns what arrivals have beyond others.
func without(arrivals, others []arrival) (rest []arrival) {
	kindOf := func(a arrival) arrival {
		a.Quantity = 0
		return a
	}
	had := make(map[arrival]int64, len(others))
	for _, a := range others {
		had[kindOf(a)] += a.Quantity
	}
	for _, a := range arrivals {
		a.Quantity -= had[kindOf(a)]
		if a.Quantity > 0 {
			rest = append(rest, a)
		}
	}
	return rest
}

// takeBack undoes arrivals that never were. What the order then lacks is incoming again.
func (p *planner) takeBack(arrivals []arrival) {
	for _, a := range arrivals {
		before := p.order.Incoming(p.line(a.SKU))
		p.move(a.to, outside, Units{a.SKU, lot.Label{Lot: a.Lot}, a.Quantity}) // its date may have been corrected since
		a.Quantity = -a.Quantity
		p.count(a)
		p.move(outside, onOrder, Units{SKU: a.SKU, Quantity: p.order.Incoming(p.line(a.SKU)) - before})
	}
}
