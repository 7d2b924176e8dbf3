package stock

import "slices"

// A lack is how far a row is short in some sense: on its shelf, and of what pre-orders wait for.
type lack func(Row) (onShelf, toCome int64)

func (r Row) short() (onShelf, toCome int64) { return r.missingOnShelf(), r.notComing() }

// uncovered is what orders that may still ship are promised, and will not get.
func (r Row) uncovered() (onShelf, toCome int64) {
	return r.missingOnShelf() - r.Frozen, r.notComing() - r.FrozenWaiting
}

// holdsAny reports whether the order has units of a kind that their row lacks.
func (s *step) holdsAny(r *Reservation, of lack) bool {
	return slices.ContainsFunc(r.Allocations, func(a Allocation) bool {
		if a.Reserved == 0 {
			return false
		}
		fromShelf, toCome := of(s.Row(a.RowKey))
		return fromShelf > 0 && onShelf(&a) > 0 || toCome > 0 && a.Waiting() > 0
	})
}

// countFrozen keeps the rows' frozen units in step with a reservation's change.
func (s *step) countFrozen(before, after *Reservation) {
	if !after.Frozen && (before == nil || !before.Frozen) {
		return
	}
	for i, a := range after.Allocations { // which never loses one
		was, is := before.frozenPart(i), after.frozenPart(i)
		if is.Reserved == was.Reserved && is.Waiting() == was.Waiting() {
			continue
		}
		row := s.edit(a.RowKey)
		row.Frozen += onShelf(&is) - onShelf(&was)
		row.FrozenWaiting += is.Waiting() - was.Waiting()
	}
}

// frozenPart is the allocation at a position if the order is frozen, and otherwise an empty one.
func (r *Reservation) frozenPart(position int) Allocation {
	if r == nil || !r.Frozen {
		return Allocation{}
	}
	return r.allocation(position)
}
