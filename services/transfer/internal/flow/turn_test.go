package flow

import (
	"testing"
	"time"

	"go.temporal.io/sdk/interceptor"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

const lateness = time.Hour

// lateResult has the first run of an activity take effect at once, and keeps its result from the
// workflow for a while, as a slow network or worker would.
type lateResult struct {
	interceptor.WorkerInterceptorBase
	activity string
}

func (l *lateResult) InterceptWorkflow(_ workflow.Context, next interceptor.WorkflowInboundInterceptor) interceptor.WorkflowInboundInterceptor {
	return &lateInbound{interceptor.WorkflowInboundInterceptorBase{Next: next}, l.activity}
}

type lateInbound struct {
	interceptor.WorkflowInboundInterceptorBase
	activity string
}

func (l *lateInbound) Init(next interceptor.WorkflowOutboundInterceptor) error {
	return l.Next.Init(&lateOutbound{interceptor.WorkflowOutboundInterceptorBase{Next: next}, l.activity})
}

type lateOutbound struct {
	interceptor.WorkflowOutboundInterceptorBase
	activity string
}

func (l *lateOutbound) ExecuteActivity(ctx workflow.Context, activity string, args ...any) workflow.Future {
	result := l.Next.ExecuteActivity(ctx, activity, args...)
	if activity == l.activity {
		l.activity = ""
		_ = result.Get(ctx, nil) // the workflow gets any error from result
		_ = workflow.Sleep(ctx, lateness)
	}
	return result
}

// Each result carries the transfer's status. If a cancellation did not wait its turn, the late
// result would come after it, and the workflow would go on keeping a draft that is no more.
func TestALateResultDoesNotOutliveTheStepAfterIt(t *testing.T) {
	a := realActivities(t)
	for activity, cancelAt := range map[string]time.Duration{
		"EndStep":   lateness / 2,
		"FlagStuck": 7*day + lateness/2,
	} {
		t.Run(activity, func(t *testing.T) {
			id := transfer.ID(activity)
			var suite testsuite.WorkflowTestSuite
			suite.SetLogger(sdklog.NewStructuredLogger(quiet))
			env := suite.NewTestWorkflowEnvironment().SetTestTimeout(time.Minute)
			env.SetWorkerOptions(worker.Options{Interceptors: []interceptor.WorkerInterceptor{&lateResult{activity: activity}}})
			env.RegisterActivity(a)
			send := func(at time.Duration, c transfer.Command) {
				env.RegisterDelayedCallback(func() {
					attempt, answer, err := a.Store.Receive(t.Context(), must(transfer.NewRequest(id, transfer.RequestID(c.Step), "test", c))(t))
					if answer != nil || err != nil {
						t.Errorf("%s: %+v, %v", c.Step, answer, err)
					}
					env.UpdateWorkflowNoRejection(stepUpdate, string(attempt), t, Update{Attempt: attempt})
				}, at)
			}
			send(0, transfer.Command{
				Step:   transfer.Create,
				Terms:  transfer.Terms{Origin: "cn", Destination: "us", Mode: transfer.Ocean},
				Counts: []transfer.Count{{SKU: "MUG", Quantity: 1}},
			})
			send(cancelAt, transfer.Command{Step: transfer.Cancel})
			start := env.Now()

			env.ExecuteWorkflow(Transfer, Status{ID: id})

			var end Status
			err := env.GetWorkflowResult(&end)
			lingered := env.Now().Sub(start.Add(cancelAt))
			if err != nil || end.State != "CANCELLED" || lingered > lateness {
				t.Errorf("the workflow ends %s after the cancellation, as %q: %v", lingered, end.State, err)
			}
		})
	}
}
