package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// Which rows a recall or an unpacking must lock depends on the lots of kits. So those are read before
// the locks, and again after. If kits were packed in between, locking the rest would be out of order.

// maxPlans is reached only if new kits are packed between each try and the next.
const maxPlans = 10

var errNewKits = errors.New("kits were packed while their lots were being locked")

// planWithKits is Plan, after a look at the kits' lots if a job depends on them.
func (t *transaction) planWithKits(ctx context.Context, jobs []stock.Job) (stock.Needs, error) {
	first := t.book.Plan(jobs)
	if len(first.KitLots) == 0 {
		return first, nil
	}
	var batch pgx.Batch
	t.queueKitLots(&batch, first.KitLots)
	err := t.send(ctx, &batch)
	needs := t.book.Plan(jobs)
	needs.Rows = append(needs.Rows, first.Rows...)
	slices.SortFunc(needs.Rows, stock.RowKey.Compare)
	return needs, err
}

// checkKitsPlanned fails with errNewKits unless all that the jobs need by now is locked.
func (t *transaction) checkKitsPlanned(jobs []stock.Job, locked stock.Needs) error {
	if len(locked.KitLots) == 0 {
		return nil
	}
	needs := t.book.Plan(jobs)
	notLocked := func(key stock.LotKey) bool {
		_, found := slices.BinarySearchFunc(locked.Lots, key, stock.LotKey.Compare)
		return !found
	}
	if len(needs.Rows) > 0 || slices.ContainsFunc(needs.Lots, notLocked) {
		return errNewKits
	}
	return nil
}

func (t *transaction) queueKitLots(batch *pgx.Batch, targets []stock.Target) {
	for _, target := range targets {
		put := func(rows []sqlc.Lot) { t.book.KitLots[target] = postgres.Convert(rows, asLot) }
		if target.IsLot() {
			postgres.QueueResult(batch, queries.GetKitLotsAround, sqlc.GetKitLotsAroundParams{SKU: string(target.Lot.SKU), Folded: string(target.Lot.Folded)}, put)
		} else {
			postgres.QueueResult(batch, queries.GetKitLotsInRow, sqlc.GetKitLotsInRowParams{WarehouseID: string(target.Row.Warehouse), SKU: string(target.Row.SKU)}, put)
		}
	}
}

// queueLosses reads what counts have taken off the books since kitting that is reported late.
func (t *transaction) queueLosses(batch *pgx.Batch, needs stock.Needs) {
	if len(needs.Losses) > 0 {
		postgres.QueueResult(batch, queries.GetLostSince, sqlc.GetLostSinceParams(ofCounts(needs.Losses)), keepSums(needs.Losses, t.book.LostSince))
	}
	if len(needs.LotLosses) > 0 {
		postgres.QueueRows(batch, queries.GetLotsLostSince, sqlc.GetLotsLostSinceParams(ofCounts(needs.LotLosses)), func(row sqlc.GetLotsLostSinceRow) {
			since := needs.LotLosses[row.Position-1]
			if t.book.LotsLostSince[since] == nil {
				t.book.LotsLostSince[since] = map[lot.ID]int64{}
			}
			t.book.LotsLostSince[since][lot.ID(row.Lot)] = row.Units
		})
	}
}

// kitLotsToReview returns a command for each kit's lot that lacks a date from inside it.
func (s *Store) kitLotsToReview(ctx context.Context) ([]stock.Command, error) {
	rows, err := queries.ListKitLotsToReview(ctx, s.db.Reports)
	review := func(row sqlc.ListKitLotsToReviewRow) stock.Command {
		return stock.ReviewKitLot{NamedLot: stock.NamedLot{SKU: sku.Master(row.SKU), ID: lot.ID(row.Lot)}}
	}
	return postgres.Convert(rows, review), err
}

// HadUnitsAt reports whether the seller may still have units of a SKU from before a time. It reads the SKU's whole ledger.
func (s *Store) HadUnitsAt(ctx context.Context, master sku.Master, at time.Time) (bool, error) {
	return queries.HadUnitsAt(ctx, s.db.Reports, sqlc.HadUnitsAtParams{SKU: string(master), At: at})
}
