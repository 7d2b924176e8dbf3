package carrier

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// chooseStep picks the step that the events call for. The ETA comes first, as a departure needs one.
func (r *reader) chooseStep() {
	if !r.TakesEvidence() {
		return
	}
	r.moveETA()
	if r.cause != nil {
		return
	}
	switch r.State {
	case transfer.Draft:
		r.advance(transfer.Dispatch, func(t *track) *Report { return t.loaded })
	case transfer.Dispatched:
		r.advance(transfer.Depart, func(t *track) *Report { return t.departed })
	default:
		r.holdOrClear()
	}
	if r.cause == nil && r.Waiting.Note == "" {
		r.voiceDoubt()
	}
}

// holdOrClear holds the whole transfer for any one of its boxes.
func (r *reader) holdOrClear() {
	held := slices.IndexFunc(r.tracks, (*track).held)
	switch {
	case held >= 0 && r.Allows(transfer.HoldAtCustoms):
		cause := r.tracks[held].customs
		r.take(cause, transfer.Command{Step: transfer.HoldAtCustoms, OccurredAt: cause.occurred()})
	case r.State == transfer.OnOcean || slices.ContainsFunc(r.tracks, (*track).endsHold):
		r.advance(transfer.ClearCustoms, (*track).cleared)
	}
}

// advance takes a step once every box has reached its milestone, and the evidence is on file.
func (r *reader) advance(step transfer.Step, milestone func(*track) *Report) {
	reached := r.collect(milestone)
	if len(reached) == 0 {
		return
	}
	last := slices.MaxFunc(reached, byTime)
	behind := slices.IndexFunc(r.tracks, func(t *track) bool { return milestone(t) == nil })
	if behind >= 0 {
		r.wait(last, "it waits for the same news of the container "+r.tracks[behind].box)
		return
	}
	command := transfer.Command{Step: step, OccurredAt: last.occurred()}
	r.Waiting.Lacks = r.Lacks(step)
	arrived := r.tracks[0].arrived
	if arrived != nil && slices.Contains(r.Waiting.Lacks, "eta") { // no estimate will come now
		command.ETA = arrived.Time
		r.Waiting.Lacks = slices.DeleteFunc(r.Waiting.Lacks, func(field string) bool { return field == "eta" })
	}
	if step == transfer.ClearCustoms && slices.ContainsFunc(r.tracks, (*track).portInDoubt) {
		r.Waiting.Lacks = append(r.Waiting.Lacks, "port_of_discharge")
	}
	if len(r.Waiting.Lacks) > 0 {
		r.wait(last, "the transfer lacks "+strings.Join(r.Waiting.Lacks, ", ")+" (FileEvidence)")
		return
	}
	r.take(last, command)
}

func (r *reader) take(cause *Report, command transfer.Command) {
	command.Reason = cause.String()
	r.step, r.cause = command, cause
	r.say(cause, "")
}

// collect has one report for each box that has one.
func (r *reader) collect(pick func(*track) *Report) []*Report {
	var reports []*Report
	for _, t := range r.tracks {
		report := pick(t)
		if report != nil {
			reports = append(reports, report)
		}
	}
	return reports
}

// voiceDoubt has the transfer name an actual event that a person could make sense of.
func (r *reader) voiceDoubt() {
	doubted := cmp.Or(r.collect((*track).doubted)...)
	if doubted != nil {
		r.wait(doubted, r.Verdicts[doubted.Key].Why)
	} else if r.underOtherBill != nil {
		r.wait(r.underOtherBill, otherBill)
	}
}
