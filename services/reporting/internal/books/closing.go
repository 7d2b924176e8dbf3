package books

import (
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// Closing closes the books up to a moment or, if that is before the last one's, opens them again from it.
type Closing struct {
	// Sequence is that of its cost record, or 0 until it has one.
	Sequence int64
	// Until is the first moment that is open, or zero if all are.
	Until    time.Time
	TimeZone string
	// Cursors are how far the copy had read. An entry that was recorded after LedgerTime was not in it, whatever its id.
	Cursors
	LedgerTime time.Time
}

// Reopens reports whether the closing opens months that the last one had closed.
func (c Closing) Reopens(last Closing) bool { return c.Until.Before(last.Until) }

// covers reports whether the closed figures were made with an entry.
func (c Closing) covers(e Entry) bool {
	return e.ID <= c.LedgerID && (c.LedgerTime.IsZero() || !e.RecordTime.After(c.LedgerTime))
}

// Close returns the closing that ends a month, or nil if that is closed already. The copy must be up to date.
func (s Settings) Close(p Progress, month Month) (*Closing, error) {
	err := s.CheckReport(p)
	if err != nil {
		return nil, err
	}
	end := month.End(s.Zone)
	if !end.After(p.Closing.Until) {
		return nil, nil
	}
	if end.After(p.ReadThrough) {
		return nil, apierr.Invalid("month", "%s has not ended in %s: it can be closed from %s", month, s.Zone, end.In(s.Zone).Format(time.RFC3339))
	}
	return s.closing(p, end), nil
}

// Reopen returns the closing that opens a month, or nil if that is open. firstBooked is when the
// earliest entry counts, or zero if there is none.
func (s Settings) Reopen(p Progress, month Month, firstBooked time.Time) (*Closing, error) {
	err := p.RequireBuilt()
	if err != nil {
		return nil, err
	}
	start := month.Start(s.Zone)
	isSameZone := s.CheckZone(p.Closing) == nil
	switch {
	case isSameZone && start.Before(p.Closing.Until):
		return s.closing(p, start), nil
	case isSameZone:
		return nil, nil
	case !firstBooked.IsZero() && firstBooked.Before(start):
		return nil, apierr.Invalid("month", "months were closed in %s, so in %s they can only all be opened: reopen %s",
			p.Closing.TimeZone, s.Zone, MonthOf(firstBooked, s.Zone))
	default:
		return s.closing(p, time.Time{}), nil
	}
}

func (s Settings) closing(p Progress, until time.Time) *Closing {
	return &Closing{Until: until, TimeZone: s.Zone.String(), Cursors: p.Cursors, LedgerTime: p.LatestRecordTime}
}

// After returns the progress once a closing has been applied.
func (p Progress) After(c Closing) Progress {
	p.Revision++
	p.Closing = Closing{Sequence: c.Sequence, Until: c.Until, TimeZone: c.TimeZone, Cursors: p.Cursors}
	return p
}

// hasReadPast reports whether the copy has more than a closing was made from, and a rebuild would have less.
// No rebuild can apply a closing earlier than the one before it.
func (p Progress) hasReadPast(c Closing) bool {
	earliest := Cursors{max(c.LedgerID, p.Closing.LedgerID), max(c.CostSequence, p.Closing.CostSequence)}
	return !earliest.Reaches(p.Cursors)
}
