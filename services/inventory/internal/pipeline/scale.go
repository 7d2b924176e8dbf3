package pipeline

import (
	"context"

	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// size is how many lines an order has on record.
type size struct {
	lines int
	err   error
}

func (size) Failed(err error) size { return size{err: err} }

// storedLines adds up the sizes of the orders that jobs are about. A request to ship a whole order
// is one line long, and may be thousands of lines of work.
func (p *Pipeline) storedLines(ctx context.Context, jobs []stock.Job) (int, error) {
	var orders []stock.OrderKey
	for _, job := range jobs {
		if target := job.Command.Target(); target.IsOrder() {
			orders = append(orders, target.Order)
		}
	}
	if len(orders) == 0 {
		return 0, nil
	}
	lines := 0
	for _, size := range p.toScale.SubmitIn(ctx, p.laneOf(jobs[0]), len(orders), orders...) {
		if size.err != nil {
			return 0, size.err
		}
		lines += size.lines
	}
	return lines, nil
}

// weigh leaves the sizes at 0 if it cannot read them. The writer then meets the cause, and reports it.
func (p *Pipeline) weigh(ctx context.Context, tickets []*batch.Ticket[stock.OrderKey, size]) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	orders := batch.Jobs(tickets)
	counts, err := p.store.Sizes(ctx, orders)
	if err != nil {
		p.log.DebugContext(ctx, "orders could not be weighed", "error", err)
	}
	sizes := make([]size, len(orders))
	for i, lines := range counts {
		sizes[i].lines = int(lines)
	}
	batch.Answer(tickets, sizes)
}
