package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
)

// maxPruned is how many old orders are read at a time.
const maxPruned = 1000

type oldOrder struct {
	order.Order
	channel, id string
	updateTime  time.Time
}

func scanOldOrder(row pgx.CollectableRow) (o oldOrder, err error) {
	err = row.Scan(&o.channel, &o.id, &o.updateTime, &o.Snapshot, &o.Revision, &o.Unreported, &o.Waiting)
	return o, err
}

// pruneOrders drops the old orders that are not open.
func (s *Store) pruneOrders(ctx context.Context) error {
	var after oldOrder
	for {
		old, err := postgres.Select(ctx, s.db.Reports, scanOldOrder, queries.Get("list_old_orders"), orderRetention, after.updateTime, after.channel, after.id, maxPruned)
		if err != nil || len(old) == 0 {
			return err
		}
		after = old[len(old)-1]
		closed := slices.DeleteFunc(old, oldOrder.IsOpen)
		err = s.exec(ctx, "delete_orders",
			postgres.Column(closed, func(o *oldOrder) string { return o.channel }),
			postgres.Column(closed, func(o *oldOrder) string { return o.id }),
			postgres.Column(closed, func(o *oldOrder) int64 { return o.Revision }))
		if err != nil {
			return err
		}
	}
}
