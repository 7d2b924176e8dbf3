package stock

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/lot"
)

// Grade is what units in a warehouse are fit for.
type Grade string

const (
	GradeSellable Grade = "sellable"
	GradeBlocked  Grade = "blocked"
	GradeDamaged  Grade = "damaged"
	GradeScrapped Grade = "scrapped"
)

// bucketOf is where units of a grade are put. Only a lot's state puts them in Blocked.
var bucketOf = map[Grade]Bucket{GradeSellable: Free, GradeBlocked: SetAside, GradeDamaged: Damaged, GradeScrapped: Outside}

// Regrade moves units from one grade to another.
type Regrade struct {
	Row             RowKey    `json:"row"`
	Quantity        int64     `json:"quantity"`
	From            Grade     `json:"from"`
	To              Grade     `json:"to"`
	Lot             lot.ID    `json:"lot,omitzero"`
	Reason          string    `json:"reason,omitzero"`
	AcceptShortfall bool      `json:"accept_shortfall,omitzero"`
	OccurredAt      time.Time `json:"occurred_at,omitzero"`
}

func (c Regrade) Target() Target { return Target{Row: c.Row} }
func (Regrade) method() string   { return "RegradeStock" }

func (c Regrade) needs(_ *Book, n *Needs) {
	n.addLot(c.Row.SKU, c.Lot)
	n.addDepartures(c.OccurredAt, c.Row)
}

func (c Regrade) apply(s *step) error {
	s.cause, s.reason, s.fact = CauseRegraded, c.Reason, c.AcceptShortfall
	switch c.From {
	case GradeScrapped:
		return apierr.Invalid("from", "cannot be scrapped, since those units have left the books: add them with AdjustStock")
	case c.To:
		return apierr.Invalid("to", "must differ from the grade that the units have")
	}
	at, atErr := s.past(c.OccurredAt, "occurred_at")
	id, lotErr := s.identify(c.Row.SKU, lot.Label{Lot: c.Lot})
	err := cmp.Or(atErr, lotErr)
	if err != nil {
		return err
	}
	e := within(c.Row, bucketOf[c.From], bucketOf[c.To], c.Quantity, Owner{})
	e.Lot, e.OccurredAt = id, at
	if c.From == GradeSellable && c.To == GradeBlocked {
		e.OccurredAt = time.Time{} // a count may have the units in it all the same, so none has seen them go
	}
	if c.From == GradeSellable {
		return s.lose(e, "to take reserved units, say accept_shortfall")
	}
	return c.moveUnsellable(s, e)
}

func (c Regrade) moveUnsellable(s *step, e Entry) error {
	row := s.shelf(c.Row)
	if c.To == GradeSellable {
		err := s.checkLotSellable(c.Row, e.Lot)
		if err != nil {
			return err
		}
	}
	draws, missing := row.drawFrom(c.sources(s, row, e), c.Quantity)
	if missing > 0 {
		return &InsufficientError{SKU: e.SKU, Requested: c.Quantity, Available: c.Quantity - missing, Hint: c.hint()}
	}
	for _, d := range draws {
		part := e
		part.From.Bucket, part.Quantity, part.Lot, part.LotAssumed = d.bucket, d.quantity, d.lot, d.lot != e.Lot
		if d.bucket == Blocked && row.lot(d.lot).countedSince(e.OccurredAt) { // it saw them go
			seen := within(c.Row, Outside, Blocked, d.quantity, Owner{})
			seen.Lot, seen.Cause, seen.OccurredAt = d.lot, CauseCorrected, e.OccurredAt
			s.move(seen)
		}
		if c.To == GradeSellable && d.bucket != SetAside { // which a count never puts on sale
			s.arrive(part)
		} else {
			s.move(part)
		}
	}
	return nil
}

func (c Regrade) sources(s *step, row *shelf, e Entry) []source {
	sources := s.noLotFirst(row, e.From.Bucket)
	if c.From == GradeBlocked {
		sources = append(sources, s.byExpiry(row, Blocked)...)
	}
	return slices.DeleteFunc(sources, func(from source) bool {
		otherLot := e.Lot != "" && from.lot != e.Lot
		unsellable := from.bucket == Blocked || s.checkLotSellable(c.Row, from.lot) != nil
		return otherLot || c.To == GradeSellable && unsellable
	})
}

func (c Regrade) hint() string {
	switch {
	case c.Lot != "":
		return fmt.Sprintf("no more of lot %s is %s", c.Lot, c.From)
	case c.To == GradeSellable:
		return fmt.Sprintf("no more are %s, but for any whose lot is expired or blocked", c.From)
	default:
		return fmt.Sprintf("no more are %s", c.From)
	}
}
