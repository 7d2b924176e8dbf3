package stock

import "slices"

// holdsAny reports whether the order holds units of a row that is short in some sense.
func (s *step) holdsAny(r *Reservation, short func(Row) bool) bool {
	return slices.ContainsFunc(r.Allocations, func(a Allocation) bool { return a.Reserved > 0 && short(s.Row(a.RowKey)) })
}

func (r Row) short() bool { return r.missing() > 0 }

// uncovered reports whether orders that may still ship are promised units that are not there.
func (r Row) uncovered() bool { return r.missing() > r.Frozen }

// countFrozen keeps the rows' frozen units in step with a reservation's change.
func (s *step) countFrozen(before, after *Reservation) {
	if !after.Frozen && (before == nil || !before.Frozen) {
		return
	}
	change := map[RowKey]int64{}
	for sign, r := range map[int64]*Reservation{-1: before, 1: after} {
		if r != nil && r.Frozen {
			for _, a := range r.Allocations {
				change[a.RowKey] += sign * a.Reserved
			}
		}
	}
	for _, a := range after.Allocations { // which never loses one
		if change[a.RowKey] != 0 {
			s.edit(a.RowKey).Frozen += change[a.RowKey]
		}
	}
}
