// Package batch gathers concurrent calls into one transaction, and keeps their fates apart.
package batch

import (
	"context"
	"sync"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// A call's weight is what its memory and time grow with, such as its number of lines.
const (
	// A lane may fill half of what the others leave, so one alone gets half of each.
	maxQueuedCalls  = 16_384
	maxQueuedWeight = 200_000
	// MaxWeight is the most that a batch weighs, unless it is one call.
	MaxWeight = 4096
)

// Result is what a job comes to: its outcome, or why it has none.
type Result[R any] interface {
	// Failed returns the result of a job that failed with err.
	Failed(err error) R
}

// FailAll returns the results of jobs that all failed with err.
func FailAll[R Result[R]](count int, err error) []R {
	results := make([]R, count)
	for i := range results {
		results[i] = results[i].Failed(err)
	}
	return results
}

// Ticket is one call waiting for the results of its jobs.
type Ticket[J, R any] struct {
	Jobs    []J
	ctx     context.Context
	results chan []R
}

// Answer ends the call's wait. It must be called once.
func (t *Ticket[J, R]) Answer(results ...R) { t.results <- results }

// Jobs returns the jobs of all tickets, in order.
func Jobs[J, R any](tickets []*Ticket[J, R]) []J {
	jobs := make([]J, 0, len(tickets))
	for _, t := range tickets {
		jobs = append(jobs, t.Jobs...)
	}
	return jobs
}

// Answer gives each ticket its share of the results of Jobs.
func Answer[J, R any](tickets []*Ticket[J, R], results []R) {
	for _, t := range tickets {
		t.Answer(results[:len(t.Jobs)]...)
		results = results[len(t.Jobs):]
	}
}

// Queue is the bounded line in front of one stage. Its lanes share the stage, and its room, by weight.
type Queue[J any, R Result[R]] struct {
	Name string
	// arrived holds a token while the stage may have work.
	arrived chan struct{}

	mu      sync.Mutex
	waiting fairLine[*Ticket[J, R]]
}

func NewQueue[J any, R Result[R]](name string) *Queue[J, R] {
	return &Queue[J, R]{Name: name, arrived: make(chan struct{}, 1)}
}

// Len is how many calls are waiting.
func (q *Queue[J, R]) Len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.waiting.total.calls
}

// Submit is SubmitIn for a queue with one lane.
func (q *Queue[J, R]) Submit(ctx context.Context, weight int, jobs ...J) []R {
	return q.SubmitIn(ctx, "", weight, jobs...)
}

// SubmitIn queues one call's jobs and waits for a result for each. With no room it refuses at once.
func (q *Queue[J, R]) SubmitIn(ctx context.Context, lane Lane, weight int, jobs ...J) []R {
	t := &Ticket[J, R]{Jobs: jobs, ctx: ctx, results: make(chan []R, 1)}
	q.mu.Lock()
	queued := q.waiting.push(lane, max(weight, len(jobs)), t)
	q.mu.Unlock()
	if !queued {
		return FailAll[R](len(jobs), &apierr.FullError{What: "the " + q.Name + " queue"})
	}
	select {
	case q.arrived <- struct{}{}:
	default:
	}
	select {
	case results := <-t.results:
		return results
	case <-ctx.Done():
		return FailAll[R](len(jobs), ctx.Err())
	}
}

// Serve hands handle whatever is queued, never waiting to fill a batch: a lone call goes at once,
// and under load the calls that arrive during one batch make up the next.
func (q *Queue[J, R]) Serve(ctx context.Context, handle func(context.Context, []*Ticket[J, R])) {
	for ctx.Err() == nil {
		q.Await(ctx)
		tickets, _ := q.Take(MaxWeight)
		if len(tickets) > 0 {
			handle(ctx, tickets)
		}
	}
}

// Await returns once a call is waiting, or ctx has ended. Only the stage itself may call it.
func (q *Queue[J, R]) Await(ctx context.Context) {
	for q.Len() == 0 {
		select {
		case <-ctx.Done():
			return
		case <-q.arrived:
		}
	}
}

// Take returns the calls whose turn it is, as far as they fit in room, without those whose callers
// have left. The room of a whole batch fits any one call.
func (q *Queue[J, R]) Take(room int) (tickets []*Ticket[J, R], taken int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	tickets = make([]*Ticket[J, R], 0, min(q.waiting.total.calls, MaxWeight))
	for q.waiting.total.calls > 0 && (taken+q.waiting.nextWeight() <= room || taken == 0 && room == MaxWeight) {
		t, weight := q.waiting.pop()
		if t.ctx.Err() == nil {
			tickets = append(tickets, t)
			taken += weight
		}
	}
	return tickets, taken
}
