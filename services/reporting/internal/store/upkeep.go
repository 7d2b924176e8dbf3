package store

import (
	"context"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
)

// Drop empties the copy. It does not wait long for those who are reading it, since all others would queue behind.
func (t *Tx) Drop(ctx context.Context) error {
	err := queries.WaitBriefly(ctx, t.tx)
	if err != nil {
		return err
	}
	err = queries.DropCopy(ctx, t.tx)
	if postgres.LockTimedOut(err) {
		return &books.BehindError{Why: "the rebuild waits for a report or an SQL session that is still reading the old copy", Cause: err}
	}
	if err != nil {
		return err
	}
	return t.startAgain(ctx)
}

// DeleteAll empties this copy and all the others around those who are reading them. It is slower
// than Drop, and leaves dead rows for autovacuum.
func (t *Tx) DeleteAll(ctx context.Context) error {
	err := queries.DeleteCopy(ctx, t.tx)
	if err != nil {
		return err
	}
	return t.startAgain(ctx)
}

func (t *Tx) startAgain(ctx context.Context) error {
	t.Progress = books.Progress{Revision: t.Progress.Revision + 1, Stage: books.Building, TimeZone: t.Progress.TimeZone}
	return queries.StartProgress(ctx, t.tx)
}

// Analyse renews the planner's statistics, which autovacuum would do only a minute or more after a bulk load.
func (t *Tx) Analyse(ctx context.Context) error {
	t.Progress.AnalysedCount = t.Progress.EntryCount
	return queries.AnalyseCopy(ctx, t.tx)
}
