package pipeline

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const checkTimeout = 5 * time.Second

// check runs the writer's own rules on a snapshot, and answers the orders that would write
// nothing. The losers of a flash sale therefore take no lock, and a wrong gate costs only time.
func (p *Pipeline) check(ctx context.Context, tickets []*ticket) {
	finals := make([]*stock.Result, len(tickets))
	if err := batch.Recovering(func() error { return p.try(ctx, batch.Jobs(tickets), finals) }); err != nil {
		p.log.DebugContext(ctx, "the check failed; the writer decides instead", "error", err)
	}
	for i, t := range tickets {
		if finals[i] != nil {
			t.Answer(*finals[i])
		} else {
			p.toWriter.Add(t)
		}
	}
}

// try fills in the results that are final.
func (p *Pipeline) try(ctx context.Context, jobs []stock.Job, finals []*stock.Result) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	asOf := time.Now()
	book, err := p.store.Snapshot(ctx, jobs)
	if err != nil {
		return err
	}
	anyWrites := false
	for i, job := range jobs {
		if result, writes := book.Try(job); writes {
			anyWrites = true
		} else {
			finals[i] = &result
		}
	}
	// This keeps a sold-out row in Redis, though nothing commits to it. While there is stock the
	// writer refreshes it, and the claims of the orders on their way there should stand.
	if !anyWrites {
		p.gate.Refresh(ctx, book.Levels(), asOf)
	}
	return nil
}
