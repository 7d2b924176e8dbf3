// Package batch gathers concurrent calls into one transaction, and keeps their fates apart.
package batch

import (
	"context"
	"sync/atomic"

	"github.com/tallyport/tallyport/pkg/apierr"
)

// A call's weight is what its memory and time grow with, such as its number of lines.
const (
	maxQueuedCalls  = 8192
	maxQueuedWeight = 100_000
	// MaxWeight is where a batch takes no more calls.
	MaxWeight = 4096
)

// Result is what a job comes to: its outcome, or why it has none.
type Result[R any] interface {
	// Failed returns the result of a job that failed with err.
	Failed(err error) R
}

func failAll[R Result[R]](count int, err error) []R {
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
	weight  int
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

// Queue is the bounded line in front of one stage.
type Queue[J any, R Result[R]] struct {
	Name    string
	tickets chan *Ticket[J, R]
	weight  atomic.Int64
}

func NewQueue[J any, R Result[R]](name string) *Queue[J, R] {
	return &Queue[J, R]{Name: name, tickets: make(chan *Ticket[J, R], maxQueuedCalls)}
}

// Len is how many calls are waiting.
func (q *Queue[J, R]) Len() int { return len(q.tickets) }

// Submit queues one call's jobs and waits for a result for each.
func (q *Queue[J, R]) Submit(ctx context.Context, weight int, jobs ...J) []R {
	t := &Ticket[J, R]{Jobs: jobs, ctx: ctx, weight: max(weight, len(jobs)), results: make(chan []R, 1)}
	q.Add(t)
	select {
	case results := <-t.results:
		return results
	case <-ctx.Done():
		return failAll[R](len(jobs), ctx.Err())
	}
}

// Add queues the ticket or, with no room, answers it at once.
func (q *Queue[J, R]) Add(t *Ticket[J, R]) {
	// An empty queue takes a call of any weight.
	if queued := q.weight.Add(int64(t.weight)); queued <= maxQueuedWeight || queued == int64(t.weight) {
		select {
		case q.tickets <- t:
			return
		default:
		}
	}
	q.weight.Add(int64(-t.weight))
	t.Answer(failAll[R](len(t.Jobs), &apierr.FullError{What: "the " + q.Name + " queue"})...)
}

// Serve hands handle whatever is queued, never waiting to fill a batch: a lone call goes at once,
// and under load the calls that arrive during one batch make up the next.
func (q *Queue[J, R]) Serve(ctx context.Context, handle func(context.Context, []*Ticket[J, R])) {
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-q.tickets:
			if tickets := q.drain(first); len(tickets) > 0 {
				handle(ctx, tickets)
			}
		}
	}
}

func (q *Queue[J, R]) drain(t *Ticket[J, R]) []*Ticket[J, R] {
	tickets, weight := make([]*Ticket[J, R], 0, 1+len(q.tickets)), 0
	for {
		q.weight.Add(int64(-t.weight))
		if t.ctx.Err() == nil { // otherwise its caller has left
			tickets, weight = append(tickets, t), weight+t.weight
		}
		if weight >= MaxWeight {
			return tickets
		}
		select {
		case t = <-q.tickets:
		default:
			return tickets
		}
	}
}
