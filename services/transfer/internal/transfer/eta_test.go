package transfer

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTheETAIsThatOfTheLatestReport(t *testing.T) {
	// A report was made some days ago, or has no time if that is 0. Its ETA is some days from now.
	type report struct {
		step     Step
		ago, eta time.Duration
	}
	for name, c := range map[string]struct {
		reports []report
		want    time.Duration
	}{
		"in order":                   {[]report{{Depart, 5, 10}, {UpdateETA, 4, 11}, {UpdateETA, 3, 9}}, 9},
		"overtaken":                  {[]report{{Depart, 5, 10}, {UpdateETA, 1, 11}, {UpdateETA, 3, 12}}, 11},
		"overtaken twice":            {[]report{{Depart, 5, 10}, {UpdateETA, 1, 11}, {UpdateETA, 3, 12}, {UpdateETA, 2, 13}}, 11},
		"at the same time":           {[]report{{Depart, 5, 10}, {UpdateETA, 2, 11}, {UpdateETA, 2, 12}}, 12},
		"without a time":             {[]report{{Depart, 5, 10}, {UpdateETA, 1, 11}, {UpdateETA, 0, 12}, {UpdateETA, 1, 13}}, 12},
		"before the departure":       {[]report{{Depart, 2, 10}, {UpdateETA, 3, 11}}, 10},
		"of the leg before a recall": {[]report{{Depart, 5, 10}, {Recall, 2, 0}, {UpdateETA, 3, 11}}, 0},
		"of the way back":            {[]report{{Depart, 5, 10}, {UpdateETA, 1, 11}, {Recall, 3, 0}, {UpdateETA, 2, 12}}, 12},
		"before a rejection":         {[]report{{Depart, 5, 10}, {HoldAtCustoms, 4, 0}, {RejectAtCustoms, 2, 0}, {UpdateETA, 3, 11}}, 0},
	} {
		at := func(days time.Duration) time.Time {
			if days == 0 {
				return time.Time{}
			}
			return now.Add(days * day)
		}
		transfer, facts := after(t, Create, Dispatch), Facts{Now: now}
		for _, r := range c.reports {
			command := Command{Step: r.step, Documents: papers, OccurredAt: at(-r.ago), ETA: at(r.eta)}
			plan, err := transfer.Decide(Request{Command: command}, facts)
			if err != nil {
				t.Fatal(err)
			}
			ignored := r.step == UpdateETA && !plan.Next.ETA.Equal(command.ETA)
			if strings.Contains(plan.Entry.Note, "superseded") != ignored {
				t.Errorf("%s: %v has the note %q", name, r, plan.Entry.Note)
			}
			transfer = plan.Next
			if slices.Contains(ETASteps, r.step) {
				facts.ETAHistory = append(facts.ETAHistory, plan.Entry)
			}
		}
		if !transfer.ETA.Equal(at(c.want)) {
			t.Errorf("%s: the ETA is %v, want %v", name, transfer.ETA, at(c.want))
		}
	}
}
