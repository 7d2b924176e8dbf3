package carrier

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// Verdict is what an event means for a transfer.
type Verdict struct {
	// Foreign is an event of other goods, which stays off the timeline.
	Foreign bool
	// Applied is one that has taken a step.
	Applied bool
	// Why is empty for the event that is about to take its step.
	Why string
}

// Reading is what all of a transfer's events come to.
type Reading struct {
	Verdicts map[Key]Verdict
	// Next is the step to take now, if there is one. Read again after it.
	Next *transfer.Request
	// Waiting says why an actual event has not taken its step.
	Waiting transfer.Waiting
	// News are the entries that the timeline lacks.
	News []transfer.Entry
}

// reader is one Reading being worked out.
type reader struct {
	Voyage
	Reading
	tracks []*track
	// underOtherBill is the first actual event that was set aside for its bill of lading.
	underOtherBill *Report
	// step and cause become Next.
	step  transfer.Command
	cause *Report
}

// Read judges the reports that name one of the transfer's containers or bills of lading.
func Read(v Voyage, all []Report, now time.Time) (Reading, error) {
	reports := make([]*Report, len(all))
	for i := range all {
		reports[i] = &all[i]
	}
	slices.SortFunc(reports, byTime)

	r := &reader{Voyage: v, Reading: Reading{Verdicts: map[Key]Verdict{}}}
	r.layTracks(reports)
	r.chooseStep()
	err := r.makeRequest()
	r.writeNews(reports, now)
	r.markApplied()
	return r.Reading, err
}

// makeRequest sets Next, unless that very request has been refused.
func (r *reader) makeRequest() error {
	if r.cause == nil {
		return nil
	}
	request, err := r.CarrierRequest(string(r.cause.Key), r.cause.Caller, r.step)
	refusal, refused := r.Refused[request.ID]
	if refused {
		r.wait(r.cause, "its step was refused: "+refusal)
	} else {
		r.Next = &request
	}
	return err
}

// layTracks sorts the reports by box, and gives each the verdict that stands unless it takes a step.
func (r *reader) layTracks(reports []*Report) {
	began := r.beginning()
	var candidates []*Report
	for _, report := range reports {
		switch {
		case r.ofEarlierVoyage(report, began):
			r.Verdicts[report.Key] = Verdict{Foreign: true, Why: "it is older than the transfer, and so of the container's earlier voyage"}
		case r.namesOtherBill(report.Event):
			r.setAside(report)
		default:
			r.Verdicts[report.Key] = Verdict{Foreign: true, Why: "it is of another container, or of this one's later voyage"}
			candidates = append(candidates, report)
		}
	}
	for _, box := range r.boxes() {
		t := newTrack(r.Voyage, box, candidates)
		r.tracks = append(r.tracks, t)
		for _, report := range t.reports {
			r.say(report, t.explain(report))
		}
	}
}

const otherBill = "it names another bill of lading: if that is the forwarder's for these goods, file it as master_bill_of_lading (FileEvidence)"

func (r *reader) setAside(report *Report) {
	r.say(report, otherBill)
	if r.underOtherBill == nil && report.actual() && report.kind() != irrelevant {
		r.underOtherBill = report
	}
}

func (r *reader) say(report *Report, why string) { r.Verdicts[report.Key] = Verdict{Why: why} }

// wait has the transfer say why a report has not moved it.
func (r *reader) wait(report *Report, why string) {
	r.say(report, why)
	r.Waiting.Note = fmt.Sprintf("the carrier reports the %s, but %s", report, why)
}

func (r *reader) writeNews(reports []*Report, now time.Time) {
	written := map[transfer.RequestID]bool{}
	for _, entry := range r.Timeline {
		written[entry.RequestID] = true
	}
	for _, report := range reports {
		verdict, id := r.Verdicts[report.Key], transfer.RequestID(report.Key)
		if verdict.Foreign || written[id] {
			continue
		}
		r.News = append(r.News, transfer.Entry{
			Step: transfer.CarrierEvent, RequestID: id, Caller: report.Caller, OccurredAt: report.occurred(), RecordTime: now,
			State: r.State, Note: strings.TrimSuffix(report.String()+": "+verdict.Why, ": "),
		})
	}
}

func (r *reader) markApplied() {
	for _, entry := range r.Timeline {
		key, caused := entry.RequestID.CarrierEvent()
		if !caused {
			continue
		}
		why := "the transfer became " + entry.State.Shown()
		if entry.Step == transfer.UpdateETA || entry.Step == transfer.FileEvidence {
			why = "it moved the ETA"
		}
		r.Verdicts[Key(key)] = Verdict{Applied: true, Why: why}
	}
}
