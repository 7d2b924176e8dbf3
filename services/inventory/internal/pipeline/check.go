package pipeline

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

const readTimeout = 5 * time.Second

// verdict is the check's result for an order. Unless it is final, the writer decides.
type verdict struct {
	stock.Result
	final bool
}

// Failed is final, so that a full queue of losers does not spill into the writer's.
func (verdict) Failed(err error) verdict { return verdict{Result: stock.Result{Err: err}, final: true} }

// check runs the writer's own rules on a snapshot, and answers the orders that would write
// nothing. The losers of a flash sale therefore take no lock, and a wrong gate costs only time.
func (p *Pipeline) check(ctx context.Context, tickets []*batch.Ticket[stock.Job, verdict]) {
	jobs := batch.Jobs(tickets)
	verdicts := make([]verdict, len(jobs))
	err := batch.Recovering(func() error { return p.try(ctx, jobs, verdicts) })
	if err != nil {
		p.log.DebugContext(ctx, "the check failed; the writer decides instead", "error", err)
	}
	batch.Answer(tickets, verdicts)
}

func (p *Pipeline) try(ctx context.Context, jobs []stock.Job, verdicts []verdict) error {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	book, err := p.store.Snapshot(ctx, jobs)
	if err != nil {
		return err
	}
	for i, job := range jobs {
		result, writes := book.Try(job)
		verdicts[i] = verdict{Result: result, final: !writes}
	}
	p.hints.note(book.Levels(), time.Now())
	return nil
}
