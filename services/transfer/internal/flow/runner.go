package flow

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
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

const (
	// stepTimeout is how long a caller waits for a step. The step itself goes on until it ends.
	stepTimeout = 30 * time.Second
	// maxTries bounds the attempts that one call makes.
	maxTries = 20
)

func workflowID(id transfer.ID) string { return durable.WorkflowID("transfer", string(id)) }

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
	reuse := enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY
	for range maxTries {
		answer, err := r.try(ctx, request, reuse)
		_, finished := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err)
		_, finishing := errors.AsType[*serviceerror.NotFound](err)
		refusal, _ := errors.AsType[*apierr.Told](err)
		switch {
		case finished || finishing:
			// A transfer that has just closed is now answered from the record, and gets no second run. Only
			// one whose creation was refused, or whose database was restored, goes on to need another.
			reuse = enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE
		case store.Spent(refusal): // the next attempt has a new id
		default:
			return answer, err
		}
	}
	return nil, &apierr.UnavailableError{Server: store.Workflow, Cause: fmt.Errorf("%d attempts in a row were spent", maxTries)}
}

func (r Runner) try(ctx context.Context, request transfer.Request, reuse enums.WorkflowIdReusePolicy) (*store.Result, error) {
	attempt, answer, err := r.Activities.Store.Receive(ctx, request)
	if answer != nil || err != nil {
		return answer, err
	}
	err = r.Temporal.Check(ctx)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), &apierr.UnavailableError{Server: "Temporal", Cause: err})
	}
	outcome, err := r.update(ctx, request, attempt, reuse)
	if err != nil {
		return nil, r.explain(ctx, request.Transfer, err)
	}
	if outcome.Refusal != nil {
		return nil, outcome.Refusal
	}
	answer, err = r.Activities.Store.Answer(ctx, request)
	if err != nil {
		return nil, err
	}
	answer.Replayed = outcome.Replayed
	return answer, nil
}

// update has the workflow carry out the attempt. Each update has a new id: Temporal forgets them
// with each run, so it is PostgreSQL that knows a repeat.
func (r Runner) update(ctx context.Context, request transfer.Request, attempt transfer.AttemptID, reuse enums.WorkflowIdReusePolicy) (outcome transfer.Outcome, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	handle, err := r.send(ctx, request.Transfer, reuse, client.UpdateWorkflowOptions{
		UpdateID: rand.Text(), UpdateName: stepUpdate, WaitForStage: client.WorkflowUpdateStageCompleted,
		Args: []any{Update{Attempt: attempt, Step: request.Command.Step, RequestID: request.ID}},
	})
	if err == nil {
		err = handle.Get(ctx, &outcome)
	}
	return outcome, err
}

// send gives an update to the transfer's workflow, which it starts if none is running.
func (r Runner) send(ctx context.Context, id transfer.ID, reuse enums.WorkflowIdReusePolicy, update client.UpdateWorkflowOptions) (client.WorkflowUpdateHandle, error) {
	start := r.Temporal.NewWithStartWorkflowOperation(client.StartWorkflowOptions{
		ID: workflowID(id), TaskQueue: r.Temporal.TaskQueue, StaticSummary: "Transfer " + durable.Plain(string(id)),
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING, WorkflowIDReusePolicy: reuse, WorkflowTaskTimeout: durable.LostAfter,
	}, Transfer, Status{ID: id})
	return r.Temporal.UpdateWithStartWorkflow(ctx, client.UpdateWithStartWorkflowOptions{StartWorkflowOperation: start, UpdateOptions: update})
}
