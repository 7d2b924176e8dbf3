package transfer

import (
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// ETASteps are those that set or clear a transfer's ETA.
var ETASteps = []Step{Create, Depart, UpdateETA, Recall, RejectAtCustoms}

func (p *planner) setETA() error {
	if p.c.ETA.IsZero() {
		return apierr.Invalid("eta", "is needed")
	}
	p.ETA = p.c.ETA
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
		if e.Step != UpdateETA || e.OccurredAt.After(latest) {
			latest = e.OccurredAt
		}
	}
	return latest
}
