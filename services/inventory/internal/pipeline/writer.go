package pipeline

import (
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// committed is a batch's results, and the figures that it left behind.
type committed struct {
	tickets []*ticket
	results []stock.Result
	levels  stock.Levels
	asOf    time.Time
}

// write commits a batch, and leaves its answers to publish so that the next can start.
func (p *Pipeline) write(ctx context.Context, batch []*ticket) {
	done := p.commit(ctx, jobsOf(batch))
	done.tickets = batch
	select {
	case p.toPublish <- done:
	case <-ctx.Done():
	}
}

// publish refreshes Redis before it answers, so that a caller who then asks for availability
// sees its own write.
func (p *Pipeline) publish(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case done := <-p.toPublish:
			p.gate.Refresh(ctx, done.levels, done.asOf)
			for _, t := range done.tickets {
				t.results <- done.results[:len(t.jobs)]
				done.results = done.results[len(t.jobs):]
			}
		}
	}
}

// commit is the only way that stock changes. If the transaction fails for a reason of its own, it
// is halved until the command at fault fails alone. That is safe even if it did commit, since
// every command may be repeated.
func (p *Pipeline) commit(ctx context.Context, jobs []stock.Job) committed {
	done := committed{asOf: time.Now()}
	err := recovering(func() (err error) {
		done.results, done.levels, err = p.store.Commit(ctx, jobs)
		return err
	})
	if err == nil {
		p.batchSizes.Record(ctx, int64(len(jobs)))
		p.plenty.note(done.levels)
		return done
	}
	done.levels = stock.Levels{}
	switch {
	case postgres.Unreachable(err):
		done.results = failAll(len(jobs), &apierr.UnavailableError{Server: "PostgreSQL", Cause: err})
	case len(jobs) == 1:
		done.results = failAll(1, err)
	default:
		done.results = nil
		for half := range slices.Chunk(jobs, (len(jobs)+1)/2) {
			part := p.commit(ctx, half)
			done.results = append(done.results, part.results...)
			maps.Copy(done.levels, part.levels)
		}
	}
	return done
}

// sweep ends every hold and allotment that is due. It commits beside the writer's queue, as
// another replica would, so that a full queue cannot delay it.
func (p *Pipeline) sweep(ctx context.Context) error {
	for {
		due, err := p.store.Due(ctx)
		if err != nil || len(due) == 0 {
			return err
		}
		done := p.commit(ctx, asJobs(ctx, due))
		p.gate.Refresh(ctx, done.levels, done.asOf)
		for _, result := range done.results {
			if result.Err != nil {
				return result.Err
			}
		}
	}
}

// recovering turns a panic into an error: a stage outlives the calls that it serves.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
