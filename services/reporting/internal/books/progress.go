// Package books has the rules for keeping reporting's copy: how far to read, what to value again, and when to start afresh.
package books

import (
	"fmt"
	"time"
)

// Stage is what is being done with the copy.
type Stage string

const (
	// Condemned is a copy that is to be dropped.
	Condemned Stage = "condemned"
	// Building is a copy that is read first and valued afterwards, in many transactions.
	Building Stage = "building"
	// Following is a copy that each transaction leaves fully valued. Only this one is reported from.
	Following Stage = "following"
)

// minAnalysedEntries is the size from which a bad query plan would be felt.
const minAnalysedEntries = 5000

// Cursors are a place in both sources: a ledger entry and a cost record.
type Cursors struct {
	LedgerID, CostSequence int64
}

// Reaches reports whether both cursors are at the others, or past them.
func (c Cursors) Reaches(others Cursors) bool {
	return c.LedgerID >= others.LedgerID && c.CostSequence >= others.CostSequence
}

// Progress is how far the copy has come, and what it goes by.
type Progress struct {
	// Revision rises whenever what has been fetched for the copy may no longer fit it.
	Revision     int64
	Stage        Stage
	RulesVersion int32
	Currency     string
	TimeZone     string
	// ReadThrough is a moment before which nothing was recorded that the copy lacks.
	ReadThrough time.Time

	Cursors
	// LedgerRecordTime and CostRecordTime are those of the records at the cursors.
	LedgerRecordTime, CostRecordTime time.Time
	// LatestRecordTime is the latest of all entries, whose ids are not quite in the order of time.
	LatestRecordTime time.Time
	LedgerHeadID     int64

	// Closing is the last that was applied, with the cursors at which it was.
	Closing Closing

	EntryCount, AnalysedCount int64
	LastError                 string
	LastErrorTime             time.Time
}

// RequireBuilt refuses a copy that cannot be reported from.
func (p Progress) RequireBuilt() error {
	if p.Stage != Following {
		return p.Behind()
	}
	return nil
}

// Behind says how far a copy is that is not up to date.
func (p Progress) Behind() error {
	var state string
	switch {
	case p.Stage == Following:
		state = fmt.Sprintf("it has read up to %s, and is catching up", p.ReadThrough.Format(time.RFC3339))
	case p.Stage == Condemned || p.LedgerHeadID == 0:
		state = "it is rebuilding, 0% read"
	case p.LedgerID < p.LedgerHeadID:
		state = fmt.Sprintf("it is rebuilding, %d%% read", 100*p.LedgerID/p.LedgerHeadID)
	default:
		state = "it is rebuilding, and is valuing what it has read"
	}
	if p.LastError != "" {
		state += "; its last attempt failed: " + p.LastError
	}
	return &BehindError{Why: state}
}

// HasOutgrownAnalysis reports whether the planner's statistics are of much smaller tables.
func (p Progress) HasOutgrownAnalysis() bool {
	return p.EntryCount >= minAnalysedEntries && p.EntryCount > p.AnalysedCount+p.AnalysedCount/2
}
