package pipeline

import (
	"context"
	"maps"
	"time"

	"github.com/tallyport/tallyport/pkg/batch"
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
func (p *Pipeline) write(ctx context.Context, tickets []*ticket) {
	done := p.commit(ctx, batch.Jobs(tickets))
	done.tickets = tickets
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
			batch.Answer(done.tickets, done.results)
		}
	}
}

// commit is the only way that stock changes.
func (p *Pipeline) commit(ctx context.Context, jobs []stock.Job) committed {
	done := committed{asOf: time.Now()}
	done.results = batch.Commit(jobs, func(jobs []stock.Job) ([]stock.Result, error) {
		results, levels, err := p.store.Commit(ctx, jobs)
		if err != nil {
			return nil, err
		}
		p.batchSizes.Record(ctx, int64(len(jobs)))
		p.plenty.note(levels)
		if done.levels == nil {
			done.levels = levels
		} else { // the batch was halved
			maps.Copy(done.levels, levels)
		}
		return results, nil
	})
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
