// Package writer takes requests to the store in batches, and sees those that move stock through
// inventory.
package writer

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/dispatch/internal/store"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

const (
	// An attempt this old has probably lost its caller. Finishing one that has not does no harm.
	interruptedAfter = time.Second
	finishInterval   = 500 * time.Millisecond
	maxFinishing     = 32
	maxAttempts      = 3
)

// Writer is one replica's way to change tasks. Any number of replicas may run.
type Writer struct {
	store     *store.Store
	inventory inventoryv1.InventoryServiceClient
	queue     *batch.Queue[task.Job, task.Result]
}

// New returns a writer that answers once Run is called.
func New(db *store.Store, inventory inventoryv1.InventoryServiceClient) *Writer {
	return &Writer{store: db, inventory: inventory, queue: batch.NewQueue[task.Job, task.Result]("dispatch")}
}

// Run works until ctx ends.
func (w *Writer) Run(ctx context.Context, log *slog.Logger) {
	var jobs sync.WaitGroup
	jobs.Go(func() { server.Every(ctx, log, "finish pickups and returns", finishInterval, w.finishInterrupted) })
	w.queue.Serve(ctx, func(ctx context.Context, tickets []*batch.Ticket[task.Job, task.Result]) {
		batch.Answer(tickets, batch.Commit(batch.Jobs(tickets), func(jobs []task.Job) ([]task.Result, error) {
			return w.store.Commit(ctx, jobs)
		}))
	})
	jobs.Wait()
}

// Submit decides one or more jobs that move no stock, in order, each alone.
func (w *Writer) Submit(ctx context.Context, jobs ...task.Job) []task.Result {
	results := w.enqueue(ctx, jobs)
	if slices.ContainsFunc(results, func(r task.Result) bool { return store.IsLocked(r.Err) }) {
		store.WhileLocked(ctx, func() bool { return w.resubmitLocked(ctx, jobs, results) })
	}
	return results
}

// enqueue gives each site a lane, so that a busy one cannot crowd out the others.
func (w *Writer) enqueue(ctx context.Context, jobs []task.Job) []task.Result {
	return w.queue.SubmitIn(ctx, batch.Lane(task.KeyOf(jobs[0]).Site), len(jobs), jobs...)
}

// resubmitLocked replaces the results of the jobs that met a lock, and reports whether some did again.
func (w *Writer) resubmitLocked(ctx context.Context, jobs []task.Job, results []task.Result) (locked bool) {
	var again []task.Job
	var places []int
	for i, result := range results {
		if store.IsLocked(result.Err) {
			again = append(again, jobs[i])
			places = append(places, i)
		}
	}
	for i, result := range w.enqueue(ctx, again) {
		results[places[i]] = result
		locked = locked || store.IsLocked(result.Err)
	}
	return locked
}

// Do decides any request, and waits for inventory if it must.
func (w *Writer) Do(ctx context.Context, request task.Request) (result task.Result) {
	for range maxAttempts {
		begun := w.Submit(ctx, request)[0]
		if begun.Err != nil || begun.Task.Pending == nil {
			return begun
		}
		result = w.finish(ctx, begun.Task)
		result.Replayed = begun.Replayed
		// Another replica ended the attempt with a refusal. A new one gets an answer of its own.
		if result.Err == nil || apierr.ReasonOf(result.Err) != commonv1.ErrorReason_ERROR_REASON_REQUEST_VOIDED {
			return result
		}
	}
	return result.Failed(&apierr.UnavailableError{Server: "inventory", Cause: result.Err})
}

// finish settles a task's attempt, or leaves it pending if inventory gives no answer.
func (w *Writer) finish(ctx context.Context, t task.Task) task.Result {
	settlement, err := w.move(ctx, t)
	if err != nil {
		return task.Result{Err: err}
	}
	result := w.Submit(ctx, settlement)[0]
	if store.IsLocked(result.Err) { // which would say that nothing changed, though inventory has
		result.Err = &apierr.UnavailableError{Server: "the task's record", Cause: result.Err}
	}
	return result
}

func (w *Writer) finishInterrupted(ctx context.Context) error {
	tasks, err := w.store.Interrupted(ctx, interruptedAfter)
	if err != nil {
		return err
	}
	var finishing errgroup.Group
	finishing.SetLimit(maxFinishing)
	for _, t := range tasks {
		finishing.Go(func() error {
			err := w.finish(ctx, t.Task).Err
			if _, settled := errors.AsType[*apierr.Told](err); settled {
				return nil
			}
			return err
		})
	}
	return finishing.Wait()
}
