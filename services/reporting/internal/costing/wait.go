package costing

import (
	"cmp"
	"maps"
	"slices"
)

// A flow can be dated before the goods that it took, as when a receipt is booked days after they began
// to sell. It then waits, and gets the cost of the next goods to come. It is still booked at its own time.

// serve gives what a spot has to the flows that wait for it, oldest first.
func (r *Replay) serve(s spot) {
	for len(r.waiting[s]) > 0 && r.held(s).Units > 0 {
		f := r.waiting[s][0]
		held := r.held(s)
		units := min(f.units, held.Units)
		r.shortenWait(s, units)
		r.send(f, held.first(units))
	}
}

// shortenWait notes that the first flow in line has had some of its units.
func (r *Replay) shortenWait(s spot, units int64) {
	line := r.waiting[s]
	line[0].units -= units
	if line[0].units == 0 {
		line = line[1:]
	}
	r.waiting[s] = line
	if len(line) == 0 {
		delete(r.waiting, s)
	}
}

// stopWaiting books at an estimate the flows whose goods never came. That is left when two wait for each other.
func (r *Replay) stopWaiting() {
	for len(r.waiting) > 0 {
		s := slices.MinFunc(slices.Collect(maps.Keys(r.waiting)), func(a, b spot) int {
			return cmp.Or(
				cmp.Compare(a.side, b.side), r.waiting[a][0].at.Compare(r.waiting[b][0].at),
				cmp.Compare(a.warehouse, b.warehouse), cmp.Compare(a.document.ID, b.document.ID),
			)
		})
		f := r.waiting[s][0]
		r.shortenWait(s, f.units)
		r.send(f, r.estimate(s.warehouse, f.units))
	}
}
