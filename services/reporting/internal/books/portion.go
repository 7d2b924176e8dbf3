package books

import (
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reporting/internal/costing"
)

// Head is where both sources end. Nothing that was recorded before Time lies beyond it.
type Head struct {
	Cursors
	Time time.Time
}

// Portion is what the sources have next after a copy's cursors.
type Portion struct {
	Entries []Entry
	Records []CostRecord
	Head    Head
	// Closing is the first that the copy has not applied, or nil. It may lie far ahead.
	Closing *Closing
	// LedgerRecordTime and CostRecordTime are those of what the sources now have at the cursors, or zero.
	LedgerRecordTime, CostRecordTime time.Time
}

// lacks reports whether a closing's record is gone. The copy applies one before its cursor gets there.
func (p Portion) lacks(c Closing) bool {
	isAnother := func(r CostRecord) bool {
		return r.Sequence == c.Sequence && (r.Closing == nil || !r.Closing.Until.Equal(c.Until))
	}
	return p.Head.CostSequence < c.Sequence || slices.ContainsFunc(p.Records, isAnother)
}

// Contradiction says why a copy must be built again, or is empty if the portion can be added to it.
func (s Settings) Contradiction(p Progress, next Portion) string {
	isBlank := p.RulesVersion == 0
	switch {
	case isBlank:
		return ""
	case p.RulesVersion != costing.Version:
		return "this release values stock by newer rules"
	case p.Currency != s.Currency:
		return fmt.Sprintf("the reporting currency has changed from %s to %s", p.Currency, s.Currency)
	case !next.LedgerRecordTime.Equal(p.LedgerRecordTime):
		return "inventory has lost entries, as when it is restored from a backup"
	case !next.CostRecordTime.Equal(p.CostRecordTime), next.lacks(p.Closing):
		return "the transfer service has lost cost records, as when it is restored from a backup"
	case next.Closing != nil && p.hasReadPast(*next.Closing):
		return "a month was closed or reopened at a point that the copy has read past"
	default:
		return ""
	}
}

// Step is the part of a portion that can be stored at once, and what comes of it.
type Step struct {
	Entries []Entry
	Records []CostRecord
	// End is where the cursors then are, and LastClosing the sequence of the closing that came before.
	End          Cursors
	LastClosing  int64
	LedgerHeadID int64
	// Closing is to be applied when they have been valued. It is nil if none is due.
	Closing *Closing
	// IsLast means that the goal is then reached.
	IsLast bool
}

// Next stops at the next closing, so that the months are closed with just what was known when they first were.
func (p Progress) Next(portion Portion, goal Head) Step {
	step := Step{Entries: portion.Entries, Records: portion.Records, LastClosing: p.Closing.Sequence, LedgerHeadID: portion.Head.LedgerID}
	closing := portion.Closing
	if closing == nil {
		step.End = p.With(step).Cursors
		step.IsLast = step.End.Reaches(lesser(goal.Cursors, portion.Head.Cursors))
		return step
	}
	end := lesser(closing.Cursors, Cursors{portion.Head.LedgerID, closing.Sequence - 1})
	step.Entries = upTo(step.Entries, closing.covers)
	step.Records = upTo(step.Records, func(r CostRecord) bool { return r.Sequence <= end.CostSequence })
	step.End = p.With(step).Cursors
	if len(step.Entries) < len(portion.Entries) { // the closing's last entry may be lost
		end.LedgerID = step.End.LedgerID
	}
	if step.End.Reaches(end) {
		step.Closing = closing
	}
	return step
}

// IsEmpty reports whether the step has nothing to store.
func (s Step) IsEmpty() bool { return len(s.Entries) == 0 && len(s.Records) == 0 }

// IsStoredIn reports whether a copy still has the step, and has applied no closing since.
func (s Step) IsStoredIn(p Progress) bool {
	return p.Stage != Condemned && p.Closing.Sequence == s.LastClosing && p.Reaches(s.End)
}

// With returns the progress once a step is stored.
func (p Progress) With(step Step) Progress {
	if !step.IsEmpty() {
		p.Revision++
	}
	for _, e := range step.Entries {
		p.LedgerID, p.LedgerRecordTime = e.ID, e.RecordTime
		p.LatestRecordTime = stamp.Latest(p.LatestRecordTime, e.RecordTime)
	}
	for _, r := range step.Records {
		p.CostSequence, p.CostRecordTime = r.Sequence, r.RecordTime
	}
	p.EntryCount += int64(len(step.Entries))
	p.LedgerHeadID = step.LedgerHeadID
	return p
}

// HasReached reports whether the copy is valued up to a goal that has been set.
func (p Progress) HasReached(goal Head) bool {
	return !goal.Time.IsZero() && p.Stage == Following && p.Reaches(goal.Cursors) && !p.ReadThrough.Before(goal.Time)
}

// CaughtUp returns the progress once a goal is reached and all is valued.
func (p Progress) CaughtUp(goal Head) Progress {
	if p.Stage == Building {
		p.Revision++
	}
	p.Stage, p.ReadThrough = Following, stamp.Latest(p.ReadThrough, goal.Time)
	return p
}

func lesser(a, b Cursors) Cursors {
	return Cursors{min(a.LedgerID, b.LedgerID), min(a.CostSequence, b.CostSequence)}
}

// upTo returns the items before the first that is not wanted.
func upTo[T any](items []T, isWanted func(T) bool) []T {
	end := slices.IndexFunc(items, func(item T) bool { return !isWanted(item) })
	if end < 0 {
		return items
	}
	return items[:end]
}
