package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

const (
	// minCheckpointStep entries take an audit a fraction of a second, so fewer are not worth a checkpoint.
	minCheckpointStep = 50_000
	// maxCheckpointAge bounds how long damage to old entries can go unnoticed.
	maxCheckpointAge = 30 * 24 * time.Hour
)

// MoveCheckpoint lets later audits start where a balanced one ended. One that read the whole ledger
// first drops the checkpoint, which would otherwise hide what it found in old entries.
func (s *Store) MoveCheckpoint(ctx context.Context, a Audit) error {
	advance := a.balanced && a.settledRow > a.firstRow && a.Entries-a.CheckpointEntries >= minCheckpointStep
	if a.firstRow > 0 && !advance {
		return nil
	}
	return postgres.LongWrite(ctx, s.db.Reports, func(ctx context.Context, tx pgx.Tx) error {
		current, err := queries.LockCheckpoint(ctx, tx)
		if err != nil {
			return err
		}
		if a.firstRow == 0 && current > 0 {
			current = 0
			err = queries.DropCheckpoint(ctx, tx)
		}
		if err != nil || !advance || current != a.firstRow { // another audit has moved it
			return err
		}
		return queries.AdvanceCheckpoint(ctx, tx, sqlc.AdvanceCheckpointParams{After: a.firstRow, LastRowID: a.settledRow})
	})
}
