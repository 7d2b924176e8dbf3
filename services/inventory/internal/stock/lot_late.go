package stock

import (
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
)

// Units that are reported late, with no lot, left the shelf as it was then. If a count of one lot has
// missed them since, taking them from the next lot would deduct them twice.

// LotSince is one lot of a row, from a time on.
type LotSince struct {
	CountKey
	Lot lot.ID
}

func (n *Needs) addDepartures(at time.Time, rows ...RowKey) {
	if at.IsZero() {
		return
	}
	for _, row := range rows {
		n.Departures = append(n.Departures, CountKey{row, at})
	}
}

// missedSince is what counts have taken off each lot of a row since a time, less what late reports have explained.
func (s *step) missedSince(row *shelf, at time.Time) breakdown {
	missed := breakdown{}
	for _, id := range row.lotIDs() {
		if !row.lot(id).countedSince(at) {
			continue
		}
		since := CountKey{row.RowKey, at}
		ofLot := func(e Entry) bool { return e.Lot == id }
		units := s.stillCountedOff(s.MissedSince[LotSince{since, id}], since, ofLot)
		if units > 0 {
			missed[id] = units
		}
	}
	return missed
}

// beforeLotCounts returns a shelf to choose from, which has the missed units again.
func (s *step) beforeLotCounts(row *shelf, at time.Time) *shelf {
	missed := s.missedSince(row, at)
	if len(missed) == 0 {
		return row
	}
	then := *row
	then.lots = row.lots.clone()
	for id, units := range missed {
		figures := then.lot(id)
		figures.Physical += units
		then.Physical += units
		then.putLot(figures)
	}
	return &then
}

// seenToGo is the part of a loss with no lot that falls on lots which have been counted since.
func (s *step) seenToGo(row *shelf, loss Entry) (units int64) {
	then := s.beforeLotCounts(row, loss.OccurredAt)
	draws, _ := then.drawFrom(s.noLotFirst(then, Free), loss.Quantity)
	for _, d := range draws {
		if row.lot(d.lot).countedSince(loss.OccurredAt) {
			units += d.quantity
		}
	}
	return units
}
