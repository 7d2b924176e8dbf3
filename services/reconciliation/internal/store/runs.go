package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

const (
	// maxQueuedRuns bounds the runs whose steps wait their turn, and maxUnqueuedRuns the others.
	maxQueuedRuns   = 20
	maxUnqueuedRuns = 100
	// restartAfter is when a run is started again, which does nothing if it is running.
	restartAfter = 3 * time.Second
	// stalledAfter is longer than all tries of one step together.
	stalledAfter = 2 * time.Minute
	// A delayed run is tried again after a pause that doubles.
	firstPause   = 250 * time.Millisecond
	longestPause = 2 * time.Second
)

// Run is one workflow of a compensation. It takes the steps that wait their turn, or the others.
type Run struct {
	Ticket int64 `json:"ticket"`
	Number int   `json:"number"`
	Queued bool  `json:"queued,omitzero"`
	finding.OrderKey
}

// Claim gives the free slots to runs, and returns the runs to start now.
func (s *Store) Claim(ctx context.Context) (runs []Run, err error) {
	ready, err := postgres.One(ctx, s.db.Keyed, pgx.RowTo[bool], nil, queries.Get("any_ready"), restartAfter)
	if !ready {
		return nil, err
	}
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		batch.Queue(queries.Get("lock_claims"))
		batch.Queue(queries.Get("delay_stalled_runs"), stalledAfter, "its workflow made no progress for "+stalledAfter.String())
		runs = nil
		keep := func(run Run) { runs = append(runs, run) }
		postgres.QueueSelect(&batch, pgx.RowToStructByPos[Run], keep, queries.Get("claim_ready"), maxQueuedRuns, maxUnqueuedRuns, restartAfter)
		return tx.SendBatch(ctx, &batch).Close()
	})
	return runs, err
}

// EndRun gives up the slot of a run that has nothing more to do.
func (s *Store) EndRun(ctx context.Context, run Run) error {
	return s.exec(ctx, "end_run", run.Ticket, run.Number)
}

// DelayRun gives up the slot of a run that cannot go on, and has its ticket say why. It is claimed again later.
func (s *Store) DelayRun(ctx context.Context, run Run, why string) error {
	return s.exec(ctx, "delay_run", run.Ticket, run.Number, why, firstPause, longestPause)
}
