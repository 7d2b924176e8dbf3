package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

type transferRow struct {
	ID       stock.TransferID
	Holdings []stock.Holding
}

// Holdings reads where a transfer's units are.
func (s *Store) Holdings(ctx context.Context, id stock.TransferID) ([]stock.Holding, error) {
	row, err := postgres.One(ctx, s.db.Keyed, pgx.RowToStructByPos[transferRow], nil, queries.Get("get_transfers"), []string{string(id)})
	return row.Holdings, err
}

func (s *Store) TransfersWithStock(ctx context.Context, p page.Page[string]) (feed.Listed[string], error) {
	return feed.List(ctx, s.db.Reports, pgx.RowTo[string], queries.Get("list_transfers_with_stock"), p.After, p.Limit())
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
	batch.Queue(queries.Get("lock_transfers"), ids)
	postgres.QueueSelect(batch, pgx.RowToStructByPos[transferRow], func(row transferRow) { t.book.Transfers[row.ID] = row.Holdings }, queries.Get("get_transfers"), ids)
}
