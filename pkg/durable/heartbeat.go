package durable

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"
)

const (
	// LostAfter is the timeout for a workflow task, and for an activity's heartbeat, on which a
	// caller waits. Temporal cannot tell a task that a restart has lost from one that is running.
	LostAfter = 3 * time.Second

	heartbeatInterval = time.Second
)

// heartbeats sends them for every activity that has a heartbeat timeout, for as long as it runs.
type heartbeats struct {
	interceptor.WorkerInterceptorBase
}

func (*heartbeats) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &beating{interceptor.ActivityInboundInterceptorBase{Next: next}}
}

type beating struct {
	interceptor.ActivityInboundInterceptorBase
}

func (b *beating) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	if activity.GetInfo(ctx).HeartbeatTimeout > 0 {
		var sender sync.WaitGroup
		defer sender.Wait()
		done := make(chan struct{})
		defer close(done)
		sender.Go(func() {
			for tick := time.Tick(heartbeatInterval); ; activity.RecordHeartbeat(ctx) {
				select {
				case <-done:
					return
				case <-tick:
				}
			}
		})
	}
	return b.Next.ExecuteActivity(ctx, in)
}
