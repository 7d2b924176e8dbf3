package transfer

import (
	"cmp"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// ETASteps are those that set or clear a transfer's ETA.
var ETASteps = []Step{Create, Depart, UpdateETA, FileEvidence, Recall, RejectAtCustoms}

var givingETA = []Step{Create, Depart, UpdateETA, FileEvidence}

// GaveETA reports whether the step came with an ETA.
func (e Entry) GaveETA() bool { return slices.Contains(givingETA, e.Step) && !e.KeptETA }

// setETA takes the command's, or else keeps the one on file.
func (p *planner) setETA() error {
	p.ETA = cmp.Or(p.c.ETA, p.ETA)
	if p.ETA.IsZero() {
		return apierr.Invalid("eta", "is needed")
	}
	return nil
}

// updateETA leaves the ETA alone if a report that was made later has come first. One without a
// time is made now, and so is the latest.
func (p *planner) updateETA() error {
	latest := latestReport(p.ETAHistory)
	if !p.c.OccurredAt.IsZero() && p.c.OccurredAt.Before(latest) {
		p.remark = "superseded by the step of " + latest.UTC().Format(time.RFC3339)
		return nil
	}
	return p.setETA()
}

// latestReport is when the ETA was last set on this leg. Any step but an update starts a leg.
func latestReport(history []Entry) time.Time {
	var latest time.Time
	for _, e := range history {
		update := e.Step == UpdateETA || e.Step == FileEvidence
		if !update || e.GaveETA() && e.OccurredAt.After(latest) {
			latest = e.OccurredAt
		}
	}
	return latest
}
