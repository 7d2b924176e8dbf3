package pipeline

import (
	"context"

	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
)

// sweep ends every hold and allotment that is due, and leaves those that need a held lock to a later
// sweep.
func (p *Pipeline) sweep(ctx context.Context) error {
	var skipped store.Skipped
	for {
		due, err := p.store.Due(ctx, skipped)
		if err != nil || len(due) == 0 {
			return err
		}
		for i, result := range p.commitBeside(ctx, due) {
			switch {
			case isHeldUp(result) && due[i].Target().IsOrder():
				skipped.Holds++
			case isHeldUp(result):
				skipped.Allotments++
			case result.Err != nil:
				return result.Err
			}
		}
	}
}

// commitBeside commits beside the writers' queues, as another replica would, so that they cannot delay it.
func (p *Pipeline) commitBeside(ctx context.Context, commands []stock.Command) []stock.Result {
	jobs := asJobs(ctx, commands)
	calls := make([][]stock.Job, len(jobs))
	for i := range jobs {
		calls[i] = jobs[i : i+1]
	}
	done := p.commitAround(ctx, calls, store.Quick)
	p.gate.Refresh(ctx, done.levels, done.asOf)
	for i, result := range done.results {
		if timedOut(result) {
			done.results[i] = p.commitAlone(ctx, p.small, calls[i])[0]
		}
	}
	return done.results
}
