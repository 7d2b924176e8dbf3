package replenishment

import (
	"cmp"
	"slices"
)

// Stage is how far a delivery has come.
type Stage int

const (
	Underway Stage = iota
	// Draft has not left its origin.
	Draft
	// Landed is through customs, and waits to be received or put away.
	Landed
)

// Delivery is a transfer or a purchase order that is open.
type Delivery struct {
	Route
	Stage Stage
	Stuck bool
	// ETA is zero if it has none.
	Start, ETA Day
}

// Incoming is what one delivery has yet to bring to a shelf.
type Incoming struct {
	Holding
	ETA Day
	// Estimated means that ETA follows from the lead time.
	Estimated, Overdue, Draft bool
}

// incoming dates a holding. One whose delivery has not been read yet is taken to have started today.
func (p *Planner) incoming(held Holding) Incoming {
	delivery, isKnown := p.Deliveries[held.Document]
	if !isKnown {
		delivery.Start = p.Today
	}
	in := Incoming{Holding: held, ETA: delivery.ETA, Draft: delivery.Stage == Draft}
	lead := p.leadTime(delivery.Route).Days
	switch {
	case delivery.Stage == Landed:
		in.ETA, in.Estimated, in.Overdue = p.Today, true, delivery.Stuck
	case in.Draft:
		in.ETA, in.Estimated, in.Overdue = p.Today.Plus(lead), true, delivery.Stuck
	case in.ETA == 0:
		in.ETA, in.Estimated = delivery.Start.Plus(lead), true
	}
	in.Overdue = in.Overdue || in.ETA < p.Today
	return in
}

// withoutArrived sorts deliveries by their ETA, and takes off the earliest what is on the shelf already.
func withoutArrived(all []Incoming, arrived int64) []Incoming {
	slices.SortFunc(all, func(a, b Incoming) int {
		return cmp.Or(cmp.Compare(a.ETA, b.ETA), cmp.Compare(a.Document.Kind, b.Document.Kind), cmp.Compare(a.Document.ID, b.Document.ID))
	})
	for i := range all {
		if all[i].Draft {
			continue
		}
		taken := min(arrived, all[i].Units)
		all[i].Units -= taken
		arrived -= taken
	}
	return slices.DeleteFunc(all, func(in Incoming) bool { return in.Units <= 0 })
}
