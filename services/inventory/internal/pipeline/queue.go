package pipeline

import (
	"context"
	"sync/atomic"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// A call's weight is its number of lines, since that is what memory and time grow with.
const (
	maxQueuedCalls  = 8192
	maxQueuedWeight = 100_000
	maxBatchWeight  = 4096
)

// ticket is one call waiting for its results.
type ticket struct {
	ctx     context.Context
	jobs    []stock.Job
	weight  int
	results chan []stock.Result
}

func (t *ticket) fail(err error) { t.results <- failAll(len(t.jobs), err) }

func failAll(count int, err error) []stock.Result {
	results := make([]stock.Result, count)
	for i := range results {
		results[i].Err = err
	}
	return results
}

// queue is the bounded line in front of one stage.
type queue struct {
	name    string
	tickets chan *ticket
	weight  atomic.Int64
}

func newQueue(name string) *queue {
	return &queue{name: name, tickets: make(chan *ticket, maxQueuedCalls)}
}

// add queues the ticket or, with no room, answers it at once.
func (q *queue) add(t *ticket) {
	// An empty queue takes a call of any weight.
	if queued := q.weight.Add(int64(t.weight)); queued <= maxQueuedWeight || queued == int64(t.weight) {
		select {
		case q.tickets <- t:
			return
		default:
		}
	}
	q.weight.Add(int64(-t.weight))
	t.fail(&apierr.FullError{What: "the " + q.name + " queue"})
}

// serve hands handle whatever is queued, never waiting to fill a batch: a lone call goes at once,
// and under load the calls that arrive during one batch make up the next.
func (q *queue) serve(ctx context.Context, handle func(context.Context, []*ticket)) {
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-q.tickets:
			if batch := q.drain(first); len(batch) > 0 {
				handle(ctx, batch)
			}
		}
	}
}

func (q *queue) drain(t *ticket) []*ticket {
	batch, weight := make([]*ticket, 0, 1+len(q.tickets)), 0
	for {
		q.weight.Add(int64(-t.weight))
		if t.ctx.Err() == nil { // otherwise its caller has left
			batch, weight = append(batch, t), weight+t.weight
		}
		if weight >= maxBatchWeight {
			return batch
		}
		select {
		case t = <-q.tickets:
		default:
			return batch
		}
	}
}

func jobsOf(batch []*ticket) []stock.Job {
	jobs := make([]stock.Job, 0, len(batch))
	for _, t := range batch {
		jobs = append(jobs, t.jobs...)
	}
	return jobs
}
