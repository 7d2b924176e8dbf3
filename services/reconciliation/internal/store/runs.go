package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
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
	Number int32 `json:"number"`
	Queued bool  `json:"queued,omitzero"`
	finding.OrderKey
}

func toRun(row sqlc.ClaimReadyRow) Run {
	return Run{Ticket: row.ID, Number: row.Run, Queued: row.TakesTurn, OrderKey: keyOf(row.ChannelID, row.OrderID)}
}

// Claim gives the free slots to runs, and returns the runs to start now.
func (s *Store) Claim(ctx context.Context) (runs []Run, err error) {
	ready, err := queries.AnyReady(ctx, s.db.Keyed, restartAfter)
	if !ready {
		return nil, err
	}
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		postgres.Queue(&batch, queries.TakeAdvisoryLock, "dispatch compensations")
		stalled := sqlc.DelayStalledRunsParams{StalledAfter: stalledAfter, Delay: "its workflow made no progress for " + stalledAfter.String()}
		postgres.Queue(&batch, queries.DelayStalledRuns, stalled)
		slots := sqlc.ClaimReadyParams{MaxQueued: maxQueuedRuns, MaxUnqueued: maxUnqueuedRuns, RestartAfter: restartAfter}
		postgres.QueueResult(&batch, queries.ClaimReady, slots, func(rows []sqlc.ClaimReadyRow) { runs = postgres.Convert(rows, toRun) })
		return tx.SendBatch(ctx, &batch).Close()
	})
	return runs, err
}

// EndRun gives up the slot of a run that has nothing more to do.
func (s *Store) EndRun(ctx context.Context, run Run) error {
	return exec(ctx, s, queries.EndRun, sqlc.EndRunParams{ID: run.Ticket, Run: run.Number})
}

// DelayRun gives up the slot of a run that cannot go on, and has its ticket say why. It is claimed again later.
func (s *Store) DelayRun(ctx context.Context, run Run, why string) error {
	return exec(ctx, s, queries.DelayRun, sqlc.DelayRunParams{ID: run.Ticket, Run: run.Number, Delay: why, FirstPause: firstPause, LongestPause: longestPause})
}
