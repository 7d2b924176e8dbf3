package store

import (
	"context"
	"slices"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// maxPruned is how many old orders are read at a time.
const maxPruned = 1000

type oldOrder = sqlc.ListOldOrdersRow

func isOpen(row oldOrder) bool {
	return order.Order{Snapshot: row.Snapshot, Unreported: row.Unreported, Waiting: row.Waiting}.IsOpen()
}

// pruneOrders drops the old orders that are not open.
func (s *Store) pruneOrders(ctx context.Context) error {
	var after oldOrder
	for {
		old, err := queries.ListOldOrders(ctx, s.db.Reports, sqlc.ListOldOrdersParams{
			Age: orderRetention, AfterTime: after.UpdateTime, AfterChannel: string(after.ChannelID), AfterOrder: string(after.OrderID), MaxRows: maxPruned,
		})
		if err != nil || len(old) == 0 {
			return err
		}
		after = old[len(old)-1]
		closed := slices.DeleteFunc(old, isOpen)
		err = queries.DeleteOrders(ctx, s.db.Keyed, sqlc.DeleteOrdersParams{
			Channels:  postgres.Column(closed, func(o *oldOrder) string { return string(o.ChannelID) }),
			IDs:       postgres.Column(closed, func(o *oldOrder) string { return string(o.OrderID) }),
			Revisions: postgres.Column(closed, func(o *oldOrder) int64 { return o.Revision }),
		})
		if err != nil {
			return err
		}
	}
}
