package flow

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/errgroup"

	"github.com/tallyport/tallyport/pkg/durable"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

const (
	maxStarting  = 8
	startTimeout = 10 * time.Second
	pollInterval = 200 * time.Millisecond
)

// Jobs is the work that runs on a schedule.
type Jobs struct {
	Check, Train func(context.Context) error
}

func (j *Jobs) RunChecks(ctx context.Context) error   { return j.Check(ctx) }
func (j *Jobs) TrainModels(ctx context.Context) error { return j.Train(ctx) }

// jobs only names the activities.
var jobs *Jobs

var jobOptions = workflow.ActivityOptions{StartToCloseTimeout: time.Hour, RetryPolicy: &temporal.RetryPolicy{InitialInterval: time.Minute, MaximumAttempts: 5}}

// NightlyChecks compares all that is too large to compare all the time.
func NightlyChecks(ctx workflow.Context) error {
	return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, jobOptions), jobs.RunChecks).Get(ctx, nil)
}

// Training trains each channel's model.
func Training(ctx workflow.Context) error {
	return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, jobOptions), jobs.TrainModels).Get(ctx, nil)
}

// Runner starts the workflows and runs them.
type Runner struct {
	Temporal *durable.Client
	Steps    *Steps
	Jobs     *Jobs
}

// Work runs workflows and activities until ctx ends or Temporal turns the worker away.
func (r Runner) Work(ctx context.Context) error {
	if err := r.Schedule(ctx); err != nil {
		return err
	}
	return r.Temporal.Work(ctx, nil, func(w worker.Registry) {
		w.RegisterWorkflow(Compensation)
		w.RegisterWorkflow(NightlyChecks)
		w.RegisterWorkflow(Training)
		w.RegisterActivity(r.Jobs)
		w.RegisterActivity(r.Steps.Advance)
		w.RegisterActivity(r.Steps.Take)
	})
}

// Schedule creates the schedules that Temporal lacks, as after it has lost its data.
func (r Runner) Schedule(ctx context.Context) error {
	return errors.Join(r.schedule(ctx, "checks", "0 2 * * *", NightlyChecks), r.schedule(ctx, "training", "30 */6 * * *", Training))
}

// schedule leaves one that exists as it is, since an operator may have moved it.
func (r Runner) schedule(ctx context.Context, name, cron string, run func(workflow.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	id := r.Temporal.TaskQueue + "-" + name
	_, err := r.Temporal.ScheduleClient().Create(ctx, client.ScheduleOptions{
		ID: id, Spec: client.ScheduleSpec{CronExpressions: []string{cron}},
		Action: &client.ScheduleWorkflowAction{ID: id, Workflow: run, TaskQueue: r.Temporal.TaskQueue},
	})
	if errors.Is(err, temporal.ErrScheduleAlreadyRunning) {
		return nil
	}
	return err
}

// Dispatch waits until some compensations may be ready, and starts those whose turn it is.
func (r Runner) Dispatch(ctx context.Context) error {
	r.Steps.awaitHandOn(ctx, pollInterval)
	runs, err := r.Steps.Store.Claim(ctx)
	if err != nil {
		return err
	}
	var starting errgroup.Group
	starting.SetLimit(maxStarting)
	for _, run := range runs {
		starting.Go(func() error {
			err := r.start(ctx, run)
			if err == nil || ctx.Err() != nil {
				return err
			}
			return errors.Join(err, r.Steps.Store.DelayRun(ctx, run, "Temporal did not start its workflow: "+printable(err.Error())))
		})
	}
	return starting.Wait()
}

func (r Runner) start(ctx context.Context, run store.Run) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	_, err := r.Temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: durable.WorkflowID("compensation", fmt.Sprintf("%s/%d.%d", run.OrderKey, run.Ticket, run.Number)), TaskQueue: r.Temporal.TaskQueue,
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE, WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		StaticSummary: fmt.Sprint("Ticket ", run.Ticket), EnableEagerStart: true,
	}, Compensation, run)
	return err
}
