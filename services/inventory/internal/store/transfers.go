package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// Holdings reads where a transfer's units are.
func (s *Store) Holdings(ctx context.Context, id stock.TransferID) ([]stock.Holding, error) {
	found, err := queries.GetTransfers(ctx, s.db.Keyed, []string{string(id)})
	if len(found) == 0 {
		return nil, err
	}
	return found[0].Holdings, err
}

func (s *Store) TransfersWithStock(ctx context.Context, p page.Page[string]) (feed.Listed[string], error) {
	return feed.ReadList(ctx, s.db.Reports, queries.ListTransfersWithStock, sqlc.ListTransfersWithStockParams{After: p.After, MaxRows: int64(p.Limit())})
}

// queueTransfers locks and reads the transfers that are the jobs' targets.
func (t *transaction) queueTransfers(batch *pgx.Batch, jobs []stock.Job) {
	var ids []string
	for _, job := range jobs {
		if id := job.Command.Target().Transfer; id != "" {
			ids = append(ids, string(id))
		}
	}
	if len(ids) == 0 {
		return
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	postgres.Queue(batch, queries.LockTransfers, ids)
	postgres.QueueRows(batch, queries.GetTransfers, ids, func(row sqlc.Transfer) { t.book.Transfers[stock.TransferID(row.ID)] = row.Holdings })
}
