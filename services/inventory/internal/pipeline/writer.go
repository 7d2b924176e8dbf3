package pipeline

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// write commits a batch, and only then answers its calls.
func (p *Pipeline) write(ctx context.Context, batch []*ticket) {
	results := p.commit(ctx, jobsOf(batch))
	for _, t := range batch {
		t.results <- results[:len(t.jobs)]
		results = results[len(t.jobs):]
	}
}

// commit is the only way that stock changes. If the transaction fails for a reason of its own, it
// is halved until the command at fault fails alone. That is safe even if it did commit, since
// every command may be repeated.
func (p *Pipeline) commit(ctx context.Context, jobs []stock.Job) []stock.Result {
	var results []stock.Result
	var levels stock.Levels
	asOf := time.Now()
	err := recovering(func() (err error) {
		results, levels, err = p.store.Commit(ctx, jobs)
		return err
	})
	switch {
	case err == nil:
		p.batchSizes.Record(ctx, int64(len(jobs)))
		// Before the answer, so that a caller who then asks for availability sees its own write.
		p.gate.Refresh(ctx, levels, asOf)
		return results
	case postgres.Unreachable(err):
		p.log.DebugContext(ctx, "a batch lost its connection", "error", err)
		return failAll(len(jobs), &apierr.UnavailableError{Server: "PostgreSQL", Cause: err})
	case len(jobs) == 1:
		return failAll(1, err)
	default:
		half := len(jobs) / 2
		return slices.Concat(p.commit(ctx, jobs[:half]), p.commit(ctx, jobs[half:]))
	}
}

// sweep ends every hold and allotment that is due. It commits beside the writer's queue, as
// another replica would, so that a full queue cannot delay it.
func (p *Pipeline) sweep(ctx context.Context) error {
	for {
		due, err := p.store.Due(ctx)
		if err != nil || len(due) == 0 {
			return err
		}
		for _, result := range p.commit(ctx, asJobs(ctx, due)) {
			if result.Err != nil && err == nil {
				err = errors.Join(result.Err, errors.Unwrap(result.Err))
			}
		}
		if err != nil {
			return err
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
