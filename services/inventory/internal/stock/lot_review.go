package stock

import (
	"cmp"
	"time"
)

// ReviewLots brings a row in line with the calendar. The sweep that proposes it took no lock.
type ReviewLots struct {
	Row RowKey
}

func (c ReviewLots) Target() Target        { return Target{Row: c.Row} }
func (ReviewLots) needs(_ *Book, n *Needs) { n.WithLots = true }

func (c ReviewLots) apply(s *step) error {
	s.askForReview(c.Row)
	return nil
}

func (s *step) askForReview(key RowKey) {
	if s.shelf(key).lots != nil {
		s.edit(key).lots.touched = true
	}
}

// reviewLots ends each step that has touched a row's lots. It moves stopped lots out of physical, and
// sellable ones back, so no other rule has to. It reports whether it stopped any units.
func (s *step) reviewLots(row *shelf) (stopped bool) {
	if row.lots == nil || !row.lots.touched {
		return false
	}
	life := s.shelfLife(row.Warehouse)
	var incomingBlocked int64
	for _, id := range row.lotIDs() {
		figures := row.lot(id)
		state := s.lot(row.SKU, id).State(life)
		if state == LotSellable {
			s.resumeLot(row, figures)
			continue
		}
		s.stopLot(row, figures, state)
		stopped = stopped || figures.Physical > 0
		incomingBlocked += figures.Incoming
	}
	if incomingBlocked != row.IncomingBlocked {
		row.IncomingBlocked, row.moved = incomingBlocked, true
	}
	return stopped
}

func (s *step) stopLot(row *shelf, figures LotStock, state LotState) {
	cause := CauseLotExpired
	if state == LotBlocked {
		cause = CauseLotBlocked
	}
	if figures.StopTime.IsZero() {
		figures.StopTime = s.Now
		row.changeLot(figures)
		s.explainBy(cause)
	}
	e := within(row.RowKey, Free, Blocked, figures.Physical, Owner{})
	e.Lot, e.Cause = figures.Lot, cause
	s.move(e)
}

func (s *step) resumeLot(row *shelf, figures LotStock) {
	if figures.StopTime.IsZero() {
		return
	}
	figures.StopTime = time.Time{}
	row.changeLot(figures)
	s.explainBy(CauseLotUnblocked)
	e := within(row.RowKey, Blocked, Free, figures.Blocked, Owner{})
	e.Lot, e.Cause = figures.Lot, CauseLotUnblocked
	s.move(e)
}

// explainBy gives a cause to a step that has none of its own.
func (s *step) explainBy(cause Cause) { s.cause = cmp.Or(s.cause, cause) }
