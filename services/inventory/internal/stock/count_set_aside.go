package stock

import (
	"maps"
	"slices"
)

// Units that are set aside are still in the warehouse, and its count may well have them. So what a
// count finds beyond the books is first taken to be those: only a regrade may put them on sale.

// setAsideThen returns what was set aside when the count was taken.
func (c Count) setAsideThen(s *step, row *shelf) breakdown {
	then := breakdown{}
	for _, id := range append(row.lotIDs(), "") {
		then[id] = row.lot(id).SetAside
	}
	for id, movement := range c.lotMovements(s, row) {
		then[id] = max(0, then[id]-movement.SetAside)
	}
	return then
}

// leaveOut takes set-aside units off what was found beyond the books. Those with no lot may be of any.
func (b breakdown) leaveOut(setAside, booked breakdown) {
	ids := slices.Sorted(maps.Keys(b))
	gain := func(found, onBooks int64) int64 { return max(0, found-onBooks) }
	for _, id := range ids {
		if id != "" {
			b[id] -= min(gain(b[id], booked[id]), setAside[id])
		}
	}
	noLot := min(gain(b.total(), booked.total()), setAside[""])
	for _, id := range ids {
		share := min(gain(b[id], booked[id]), noLot)
		b[id] -= share
		noLot -= share
	}
}
