package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// Unfinished is a transfer that needs a workflow: it is open, or its creation has begun.
type Unfinished struct {
	ID    transfer.ID
	State transfer.State
	Stuck bool
	// Pending is the attempt that has begun, if any, and Age is how long ago that was received.
	Pending transfer.AttemptID
	Step    transfer.Step
	Age     time.Duration
}

// ListUnfinished returns those with a pending step first.
func (s *Store) ListUnfinished(ctx context.Context) ([]Unfinished, error) {
	rows, err := queries.ListUnfinished(ctx, s.db.Reports)
	return postgres.Convert(rows, func(row sqlc.ListUnfinishedRow) Unfinished {
		return Unfinished{ID: row.ID, State: transfer.State(row.State), Stuck: row.Stuck, Pending: row.Pending, Step: row.Step, Age: row.Age}
	}), err
}

// Progress reads where a transfer stands. It has a plan while a step is pending, and no outcome.
func (s *Store) Progress(ctx context.Context, id transfer.ID) (p Progress, err error) {
	err = postgres.Snapshot(ctx, s.db.Keyed, func(tx pgx.Tx) error {
		v, err := load(ctx, tx, new(pgx.Batch), id)
		if err != nil {
			return err
		}
		p = Progress{Head: v.head, Now: v.now, Begun: v.begun.ID}
		if p.Begun == "" {
			return nil
		}
		pending, err := getAttempt(ctx, tx, p.Begun)
		p.Plan = pending.Plan
		return err
	})
	return p, err
}
