// Package flow runs each transfer as a Temporal workflow, which takes its steps one at a time,
// sees each through to its end, and keeps its deadline. Purchases does the same for purchase orders.
//
// The record is in PostgreSQL and the rules run in activities, so a change of rule needs no new
// version of the workflow, and a workflow that was terminated or lost starts again from the record.
// Histories hold the names and JSON forms in this package: change the order of what the workflow
// does only under workflow.GetVersion.
package flow

import (
	"context"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const (
	stepUpdate = "step"
	// maxHistory keeps a replay, which a worker that takes over must make first, well within one task's timeout.
	maxHistory = 1000
)

// Activities fail only when a server does, and give refusals as results, so all retry for ever.
var activityOptions = workflow.ActivityOptions{
	StartToCloseTimeout: 15 * time.Second,
	HeartbeatTimeout:    durable.LostAfter,
	RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 500 * time.Millisecond, MaximumInterval: 10 * time.Second},
}

// Update asks the workflow to carry out an attempt. Beside its id, it is for people to read.
// With no attempt, the workflow only reads the record.
type Update struct {
	Attempt   transfer.AttemptID `json:"attempt"`
	Step      transfer.Step      `json:"step"`
	RequestID transfer.RequestID `json:"request_id"`
}

// run is the state of one workflow.
type run struct {
	status Status
	// due is the deadline by the workflow's clock, and news counts the statuses it has been given.
	due  time.Time
	news int
	// turn is held across a whole step, since handlers interleave while they await activities.
	turn workflow.Mutex
}

// Transfer lives until its transfer holds no units. A first run is given only the id, together
// with a step; a later one the status so far.
func Transfer(ctx workflow.Context, status Status) (Status, error) {
	r := &run{status: status, turn: workflow.NewMutex(ctx)}
	if status.State != "" {
		if err := r.learn(ctx, status); err != nil {
			return r.status, err
		}
	}
	if err := workflow.SetUpdateHandler(ctx, stepUpdate, r.step); err != nil {
		return r.status, err
	}
	for {
		if err := workflow.Await(ctx, func() bool { return r.news > 0 && workflow.AllHandlersFinished(ctx) }); err != nil || !r.status.Open {
			return r.status, err
		}
		// A transfer may be put away in any number of parts.
		if info := workflow.GetInfo(ctx); info.GetContinueAsNewSuggested() || info.GetCurrentHistoryLength() > maxHistory {
			r.status.DueIn = r.due.Sub(workflow.Now(ctx))
			return r.status, workflow.NewContinueAsNewError(ctx, Transfer, r.status)
		}
		if err := r.watch(ctx); err != nil {
			return r.status, err
		}
	}
}

// watch waits for news, and flags the transfer if its deadline comes first.
func (r *run) watch(ctx workflow.Context) error {
	seen := r.news
	changed := func() bool { return r.news != seen }
	if r.status.Stuck {
		return workflow.Await(ctx, changed)
	}
	timer, cancel := workflow.WithCancel(ctx)
	defer cancel()
	inTime, err := workflow.AwaitWithOptions(timer, workflow.AwaitOptions{
		Timeout: max(r.due.Sub(workflow.Now(ctx)), time.Millisecond), TimerOptions: workflow.TimerOptions{Summary: "deadline in " + r.status.State},
	}, changed)
	if inTime || err != nil {
		return err
	}
	if err := r.turn.Lock(ctx); err != nil {
		return err
	}
	defer r.turn.Unlock()
	if changed() {
		return nil
	}
	var flagged Status
	if err := call(ctx, "deadline passed", activities.FlagStuck, r.status).Get(ctx, &flagged); err != nil {
		return err
	}
	return r.learn(ctx, flagged)
}

// step carries out an attempt, after any earlier one that was left half-way.
func (r *run) step(ctx workflow.Context, update Update) (transfer.Outcome, error) {
	if err := r.turn.Lock(ctx); err != nil {
		return transfer.Outcome{}, err
	}
	defer r.turn.Unlock()
	for {
		var p Progress
		work := Work{Transfer: r.status.ID, Attempt: update.Attempt}
		if err := call(ctx, string(update.Step), activities.BeginStep, work).Get(ctx, &p); err != nil {
			return transfer.Outcome{}, err
		}
		if p.Outcome == nil {
			var err error
			work.Attempt = p.Begun
			if p, err = carryOut(ctx, work, p); err != nil {
				return transfer.Outcome{}, err
			}
		}
		if err := r.learn(ctx, p.Status); err != nil || work.Attempt == update.Attempt {
			return *p.Outcome, err
		}
	}
}

// carryOut has the other services do their part, and then stores the step or drops it. Only the
// first of them can refuse, so there is never anything to undo.
func carryOut(ctx workflow.Context, work Work, begun Progress) (ended Progress, err error) {
	summary := string(begun.Step)
	var refusal *apierr.Told
	if begun.MovesStock {
		err = call(ctx, summary, activities.MoveStock, work).Get(ctx, &refusal)
	}
	// Inventory forgets a refusal, so a copy of the call that timed out could still succeed.
	if refusal != nil {
		var applied bool
		work.Refusal = refusal
		err = call(ctx, summary, activities.VoidMove, work).Get(ctx, &applied)
		if applied {
			refusal = nil
		}
	}
	switch {
	case err != nil || refusal != nil:
	case begun.Truck == transfer.OrderTruck:
		err = call(ctx, summary, activities.OrderTruck, work).Get(ctx, &refusal)
	case begun.Truck == transfer.CancelTruck:
		err = call(ctx, summary, activities.CancelTruck, work).Get(ctx, nil)
	}
	if err == nil {
		work.Refusal = refusal
		err = call(ctx, summary, activities.EndStep, work).Get(ctx, &ended)
	}
	return ended, err
}

// activities only names them; the worker has the real ones.
var activities *Activities

func call[A, R any](ctx workflow.Context, summary string, activity func(context.Context, A) (R, error), argument A) workflow.Future {
	options := activityOptions
	options.Summary = summary
	return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), activity, argument)
}

func (r *run) learn(ctx workflow.Context, status Status) error {
	r.status, r.due, r.news = status, workflow.Now(ctx).Add(status.DueIn), r.news+1
	return status.show(ctx)
}
