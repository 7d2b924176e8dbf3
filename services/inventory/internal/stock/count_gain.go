package stock

import (
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// A count may or may not have had the goods that await inspection. If their arrival is reported only
// after it, what it found beyond the books is taken to have been those, as if they had been known.

// Gains is by how much counts have raised each lot of a shelf, less what late reports have explained.
type Gains = breakdown

// gainsSince adds this batch's counts and corrections to those on record.
func (s *step) gainsSince(row *shelf, since time.Time) Gains {
	gains := Gains{}
	maps.Copy(gains, s.GainedSince[CountKey{row.RowKey, since}])
	for _, e := range s.changes.Entries {
		if e.SKU != row.SKU || e.To.Warehouse != row.Warehouse || e.Cause.movesGoods() {
			continue
		}
		switch {
		case e.Cause == CauseCounted && e.OccurredAt.Before(since):
		case e.From.Bucket == Outside:
			gains[e.Lot] += e.Quantity
		default:
			gains[e.Lot] -= e.Quantity
		}
	}
	return gains
}

// takeFromGains takes the units of an entry off the shelf, as far as counts since a time have put them there.
func (s *step) takeFromGains(e Entry, since time.Time) {
	row := s.shelfWithLots(RowKey{e.To.Warehouse, e.SKU})
	countedAt := row.CountedAt
	for _, id := range row.lotIDs() {
		countedAt = stamp.Latest(countedAt, row.lot(id).CountedAt)
	}
	if since.IsZero() || countedAt.Before(since) {
		return
	}
	gains := s.gainsSince(row, since)
	lots := []lot.ID{e.Lot, ""}
	if e.Lot == "" { // they may be of any
		lots = slices.Sorted(maps.Keys(gains))
	}
	rest := min(e.Quantity, gains.total())
	for _, id := range lots {
		draws, _ := row.drawFrom([]source{{id, Free}, {id, Blocked}}, min(rest, gains[id]))
		for _, d := range draws {
			seen := within(row.RowKey, d.bucket, Outside, d.quantity, e.Owner)
			seen.Lot, seen.Cause, seen.OccurredAt = id, CauseCorrected, countedAt
			s.move(seen)
			s.fact = true // an order may hold them by now
			rest -= d.quantity
		}
	}
}

// takeIn books goods that come back to a warehouse.
func (s *step) takeIn(e Entry) {
	if e.To.Bucket.onShelf() {
		s.arrive(e)
		return
	}
	s.move(e)
	if e.To.Bucket == SetAside {
		s.takeFromGains(e, e.OccurredAt)
	}
}
