package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// Source is something that is copied beside the ledger.
type Source string

const (
	SourceProducts   Source = "products"
	SourceDeliveries Source = "deliveries"
	SourceLots       Source = "lots"
	SourceWarehouses Source = "warehouses"
	SourceLeadTimes  Source = "lead_times"
	sourceShelves    Source = "shelves"
	// sourceCopies stands for all of those, and sourceAdvice for what is worked out from them.
	sourceCopies Source = "copies"
	sourceAdvice Source = "advice"
)

// Cursor is how far a source has been read. One that has not been has only its Source.
type Cursor struct {
	Source   Source
	Stage    string
	Sequence int64
	Token    string
}

// Move is the step of a cursor that some change belongs to.
type Move struct {
	From, To Cursor
}

// Cursor reads one source's.
func (s *Store) Cursor(ctx context.Context, source Source) (Cursor, error) {
	rows, err := queries.ListCursors(ctx, s.db.Keyed)
	for _, row := range rows {
		if Source(row.Source) == source {
			return cursorOf(row), nil
		}
	}
	return Cursor{Source: source}, err
}

func cursorOf(row sqlc.Cursor) Cursor {
	return Cursor{Source: Source(row.Source), Stage: row.Stage, Sequence: row.Sequence, Token: row.Token}
}

// advance commits a change with its cursor. If another replica or a rebuild has moved that, the change may be
// stale and is dropped. So replicas can share the work, and the caller reads the cursor again either way.
func (s *Store) advance(ctx context.Context, move Move, change func(context.Context, pgx.Tx) error) error {
	return postgres.LongWrite(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		locked, err := queries.LockCursor(ctx, tx, string(move.From.Source))
		if err != nil || cursorOf(locked) != move.From {
			return err
		}
		err = change(ctx, tx)
		if err != nil {
			return err
		}
		to := move.To
		return queries.SaveCursor(ctx, tx, sqlc.SaveCursorParams{Source: locked.Source, Stage: to.Stage, Sequence: to.Sequence, Token: to.Token})
	})
}

// NoteCopied records that all the copies have what was recorded before some moment.
func (s *Store) NoteCopied(ctx context.Context, through time.Time) error {
	return queries.NoteReadThrough(ctx, s.db.Keyed, sqlc.NoteReadThroughParams{Source: string(sourceCopies), ReadThrough: through})
}

// CopiedThrough is the snapshot's ReadThrough for the copies, which are refreshed less often than the ledger. It refuses those that are not whole yet.
func (s Snapshot) CopiedThrough(ctx context.Context) (time.Time, error) {
	through, err := queries.GetReadThrough(ctx, s.tx, string(sourceCopies))
	return through, postgres.IfNoRows(err, errRebuilding)
}

// DropCopies empties all that is kept beside the ledger.
func (t *Tx) DropCopies(ctx context.Context) error { return queries.DropCopies(ctx, t.tx) }

// advanceBy is advance for a change that is one batch.
func (s *Store) advanceBy(ctx context.Context, move Move, batch *pgx.Batch) error {
	return s.advance(ctx, move, func(ctx context.Context, tx pgx.Tx) error { return tx.SendBatch(ctx, batch).Close() })
}
