package flow

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"golang.org/x/sync/errgroup"

	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const (
	// roundTimeout bounds one round of Restore. The next takes up what it leaves.
	roundTimeout   = 20 * time.Second
	restoreTimeout = 5 * time.Second
	maxRestoring   = 8
	listPageSize   = 1000
)

// shown is what a workflow's search attributes say of its transfer.
type shown struct {
	state string
	stuck bool
}

func shownBy(execution *workflowpb.WorkflowExecutionInfo) shown {
	return shown{state: attribute[string](execution, stateKey), stuck: attribute[bool](execution, stuckKey)}
}

// attribute is zero if the workflow has not set it.
func attribute[T string | bool](execution *workflowpb.WorkflowExecutionInfo, key temporal.SearchAttributeKey) (value T) {
	payload := execution.GetSearchAttributes().GetIndexedFields()[key.GetName()]
	_ = converter.GetDefaultDataConverter().FromPayload(payload, &value) // one that cannot be read is set again
	return value
}

// Restore gives a workflow back to each transfer that has lost its own, however that ended, and
// wakes those that are out of step with the record, as after a restore of either side. While all
// is well it costs one call to Temporal for each thousand open transfers.
func (r Runner) Restore(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	unfinished, err := r.Activities.Store.ListUnfinished(ctx)
	if err != nil || len(unfinished) == 0 {
		return err
	}
	running, err := r.listRunning(ctx)
	if err != nil {
		return err
	}
	// A Temporal that has lost its workflows has lost these too.
	addAttributes := sync.OnceValue(func() error { return r.Temporal.AddAttributes(ctx, searchAttributes) })
	var restoring errgroup.Group
	restoring.SetLimit(maxRestoring)
	for _, u := range unfinished {
		s, runs := running[workflowID(u.ID)]
		if runs && inStep(u, s) || ctx.Err() != nil {
			continue
		}
		restoring.Go(func() error {
			err := r.restore(ctx, u, addAttributes)
			if err != nil {
				return fmt.Errorf("transfer %s: %w", u.ID, err)
			}
			return nil
		})
	}
	return restoring.Wait()
}

// inStep reports whether a running workflow needs no help. A step that outlasts its caller's wait
// may be one that the workflow has never heard of.
func inStep(u store.Unfinished, s shown) bool {
	if u.Pending != "" {
		return u.Age < stepTimeout
	}
	return s == shown{u.State.Shown(), u.Stuck}
}

// listRunning returns the transfers' running workflows by id. Temporal's list lags a little.
func (r Runner) listRunning(ctx context.Context) (map[string]shown, error) {
	err := r.Temporal.Check(ctx)
	if err != nil {
		return nil, fmt.Errorf("reach Temporal: %w", err)
	}
	running := map[string]shown{}
	request := &workflowservice.ListWorkflowExecutionsRequest{
		PageSize: listPageSize, Query: `ExecutionStatus = "Running" AND TaskQueue = ` + strconv.Quote(r.Temporal.TaskQueue),
	}
	for {
		page, err := r.Temporal.ListWorkflow(ctx, request)
		if err != nil {
			return nil, fmt.Errorf("list workflows: %w", err)
		}
		for _, execution := range page.GetExecutions() {
			running[execution.GetExecution().GetWorkflowId()] = shownBy(execution)
		}
		request.NextPageToken = page.GetNextPageToken()
		if len(request.GetNextPageToken()) == 0 {
			return running, nil
		}
	}
}

// restore looks at one transfer again, without the lag. It reads the record after the workflow, so
// that a transfer which has just closed gets no second run.
func (r Runner) restore(ctx context.Context, u store.Unfinished, addAttributes func() error) error {
	ctx, cancel := context.WithTimeout(ctx, restoreTimeout)
	defer cancel()
	execution, err := r.describe(ctx, u.ID)
	if err != nil {
		return err
	}
	record, err := r.Activities.Store.Progress(ctx, u.ID)
	if err != nil || !record.Head.Open && record.Begun == "" {
		return err
	}
	runs := execution.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING
	changed := record.Begun != u.Pending || record.Head.State != u.State || record.Head.Stuck != u.Stuck
	if changed || runs && inStep(u, shownBy(execution)) {
		return nil
	}
	err = addAttributes()
	if err != nil {
		return err
	}
	updateID := rand.Text()
	if runs && u.Pending != "" { // once is enough, however long the step waits for another service
		updateID = "resume-" + string(u.Pending)
	}
	_, err = r.send(ctx, u.ID, enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE, client.UpdateWorkflowOptions{
		UpdateID: updateID, UpdateName: stepUpdate, WaitForStage: client.WorkflowUpdateStageAccepted,
		Args: []any{Update{Attempt: u.Pending, Step: u.Step}},
	})
	return err
}

// describe returns the transfer's latest run, or nil if Temporal has none.
func (r Runner) describe(ctx context.Context, id transfer.ID) (*workflowpb.WorkflowExecutionInfo, error) {
	described, err := r.Temporal.DescribeWorkflow(ctx, workflowID(id), "")
	_, lost := errors.AsType[*serviceerror.NotFound](err)
	switch {
	case lost:
		return nil, nil
	case err != nil:
		return nil, err
	default:
		return described.RawResponse.GetWorkflowExecutionInfo(), nil
	}
}
