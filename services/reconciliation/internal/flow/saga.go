// Package flow runs reconciliation's workflows: the compensation sagas, and the scheduled jobs.
//
// Histories hold the names and JSON forms in this package: change the order of what a workflow does
// only under workflow.GetVersion.
package flow

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

const (
	// tries is the first call and five more.
	tries        = 6
	callTimeout  = 8 * time.Second
	firstBackOff = 500 * time.Millisecond
)

// steps only names the activities; the worker has the real ones.
var steps *Steps

// local runs an activity in the worker, which costs Temporal a tenth of a scheduled one. That is
// safe because each is marked in PostgreSQL before it runs, and has the same key on every try.
func local(ctx workflow.Context, tries int32, summary remedy.Step) workflow.Context {
	longestBackOff := time.Second // so that a run goes on soon after its server is back
	if summary != "" && summary.Outside() {
		longestBackOff = 10 * time.Second
	}
	return workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		// Left out, the limit on all tries together would be that of one.
		StartToCloseTimeout: callTimeout, ScheduleToCloseTimeout: 24 * time.Hour, Summary: string(summary),
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: firstBackOff, MaximumInterval: longestBackOff, MaximumAttempts: tries},
	})
}

// Compensation takes a compensation's steps, in the order that its ticket gives them, until the
// next must wait: for its turn, for the grace period or for a person. If it fails, another is started.
func Compensation(ctx workflow.Context, run store.Run) error {
	finished := Finished{Run: run}
	for {
		var begun Begun
		err := workflow.ExecuteLocalActivity(local(ctx, 5*tries, ""), steps.Advance, finished).Get(ctx, &begun)
		if err != nil || begun.Step == "" {
			return err
		}
		finished = Finished{Run: run, Step: begun.Step}
		err = workflow.ExecuteLocalActivity(local(ctx, tries, begun.Step), steps.Take, run.Ticket, begun).Get(ctx, &finished.Outcome)
		if failure, ok := errors.AsType[*temporal.ApplicationError](err); ok {
			finished.Outcome = remedy.Outcome{Result: remedy.Failed, Error: failure.Message()}
		} else if temporal.IsTimeoutError(err) {
			finished.Outcome = remedy.Outcome{Result: remedy.Failed, Error: "no answer came"}
		} else if err != nil {
			return err
		}
	}
}
