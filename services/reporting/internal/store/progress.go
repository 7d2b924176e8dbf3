package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/lease"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

// Tx is the one transaction that may change the copy.
type Tx struct {
	tx pgx.Tx
	// Progress is stored with the commit.
	Progress books.Progress
}

// Change runs change once no other transaction, of any replica, is changing the copy.
func (s *Store) Change(ctx context.Context, change func(context.Context, *Tx) error) error {
	return postgres.LongWrite(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.LockCopy(ctx, tx)
		if err != nil {
			return err
		}
		before, err := ReadProgress(ctx, tx)
		if err != nil {
			return err
		}
		t := &Tx{tx: tx, Progress: before}
		err = change(ctx, t)
		if err != nil || t.Progress == before {
			return err
		}
		return saveProgress(ctx, tx, t.Progress)
	})
}

// Progress says how far the copy has come.
func (s *Store) Progress(ctx context.Context) (books.Progress, error) {
	return ReadProgress(ctx, s.db.Keyed)
}

// ReadProgress says how far the copy is that db sees. A report reads this first in its snapshot, which
// keeps a rebuild from emptying the tables under it, and goes on only if RequireBuilt allows.
func ReadProgress(ctx context.Context, db postgres.Querier) (books.Progress, error) {
	row, err := queries.GetProgress(ctx, db)
	if err != nil { // with no row, the snapshot is older than a rebuild
		return books.Progress{Stage: books.Condemned}, postgres.IfNoRows(err, nil)
	}
	return books.Progress{
		Revision:         row.Revision,
		Stage:            books.Stage(row.Stage),
		RulesVersion:     row.RulesVersion,
		Currency:         row.Currency,
		TimeZone:         row.TimeZone,
		ReadThrough:      row.ReadThrough,
		Cursors:          books.Cursors{LedgerID: row.LedgerID, CostSequence: row.CostSequence},
		LedgerRecordTime: row.LedgerRecordTime,
		CostRecordTime:   row.CostRecordTime,
		LatestRecordTime: row.LatestRecordTime,
		LedgerHeadID:     row.LedgerHeadID,
		Closing: books.Closing{
			Sequence: row.ClosingSequence,
			Until:    row.ClosedUntil,
			TimeZone: row.ClosingTimeZone,
			Cursors:  books.Cursors{LedgerID: row.ClosingLedgerID, CostSequence: row.ClosingCostSequence},
		},
		EntryCount:    row.EntryCount,
		AnalysedCount: row.AnalysedCount,
		LastError:     row.LastError,
		LastErrorTime: row.LastErrorTime,
	}, nil
}

func saveProgress(ctx context.Context, tx pgx.Tx, p books.Progress) error {
	return queries.SaveProgress(ctx, tx, sqlc.SaveProgressParams{
		Revision:            p.Revision,
		Stage:               string(p.Stage),
		RulesVersion:        p.RulesVersion,
		Currency:            p.Currency,
		TimeZone:            p.TimeZone,
		ReadThrough:         p.ReadThrough,
		LedgerID:            p.LedgerID,
		LedgerRecordTime:    p.LedgerRecordTime,
		CostSequence:        p.CostSequence,
		CostRecordTime:      p.CostRecordTime,
		LedgerHeadID:        p.LedgerHeadID,
		LatestRecordTime:    p.LatestRecordTime,
		ClosedUntil:         p.Closing.Until,
		ClosingSequence:     p.Closing.Sequence,
		ClosingTimeZone:     p.Closing.TimeZone,
		ClosingLedgerID:     p.Closing.LedgerID,
		ClosingCostSequence: p.Closing.CostSequence,
		EntryCount:          p.EntryCount,
		AnalysedCount:       p.AnalysedCount,
	})
}

// NoteError records why reading has stopped.
func (s *Store) NoteError(ctx context.Context, why string) error {
	return queries.NoteError(ctx, s.db.Keyed, why)
}

// ClearError records that reading works.
func (s *Store) ClearError(ctx context.Context) error { return queries.ClearError(ctx, s.db.Keyed) }

// LeaseHolder returns a new contender for the service's leases.
func (s *Store) LeaseHolder() lease.Holder { return lease.NewHolder(s.db.Keyed) }
