package pipeline

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
)

const (
	// draftInterval is how often the next batch takes in the calls that have arrived.
	draftInterval = time.Millisecond
	// earlyWeight leaves room in the next batch for the quiet lanes' calls that arrive last.
	earlyWeight = batch.MaxWeight * 7 / 8

	// After a draft has failed in PostgreSQL, none is made for a time between these. That time doubles
	// with each failure and shrinks with each success, so replicas that share rows soon stop trying.
	minDraftPause = 100 * time.Millisecond
	maxDraftPause = time.Minute
	pauseRelief   = 64
)

// nextBatch is the calls that the writer commits next, and their draft unless one of them spoiled it.
type nextBatch struct {
	tickets []*ticket
	weight  int
	draft   *store.Draft
}

// take adds what is queued, up to a weight.
func (n *nextBatch) take(queue *batch.Queue[stock.Job, stock.Result], limit int) {
	tickets, weight := queue.Take(limit - n.weight)
	n.tickets = append(n.tickets, tickets...)
	n.weight += weight
	n.addToDraft(tickets)
}

func (n *nextBatch) addToDraft(tickets []*ticket) {
	if n.draft == nil || len(tickets) == 0 {
		return
	}
	added := false
	_ = batch.Recovering(func() error { // the rules panic again without a draft, where that is reported
		added = n.draft.Add(batch.Jobs(tickets))
		return nil
	})
	if !added {
		n.draft = nil
	}
}

// draftPause is how long the writer does without drafts, and until when.
type draftPause struct {
	length time.Duration
	until  time.Time
}

func (d *draftPause) failed(now time.Time) {
	d.length = min(max(2*d.length, minDraftPause), maxDraftPause)
	d.until = now.Add(d.length)
}

func (d *draftPause) succeeded() { d.length -= d.length / pauseRelief }

// writeAhead is the writer of small calls. While those are new orders for rows that only this replica
// writes, it decides each batch during the commit of the one before, and stores it in one round trip.
func (p *Pipeline) writeAhead(ctx context.Context) {
	var next nextBatch
	var pause draftPause
	for ctx.Err() == nil {
		if len(next.tickets) == 0 {
			p.small.usual.Await(ctx)
			next = nextBatch{}
			if time.Now().After(pause.until) && !p.locks.any() {
				next.draft = p.store.NewDraft(nil)
			}
		}
		next.take(p.small.usual, batch.MaxWeight)
		current := next
		next = nextBatch{}
		if current.draft == nil || len(current.tickets) == 0 {
			p.write(ctx, current.tickets)
			continue
		}

		stopDrafting := p.draftMeanwhile(&next, current)
		err := p.writeDraft(ctx, current)
		stopDrafting()
		if err == nil {
			pause.succeeded()
			continue
		}
		if errors.Is(err, store.ErrStale) {
			pause.failed(time.Now())
		}
		next.draft = nil
		p.write(ctx, current.tickets)
	}
}

// draftMeanwhile fills next until stop is called.
func (p *Pipeline) draftMeanwhile(next *nextBatch, current nextBatch) (stop func()) {
	next.draft = p.store.NewDraft(current.draft)
	committed := make(chan struct{})
	var drafting sync.WaitGroup
	drafting.Go(func() {
		ticker := time.NewTicker(draftInterval)
		defer ticker.Stop()
		for next.draft != nil {
			select {
			case <-committed:
				return
			case <-ticker.C:
				next.take(p.small.usual, earlyWeight)
			}
		}
	})
	return func() {
		close(committed)
		drafting.Wait()
	}
}

// writeDraft answers the batch's calls, unless it returns why they must be decided again under locks.
func (p *Pipeline) writeDraft(ctx context.Context, b nextBatch) error {
	done := committed{tickets: b.tickets, asOf: time.Now()}
	var levels stock.Levels
	err := batch.Recovering(func() (err error) {
		done.results, levels, err = p.store.CommitDraft(ctx, b.draft)
		return err
	})
	switch {
	case err == nil:
		done.levels = p.noteCommit(ctx, len(done.results), levels)
	case errors.Is(err, store.ErrFeedLocked):
		done.results = batch.FailAll[stock.Result](len(batch.Jobs(b.tickets)), errFeedLocked)
	case postgres.Unreachable(err):
		done.results = batch.FailAll[stock.Result](len(batch.Jobs(b.tickets)), &apierr.UnavailableError{Server: "PostgreSQL", Cause: err})
	default:
		return err
	}
	p.handOver(ctx, done)
	return nil
}
