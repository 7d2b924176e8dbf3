package stock

import (
	"maps"
	"slices"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

// maxEarlierLines is how many of its edits an order remembers, beside its first lines.
const maxEarlierLines = 100

// Amend replaces an order's lines.
type Amend struct {
	Order OrderKey
	Lines Lines
	// Unexpanded is why some listing has no recipe. A repeat is not told.
	Unexpanded      error
	SourceVersion   int64
	AcceptShortfall bool
	// OnlyIfNew passes over lines that the order has had before.
	OnlyIfNew bool
}

func (c Amend) Target() Target { return Target{Order: c.Order} }

func (c Amend) needs(b *Book, n *Needs) {
	if r := b.Reservations[c.Order]; r != nil {
		amended := *r
		amended.Lines = c.Lines.KeepRecipes(r.Lines)
		demand, _ := amended.Lines.Demand() // apply reports the error
		n.addAllocated(r)
		n.addCandidates(b, &amended, demand)
	}
}

func (c Amend) apply(s *step) error {
	r, err := s.existing(c.Order)
	switch {
	case err != nil:
		return err
	case c.SourceVersion < r.SourceVersion:
		return &apierr.StaleError{Field: "source_version", Seen: number(c.SourceVersion), Current: number(r.SourceVersion)}
	case c.SourceVersion == r.SourceVersion && c.Lines.fingerprint() != r.Lines.fingerprint():
		return &ConflictError{Order: c.Order, With: "other lines", Hint: "give each edit a higher source_version"}
	case c.SourceVersion == r.SourceVersion, c.OnlyIfNew && r.hasHad(c.Lines):
		s.outcome.Replayed = true
		return nil
	case r.State == StateReleased || r.State == StateExpired:
		return &EndedError{Order: c.Order, State: r.State}
	case c.Unexpanded != nil:
		return c.Unexpanded
	}

	s.fact = c.AcceptShortfall
	r = s.change(r, CauseAmended)
	kept := r.EarlierLines[max(0, len(r.EarlierLines)+1-maxEarlierLines):]
	r.EarlierLines = append(slices.Clip(kept), r.Lines.fingerprint())
	r.Lines, r.SourceVersion = c.Lines.KeepRecipes(r.Lines), c.SourceVersion
	demand, err := r.Lines.Demand()
	if err != nil {
		return err
	}
	more, err := s.trimTo(r, r.keepingPacked(demand))
	if err != nil {
		return err
	}
	if len(more) > 0 {
		if err := s.place(r, more); err != nil {
			return err
		}
		if r.State == StateShipped {
			r.State = StateConfirmed
		}
	}
	r.closeIfDone()
	return nil
}

func (r *Reservation) hasHad(lines Lines) bool {
	wanted := lines.fingerprint()
	return wanted == r.FirstLines || wanted == r.Lines.fingerprint() || slices.Contains(r.EarlierLines, wanted)
}

// trimTo frees what r holds beyond demand, and returns what it still lacks.
func (s *step) trimTo(r *Reservation, demand []sku.Item) (more []sku.Item, err error) {
	index, wanted := r.index(), sku.Totals{}
	for _, a := range r.Allocations {
		wanted[a.SKU] = 0
	}
	wanted.Add(demand, 1)
	for _, master := range slices.Sorted(maps.Keys(wanted)) {
		allocations := index.matching(RowKey{SKU: master})
		open, gone := sum(allocations, reserved), sum(allocations, shipped)
		surplus := open + gone - wanted[master]
		if surplus < 0 {
			more = append(more, sku.Item{SKU: master, Quantity: -surplus})
			continue
		}
		if surplus > open && !s.fact {
			return nil, &apierr.ExceededError{Holder: "order", SKU: master, Action: "drop", Requested: surplus, Limit: open}
		}
		allocations = s.worstFirst(allocations)
		surplus = s.freeWaiting(r, allocations, surplus)
		spread(allocations, surplus, reserved, func(a *Allocation, share int64) { s.free(r, a, share) })
	}
	return more, nil
}
