package stock

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/lot"
)

// A source is the units of one lot, or of none, in one bucket of a row.
type source struct {
	lot    lot.ID
	bucket Bucket
}

// drawn is some units of a source.
type drawn struct {
	source
	quantity int64
}

// drawFrom takes quantity from the sources in turn, and returns what they lack.
func (row *shelf) drawFrom(sources []source, quantity int64) (draws []drawn, missing int64) {
	for _, from := range sources {
		share := min(quantity, row.units(from.lot, from.bucket))
		if share > 0 {
			draws = append(draws, drawn{from, share})
			quantity -= share
		}
	}
	return draws, quantity
}

// byExpiry returns a bucket's lots, the first to expire first.
func (s *step) byExpiry(row *shelf, bucket Bucket) []source {
	var lots []Lot
	for _, id := range row.lotIDs() {
		if row.units(id, bucket) > 0 {
			lots = append(lots, s.lot(row.SKU, id))
		}
	}
	slices.SortFunc(lots, Lot.compareByExpiry)
	sources := make([]source, len(lots))
	for i, l := range lots {
		sources[i] = source{l.ID, bucket}
	}
	return sources
}

// noLotFirst is the order in which a loss takes a bucket's units, so that it undoes a gain that named no lot.
func (s *step) noLotFirst(row *shelf, bucket Bucket) []source {
	return slices.Insert(s.byExpiry(row, bucket), 0, source{bucket: bucket})
}
