package carrier

import (
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// moveETA gives the transfer the ETA of the box that is expected last.
func (r *reader) moveETA() {
	estimates := r.collect(func(t *track) *Report { return t.estimate })
	if len(estimates) == 0 {
		return
	}
	eta := slices.MaxFunc(estimates, byTime).Time
	newest := slices.MaxFunc(estimates, byMaking)
	switch {
	case eta.Equal(r.ETA):
	case !r.ETA.IsZero() && slices.ContainsFunc(r.Timeline, newest.supersededBy):
		r.say(newest, "the ETA was reported again after this estimate was made")
	default:
		r.take(newest, r.etaCommand(newest, eta))
	}
}

// etaCommand is dated no earlier than the steps before it, or the rules would pass over it.
func (r *reader) etaCommand(newest *Report, eta time.Time) transfer.Command {
	command := transfer.Command{Step: transfer.UpdateETA, ETA: eta, OccurredAt: newest.occurred()}
	if !r.Allows(transfer.UpdateETA) {
		command.Step = transfer.FileEvidence
		return command
	}
	for _, entry := range r.Timeline {
		if entry.Step == transfer.Depart || entry.GaveETA() {
			command.OccurredAt = stamp.Latest(command.OccurredAt, entry.OccurredAt)
		}
	}
	return command
}

// supersededBy reports whether the entry is someone's own word on the ETA, and later than the estimate.
func (r *Report) supersededBy(entry transfer.Entry) bool {
	_, fromCarrier := entry.RequestID.CarrierEvent()
	if fromCarrier || !entry.GaveETA() {
		return false
	}
	made := r.occurred()
	if r.Received.After(entry.RecordTime) { // the clocks differ, and it came later
		made = made.Add(stamp.MaxSkew)
	}
	return made.Before(entry.OccurredAt)
}
