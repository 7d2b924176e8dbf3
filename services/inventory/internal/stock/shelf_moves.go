package stock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/lot"
)

// Units enter and leave a shelf through arrive and leave. Those keep a row's lots in step with it,
// and do not book again what a count has seen.

// arrive books units that are put on a shelf, and returns how many of them a count had found already.
func (s *step) arrive(e Entry) (counted int64) {
	row := s.shelfWithLots(RowKey{e.To.Warehouse, e.SKU})
	s.move(e)
	sources := []source{{e.Lot, Free}}
	switch {
	case row.lot(e.Lot).countedSince(e.OccurredAt):
	case !row.countedSince(e.OccurredAt):
		return 0
	case e.Lot != "":
		sources = slices.Insert(sources, 0, source{bucket: Free}) // the count booked them with no lot
	}
	seen, _ := row.drawFrom(sources, e.Quantity)
	for _, d := range seen {
		s.correct(row.RowKey, d.lot, -d.quantity, e.Owner, e.OccurredAt)
	}
	return e.Quantity
}

// forward books an entry that does not start on a shelf, for each of the shares.
func (s *step) forward(e Entry, shares []Share) {
	for _, share := range shares {
		e.Lot, e.LotAssumed, e.Quantity = share.Lot, share.Assumed, share.Quantity
		switch {
		case !e.To.Bucket.onShelf():
			s.move(e)
		case e.From.Bucket.held():
			s.receive(e)
		default:
			s.arrive(e)
		}
	}
}

// departure is units that leave a shelf. Its Entry has the lot that the caller named, if any.
type departure struct {
	Entry
	// counted means that the row's last count has seen them go.
	counted bool
	// hasLeft makes it a fact, so the units are taken wherever the books have them.
	hasLeft bool
	// loss takes the units that have no lot first, and those of a named lot even if it is stopped.
	loss bool
	// asThen lets it take what counts of single lots have missed since. It needs Needs.Departures.
	asThen bool
}

// departed is what a departure took.
type departed struct {
	shares []Share
	// unbooked is the part that the books did not have.
	unbooked int64
	// objection is why the named lot could not leave. The units are booked all the same, for a fact.
	objection error
}

func (s *step) leave(d departure) (result departed) {
	row := s.shelfWithLots(RowKey{d.From.Warehouse, d.SKU})
	var draws []drawn
	switch {
	case d.Lot == "" && d.asThen && !d.counted:
		then := s.beforeLotCounts(row, d.OccurredAt)
		draws, result.unbooked = then.drawFrom(s.likelySources(then, d), d.Quantity)
	case d.Lot == "":
		draws, result.unbooked = row.drawFrom(s.likelySources(row, d), d.Quantity)
	case d.counted || row.lot(d.Lot).countedSince(d.OccurredAt):
		draws = []drawn{{source{d.Lot, Free}, d.Quantity}}
	default:
		draws, result.unbooked, result.objection = s.drawNamed(row, d)
	}
	if result.unbooked > 0 {
		draws = addDraw(draws, drawn{source{d.Lot, Free}, result.unbooked})
	}
	if d.counted {
		result.unbooked = 0
	}
	s.correct(row.RowKey, d.Lot, result.unbooked, d.Owner, d.OccurredAt)
	for _, taken := range draws {
		result.shares = append(result.shares, s.bookDraw(row, d, taken))
	}
	return result
}

func addDraw(draws []drawn, more drawn) []drawn {
	i := slices.IndexFunc(draws, func(d drawn) bool { return d.source == more.source })
	if i < 0 {
		return append(draws, more)
	}
	draws[i].quantity += more.quantity
	return draws
}

// likelySources is the order in which a departure that names no lot takes units.
func (s *step) likelySources(row *shelf, d departure) []source {
	if d.loss {
		return s.noLotFirst(row, Free)
	}
	var stoppedSince, stoppedBefore []source
	for _, from := range s.byExpiry(row, Blocked) {
		if row.lot(from.lot).stoppedAfter(d.OccurredAt) {
			stoppedSince = append(stoppedSince, from)
		} else {
			stoppedBefore = append(stoppedBefore, from)
		}
	}
	sources := slices.Concat(s.byExpiry(row, Free), stoppedSince)
	slices.SortStableFunc(sources, func(a, b source) int { return s.lot(row.SKU, a.lot).compareByExpiry(s.lot(row.SKU, b.lot)) })
	sources = append(sources, source{bucket: Free})
	if d.hasLeft { // with nothing else on the shelf, it was these
		sources = append(sources, stoppedBefore...)
	}
	return sources
}

// stoppedAfter reports whether the lot was still sellable at the time of a dated movement.
func (l LotStock) stoppedAfter(at time.Time) bool { return !at.IsZero() && at.Before(l.StopTime) }

// drawNamed finds the units of a named lot. Those that the books have with no lot may well be of it.
func (s *step) drawNamed(row *shelf, d departure) (draws []drawn, missing int64, objection error) {
	if !d.loss && !row.lot(d.Lot).stoppedAfter(d.OccurredAt) {
		objection = s.checkLotSellable(row.RowKey, d.Lot)
	}
	draws, missing = row.drawFrom([]source{{d.Lot, Blocked}, {d.Lot, Free}}, d.Quantity)
	unnamed, missing := row.drawFrom([]source{{bucket: Free}}, missing)
	if missing > 0 {
		objection = cmp.Or(objection, tooFewOfLot(row.RowKey, d.Lot, d.Quantity, d.Quantity-missing))
		others := slices.DeleteFunc(s.byExpiry(row, Free), func(from source) bool { return from.lot == d.Lot })
		var misnamed []drawn
		misnamed, missing = row.drawFrom(others, missing)
		unnamed = append(unnamed, misnamed...)
	}
	for _, wrong := range unnamed {
		e := within(row.RowKey, Free, Outside, wrong.quantity, Owner{}) // whoever takes them does not get the wrong lot
		e.Lot, e.OccurredAt = wrong.lot, d.OccurredAt
		s.relabel(e, d.Lot)
		draws = addDraw(draws, drawn{source{d.Lot, Free}, wrong.quantity})
	}
	return draws, missing, objection
}

// relabel gives the units of an entry's lot, in the place that it is from, another lot.
func (s *step) relabel(e Entry, right lot.ID) {
	e.To, e.Cause = Place{e.From.Warehouse, Outside}, CauseLotCorrected
	s.move(e)
	e.From, e.To, e.Lot, e.LotAssumed = e.To, e.From, right, false
	s.move(e)
}

func (s *step) bookDraw(row *shelf, d departure, taken drawn) Share {
	e := d.Entry
	e.Lot, e.Quantity, e.LotAssumed = taken.lot, taken.quantity, d.Lot == "" && taken.lot != ""
	switch {
	case d.counted || row.lot(e.Lot).countedSince(e.OccurredAt):
		s.correct(row.RowKey, e.Lot, e.Quantity, e.Owner, e.OccurredAt)
	case taken.bucket == Blocked && e.From.Bucket == Reserved:
		s.move(within(row.RowKey, Reserved, Free, e.Quantity, e.Owner))
		e.From.Bucket = Blocked
	case taken.bucket == Blocked:
		e.From.Bucket = Blocked
	}
	s.move(e)
	return Share{Lot: e.Lot, Quantity: e.Quantity, Assumed: e.LotAssumed, Origin: row.Warehouse, At: cmp.Or(e.OccurredAt, s.Now)}
}
