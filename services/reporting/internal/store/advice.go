package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reporting/internal/replenishment"
	"github.com/tallyport/tallyport/services/reporting/internal/store/sqlc"
)

const (
	// adviceTime bounds a refresh of the table advice.
	adviceTime = 10 * time.Minute
	// adviceRows is how many of its rows are compared at a time.
	adviceRows = 1000
)

// AdviceRow is a row of the table advice.
type AdviceRow struct {
	Key    replenishment.ShelfKey
	Digest int64
	// JSON gives an object with the other columns. It is called only for a row that has changed.
	JSON func() ([]byte, error)
}

// RefreshAdvice replaces the table advice in one transaction, if the day or any copy has changed. advise emits its rows in the order of their keys.
func (s *Store) RefreshAdvice(ctx context.Context, advise func(context.Context, Snapshot, func(AdviceRow) error) error) error {
	from, err := s.Cursor(ctx, sourceAdvice)
	if err != nil {
		return err
	}
	return s.Snapshot(ctx, adviceTime, func(snapshot Snapshot) error {
		through, err := snapshot.CopiedThrough(ctx)
		if err != nil {
			return err
		}
		inputs, err := snapshot.adviceInputs(ctx)
		if err != nil {
			return err
		}
		return s.advance(ctx, Move{From: from, To: Cursor{Token: inputs}}, func(_ context.Context, tx pgx.Tx) error {
			if inputs != from.Token {
				err := rewriteAdvice(ctx, tx, func(emit func(AdviceRow) error) error { return advise(ctx, snapshot, emit) })
				if err != nil {
					return err
				}
			}
			return queries.NoteReadThrough(ctx, tx, sqlc.NoteReadThroughParams{Source: string(sourceAdvice), ReadThrough: through})
		})
	})
}

// adviceInputs changes whenever the advice may have.
func (s Snapshot) adviceInputs(ctx context.Context) (string, error) {
	today, _, err := s.today()
	if err != nil {
		return "", err
	}
	cursors, err := queries.ListCursors(ctx, s.tx)
	inputs := []string{today.String()}
	for _, row := range cursors {
		if Source(row.Source) != sourceAdvice {
			inputs = append(inputs, fmt.Sprint(cursorOf(row)))
		}
	}
	return strings.Join(inputs, " "), err
}

func rewriteAdvice(ctx context.Context, tx pgx.Tx, advise func(emit func(AdviceRow) error) error) error {
	err := queries.ConfigureSnapshot(ctx, tx, adviceTime.Milliseconds())
	if err != nil {
		return err
	}
	var (
		after replenishment.ShelfKey
		rows  []AdviceRow
	)
	err = advise(func(row AdviceRow) error {
		rows = append(rows, row)
		if len(rows) < adviceRows {
			return nil
		}
		err := replaceAdvice(ctx, tx, after, row.Key, rows)
		after, rows = row.Key, rows[:0]
		return err
	})
	if err != nil {
		return err
	}
	return replaceAdvice(ctx, tx, after, replenishment.ShelfKey{}, rows)
}

// replaceAdvice makes rows the only ones after one key and up to another, which is zero for the end.
func replaceAdvice(ctx context.Context, tx pgx.Tx, after, last replenishment.ShelfKey, rows []AdviceRow) error {
	stored, err := queries.ListAdviceDigests(ctx, postgres.Planned(tx), sqlc.ListAdviceDigestsParams{
		AfterSKU: string(after.SKU), AfterWarehouseID: string(after.Warehouse), LastSKU: string(last.SKU), LastWarehouseID: string(last.Warehouse),
	})
	if err != nil {
		return err
	}
	outdated := map[replenishment.ShelfKey]int64{}
	for _, row := range stored {
		outdated[shelfKey(row.SKU, row.WarehouseID)] = row.Digest
	}
	var added []string
	for _, row := range rows {
		digest, isStored := outdated[row.Key]
		if isStored && digest == row.Digest {
			delete(outdated, row.Key)
			continue
		}
		object, err := row.JSON()
		if err != nil {
			return err
		}
		added = append(added, fmt.Sprintf(`{"digest":%d,%s`, row.Digest, object[1:]))
	}
	var deleted sqlc.DeleteAdviceParams
	for key := range outdated {
		deleted.SKUs = append(deleted.SKUs, string(key.SKU))
		deleted.WarehouseIDs = append(deleted.WarehouseIDs, string(key.Warehouse))
	}
	batch := new(pgx.Batch)
	postgres.Queue(batch, queries.DeleteAdvice, deleted)
	postgres.Queue(batch, queries.AddAdvice, "["+strings.Join(added, ",")+"]")
	return tx.SendBatch(ctx, batch).Close()
}

// IsPartial reports whether a snapshot was refused because the copy is being built.
func IsPartial(err error) bool { return errors.Is(err, errRebuilding) }
