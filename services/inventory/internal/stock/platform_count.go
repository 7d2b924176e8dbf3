package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// platformAllotment holds the units that a platform has reserved in its own warehouse.
const platformAllotment AllotmentID = "platform"

// platformAllotmentEnd is never reached: only the platform's next count changes that allotment.
var platformAllotmentEnd = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// PlatformCount sets a row of a platform's warehouse to what the platform holds. It needs no request
// id, since a repeat finds the row as it would leave it, or else a later count.
type PlatformCount struct {
	Row     RowKey
	Channel ChannelID
	At      time.Time
	Reason  string

	Fulfillable, Reserved, Unfulfillable, Researching int64
	// Inbound is what the platform has yet to receive.
	Inbound int64
}

func (c PlatformCount) Target() Target { return Target{Row: c.Row} }

func (c PlatformCount) needs(_ *Book, n *Needs) {
	n.WithLots = true
	n.Counts = append(n.Counts, CountKey{c.Row, c.At})
	n.Allotments = append(n.Allotments, AllotmentKey{c.Row, platformAllotment})
}

func (c PlatformCount) apply(s *step) error {
	s.cause, s.reason, s.fact = CauseCounted, c.Reason, true
	_, channelErr := s.Channel(c.Channel)
	at, atErr := s.past(c.At, "counted_at")
	err := cmp.Or(channelErr, s.checkRunByPlatform(c.Row.Warehouse), atErr)
	if err != nil {
		return err
	}
	row := s.shelf(c.Row)
	if !at.IsZero() && at.Before(row.CountedAt) {
		return &StaleCountError{Row: row.Row, Superseded: true}
	}
	onShelf := c.onShelf(s, row, at)
	leftSince := max(0, c.Fulfillable+c.Reserved-onShelf)

	row = s.edit(c.Row)
	row.CountedAt, row.Figure = cmp.Or(at, s.Now), Figure{}
	start := s.nextEntry()
	gained := s.recount(row, map[Bucket]int64{
		Free:     onShelf - row.Physical - row.Blocked, // the platform knows nothing of a blocked lot
		SetAside: c.Researching - row.SetAside,
		Damaged:  c.Unfulfillable - row.Damaged,
	})
	// A platform shows a transfer's goods days before anyone books their receipt, which must not add them again.
	arrived := min(gained, row.expected()-c.Inbound)
	s.noteShippedAhead(c.Row, max(0, arrived), start)
	s.holdForPlatform(row, c.Channel, c.Reserved-leftSince)
	return nil
}

// onShelf is what the platform could sell or had reserved, with what has entered and left since.
func (c PlatformCount) onShelf(s *step, row *shelf, at time.Time) int64 {
	count := Count{Row: c.Row, Counted: c.Fulfillable + c.Reserved, At: at}
	return max(0, count.movedByLot(s, row).total()+count.Counted)
}

func (n Network) checkRunByPlatform(id WarehouseID) error {
	warehouse, err := n.Warehouse(id)
	if err == nil && warehouse.Kind != Platform {
		return apierr.Invalid("warehouse_id", "warehouse %q is not run by a platform", id)
	}
	return err
}

// recount books what each bucket has gained or lost, and returns the row's gain in all. What one lost
// and another gained moves between them, and so keeps its lot and never leaves the books.
func (s *step) recount(row *shelf, gains map[Bucket]int64) (gained int64) {
	for _, gain := range gains {
		gained += gain
	}
	gains[Outside] = -gained
	buckets := []Bucket{Damaged, SetAside, Free, Outside}
	for _, to := range buckets {
		for _, from := range buckets {
			units := min(gains[to], -gains[from])
			if units > 0 {
				s.shift(row, from, to, units)
				gains[to] -= units
				gains[from] += units
			}
		}
	}
	return gained
}

// shift books units that a count found in another bucket than the books have them in.
func (s *step) shift(row *shelf, from, to Bucket, units int64) {
	draws := []drawn{{source{bucket: Outside}, units}}
	if from != Outside {
		draws, _ = row.drawFrom(s.likelyShifted(row, from, to), units)
	}
	for _, d := range draws {
		e := within(row.RowKey, d.bucket, to, d.quantity, Owner{})
		e.Lot, e.LotAssumed, e.OccurredAt = d.lot, d.lot != "", row.CountedAt
		s.move(e)
	}
}

// likelyShifted takes expired and blocked lots to be the first that turn unfulfillable, and the last that go otherwise.
func (s *step) likelyShifted(row *shelf, from, to Bucket) []source {
	switch {
	case from != Free:
		return s.noLotFirst(row, from)
	case to == Damaged:
		return slices.Concat(s.byExpiry(row, Blocked), s.noLotFirst(row, Free))
	default:
		return slices.Concat(s.noLotFirst(row, Free), s.byExpiry(row, Blocked))
	}
}

// heldByPlatform is what a row's platform has reserved.
func (row *shelf) heldByPlatform() int64 {
	a := row.allotment(platformAllotment)
	if a == nil {
		return 0
	}
	return a.Remaining
}

// holdForPlatform sets what the platform has reserved of an edited row, as far as there are units.
func (s *step) holdForPlatform(row *shelf, channel ChannelID, units int64) {
	held := row.heldByPlatform()
	units = max(0, min(units, row.Physical-row.Reserved+held))
	if units == held {
		return
	}
	if row.allotment(platformAllotment) == nil {
		key := AllotmentKey{row.RowKey, platformAllotment}
		row.allotments = append(row.allotments, Allotment{AllotmentKey: key, Channel: channel, ExpireTime: platformAllotmentEnd})
	}
	a := row.allotment(platformAllotment)
	a.Active, a.Quantity = units > 0, units
	s.reallot(a, units-held, CauseAllotted)
}
