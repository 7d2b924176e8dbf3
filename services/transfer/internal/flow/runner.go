package flow

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// stepTimeout is how long a caller waits for a step. The step itself goes on until it ends.
const stepTimeout = 30 * time.Second

// Runner takes requests to their transfers' workflows, and runs those.
type Runner struct {
	Temporal   *durable.Client
	Activities *Activities
}

// Work runs workflows and activities until ctx ends or Temporal turns the worker away.
func (r Runner) Work(ctx context.Context) error {
	return r.Temporal.Work(ctx, searchAttributes, func(w worker.Registry) {
		w.RegisterWorkflow(Transfer)
		w.RegisterActivity(r.Activities)
	})
}

// Do answers a request for any step but RecordScans.
func (r Runner) Do(ctx context.Context, request transfer.Request) (*store.Result, error) {
	answer, err := r.try(ctx, request, enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY)
	_, finished := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err)
	_, finishing := errors.AsType[*serviceerror.NotFound](err)
	if !finished && !finishing {
		return answer, err
	}
	// A transfer that has just closed is now answered from the record, and gets no second run. Only
	// one whose creation was refused, or whose database was restored, goes on to need another.
	return r.try(ctx, request, enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE)
}

func (r Runner) try(ctx context.Context, request transfer.Request, reuse enums.WorkflowIdReusePolicy) (*store.Result, error) {
	attempt, answer, err := r.Activities.Store.Receive(ctx, request)
	if answer != nil || err != nil {
		return answer, err
	}
	outcome, err := r.update(ctx, request, attempt, reuse)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), &apierr.UnavailableError{Server: "Temporal, or a service that the step needs,", Cause: err})
	}
	if outcome.Refusal != nil {
		return nil, outcome.Refusal
	}
	if answer, err = r.Activities.Store.Answer(ctx, request); err == nil {
		answer.Replayed = outcome.Replayed
	}
	return answer, err
}

// update sends the attempt under its own id. Temporal forgets update ids with each run, so it is
// PostgreSQL that knows a repeat.
func (r Runner) update(ctx context.Context, request transfer.Request, attempt store.AttemptID, reuse enums.WorkflowIdReusePolicy) (outcome store.Outcome, err error) {
	if err := r.Temporal.Check(ctx); err != nil {
		return outcome, err
	}
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	handle, err := r.Temporal.UpdateWithStartWorkflow(ctx, client.UpdateWithStartWorkflowOptions{
		StartWorkflowOperation: r.Temporal.NewWithStartWorkflowOperation(client.StartWorkflowOptions{
			ID: durable.WorkflowID("transfer", string(request.Transfer)), TaskQueue: r.Temporal.TaskQueue, StaticSummary: "Transfer " + durable.Plain(string(request.Transfer)),
			WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING, WorkflowIDReusePolicy: reuse, WorkflowTaskTimeout: durable.LostAfter,
		}, Transfer, Status{ID: request.Transfer}),
		UpdateOptions: client.UpdateWorkflowOptions{
			UpdateID: string(attempt), UpdateName: stepUpdate, WaitForStage: client.WorkflowUpdateStageCompleted,
			Args: []any{Update{Attempt: attempt, Step: request.Command.Step, RequestID: request.ID}},
		},
	})
	if err == nil {
		err = handle.Get(ctx, &outcome)
	}
	return outcome, err
}
