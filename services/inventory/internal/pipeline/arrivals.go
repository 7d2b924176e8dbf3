package pipeline

import (
	"context"

	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// sweepArrivals tells every pre-order whose goods are in. No rule waits for it: it is for those
// who read the order or the feed.
func (p *Pipeline) sweepArrivals(ctx context.Context) error {
	var skipped int64
	for {
		due, err := p.store.Arrivals(ctx, skipped)
		if err != nil || len(due) == 0 {
			return err
		}
		for _, result := range p.commitBeside(ctx, due) {
			switch {
			case isHeldUp(result), result.Replayed:
				skipped++
			case result.Err != nil:
				return result.Err
			}
		}
	}
}

// tellArrivals does the sweep's first round at once, so that whoever has booked a receipt finds its
// pre-orders on the pick list. What fails is left to the sweep.
func (p *Pipeline) tellArrivals(ctx context.Context) {
	due, err := p.store.Arrivals(ctx, 0)
	if err != nil || len(due) == 0 {
		return
	}
	jobs := make([]stock.Job, len(due)) // with no caller's scope
	for i, command := range due {
		jobs[i].Command = command
	}
	lines, err := p.storedLines(ctx, jobs)
	if err == nil {
		p.submit(ctx, lines, jobs, 0)
	}
}
