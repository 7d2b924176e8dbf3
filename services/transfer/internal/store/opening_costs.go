package store

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/wire"
)

// PreviewOpeningCosts answers as RecordOpeningCosts would, and stores nothing.
func (s *Store) PreviewOpeningCosts(ctx context.Context, wanted []cost.Opening, replace bool) (cost.Openings, error) {
	return decideOpenings(ctx, s.db.Keyed, wanted, replace)
}

// RecordOpeningCosts works under the journal's lock, since a row that has no cost yet has none of its own.
func (s *Store) RecordOpeningCosts(ctx context.Context, by caller.ID, wanted []cost.Opening, replace bool) (decided cost.Openings, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		_, err := s.lockJournal(ctx, tx)
		if err != nil {
			return err
		}
		decided, err = decideOpenings(ctx, tx, wanted, replace)
		if err != nil || len(decided.Set) == 0 {
			return err
		}
		rows, err := json.Marshal(decided.Set)
		if err != nil {
			return err
		}
		var writes pgx.Batch
		postgres.Queue(&writes, queries.SaveOpeningCosts, rows)
		records := postgres.Convert(decided.Set, func(o cost.Opening) *transferv1.CostRecord { return wire.OpeningRecord(by, o) })
		err = queueRecords(&writes, s.currency, records...)
		if err != nil {
			return err
		}
		return tx.SendBatch(ctx, &writes).Close()
	})
	return decided, err
}

func decideOpenings(ctx context.Context, db postgres.Querier, wanted []cost.Opening, replace bool) (cost.Openings, error) {
	found, err := queries.GetOpeningCosts(ctx, db, sqlc.GetOpeningCostsParams{
		WarehouseIDs: postgres.Column(wanted, func(o *cost.Opening) string { return string(o.Warehouse) }),
		SKUs:         postgres.Column(wanted, func(o *cost.Opening) string { return string(o.SKU) }),
	})
	if err != nil {
		return cost.Openings{}, err
	}
	stored := make(map[cost.Row]cost.Opening, len(found))
	for _, opening := range found {
		stored[opening.Row] = opening
	}
	return cost.DecideOpenings(wanted, stored, replace), nil
}
