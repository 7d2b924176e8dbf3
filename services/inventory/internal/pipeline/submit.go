package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
)

const (
	// jobWeight is what a job costs a writer, in lines, however few it has.
	jobWeight = 3
	// bulkWeight is the most that a call may weigh without going to the bulk writer.
	bulkWeight = batch.MaxWeight / 2
	// These are how many calls may be committing outside the writers. Each takes a connection.
	maxSmallAlone, maxBulkAlone = 2, 1
)

// submit has a writer decide one call's jobs in order. At a job that needs a held lock the call
// waits, here and not in the writer. After lockWait such jobs are refused, and the rest go on.
func (p *Pipeline) submit(ctx context.Context, lines int, jobs []stock.Job, lockWait time.Duration) []stock.Result {
	weight, to := max(lines, jobWeight*len(jobs)), p.small
	if weight > bulkWeight {
		to = p.bulk
	}
	lane := p.laneOf(jobs[0])
	results := to.usual.SubmitIn(ctx, lane, weight, jobs...)
	if !slices.ContainsFunc(results, isHeldUp) {
		return results
	}

	waiting, stopWaiting := context.WithTimeout(ctx, lockWait)
	defer stopWaiting()
	results = slices.Clone(results) // it is a part of the whole batch's
	waitedBefore := false
	for {
		again := p.readyToRepeat(waiting, results)
		if len(again) == 0 {
			return refuseHeldUp(ctx, results)
		}
		first := results[again[0]]
		_, waited := errors.AsType[*heldError](first.Err)
		var repeated []stock.Result
		switch {
		case timedOut(first):
			repeated = p.commitAlone(waiting, to, pick(jobs, again))
		case waited && waitedBefore:
			repeated = to.patient.SubmitIn(ctx, lane, weight, pick(jobs, again)...)
		default:
			repeated = to.usual.SubmitIn(ctx, lane, weight, pick(jobs, again)...)
		}
		waitedBefore = waitedBefore || waited
		for i, result := range repeated {
			results[again[i]] = result
		}
	}
}

// readyToRepeat waits for the first lock that holds a call up, and returns the jobs to submit again:
// all that were held up or, if ctx ends first, those that were only behind another.
func (p *Pipeline) readyToRepeat(ctx context.Context, results []stock.Result) (positions []int) {
	first := slices.IndexFunc(results, isHeldUp)
	if first < 0 {
		return nil
	}
	freed := ctx.Err() == nil
	if held, is := errors.AsType[*heldError](results[first].Err); is && freed {
		freed = p.locks.await(ctx, held.lock)
	}
	for i, result := range results {
		if freed && isHeldUp(result) || errors.Is(result.Err, errBehind) {
			positions = append(positions, i)
		}
	}
	return positions
}

// commitAlone is for a call whose batch waited for a lock that could not be found. Only by itself
// can it learn whether it is the one that needs it.
func (p *Pipeline) commitAlone(ctx context.Context, to writers, jobs []stock.Job) []stock.Result {
	select {
	case to.alone <- struct{}{}:
		defer func() { <-to.alone }()
	case <-ctx.Done():
		return batch.FailAll[stock.Result](len(jobs), errTimedOut)
	}
	done := p.commitAround(context.WithoutCancel(ctx), [][]stock.Job{jobs}, store.Exact)
	p.gate.Refresh(ctx, done.levels, done.asOf)
	return done.results
}
