package pipeline

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
)

// maxAttempts is how often a batch may wait for a lock in vain before its calls go on alone.
const maxAttempts = 3

type ticket = batch.Ticket[stock.Job, stock.Result]

// committed is a batch's results, and the figures that it left for the gate.
type committed struct {
	tickets []*ticket
	results []stock.Result
	levels  stock.Levels
	asOf    time.Time
}

func (p *Pipeline) write(ctx context.Context, tickets []*ticket) {
	p.writeWith(ctx, tickets, store.Quick)
}

// writePatiently is for calls whose records are locked again as soon as they are free, as by another
// replica's large orders. Only in PostgreSQL's own queue for the lock do they get a turn.
func (p *Pipeline) writePatiently(ctx context.Context, tickets []*ticket) {
	p.writeWith(ctx, tickets, store.Patient)
}

// writeWith commits a batch, and leaves its answers to publish so that the next can start.
func (p *Pipeline) writeWith(ctx context.Context, tickets []*ticket, approach store.Approach) {
	if len(tickets) == 0 {
		return
	}
	calls := make([][]stock.Job, len(tickets))
	for i, t := range tickets {
		calls[i] = t.Jobs
	}
	done := p.commitAround(ctx, calls, approach)
	done.tickets = tickets
	p.handOver(ctx, done)
}

func (p *Pipeline) handOver(ctx context.Context, done committed) {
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

// commitAround commits the calls' jobs, but for those that need a record which another session
// keeps locked. A result that is errTimedOut waited for a lock that could not be found.
func (p *Pipeline) commitAround(ctx context.Context, calls [][]stock.Job, approach store.Approach) committed {
	jobs := slices.Concat(calls...)
	done := committed{asOf: time.Now(), levels: stock.Levels{}, results: batch.FailAll[stock.Result](len(jobs), errTimedOut)}
	for attempt := range maxAttempts {
		switch {
		case attempt > 0:
			p.setAside(ctx, calls, done.results, avoid{search: true})
			approach = store.Exact
		case !p.locks.any():
		case approach == store.Patient:
			p.setAside(ctx, calls, done.results, avoid{minAge: store.LongestTurn})
		default:
			p.setAside(ctx, calls, done.results, avoid{})
			approach = store.Exact
		}
		open := undecided(done.results)
		if len(open) == 0 {
			break
		}
		for i, result := range p.commit(ctx, pick(jobs, open), approach, done.levels) {
			done.results[open[i]] = result
		}
		if !slices.ContainsFunc(done.results, timedOut) {
			break
		}
	}
	return done
}

func timedOut(result stock.Result) bool { return errors.Is(result.Err, errTimedOut) }

func undecided(results []stock.Result) []int {
	positions := make([]int, 0, len(results))
	for i, result := range results {
		if timedOut(result) {
			positions = append(positions, i)
		}
	}
	return positions
}

func pick(jobs []stock.Job, positions []int) []stock.Job {
	picked := make([]stock.Job, len(positions))
	for i, position := range positions {
		picked[i] = jobs[position]
	}
	return picked
}

// commit decides jobs under locks. It adds the figures that the gate needs to forGate.
func (p *Pipeline) commit(ctx context.Context, jobs []stock.Job, approach store.Approach, forGate stock.Levels) []stock.Result {
	// Once a part of a halved batch has met a lock, the rest must not overtake it.
	var stopped stock.Result
	return batch.Commit(jobs, func(jobs []stock.Job) ([]stock.Result, error) {
		if stopped.Err == nil {
			results, levels, err := p.store.Commit(ctx, jobs, approach)
			switch {
			case err == nil:
				maps.Copy(forGate, p.noteCommit(ctx, len(jobs), levels))
				return results, nil
			case errors.Is(err, store.ErrLocked):
				stopped.Err = errTimedOut
			case errors.Is(err, store.ErrFeedLocked):
				stopped.Err = errFeedLocked
			default:
				return nil, err
			}
		}
		return slices.Repeat([]stock.Result{stopped}, len(jobs)), nil
	})
}

// noteCommit returns the levels that the gate needs.
func (p *Pipeline) noteCommit(ctx context.Context, jobs int, levels stock.Levels) stock.Levels {
	p.batchSizes.Record(ctx, int64(jobs))
	return p.hints.note(levels, time.Now())
}
