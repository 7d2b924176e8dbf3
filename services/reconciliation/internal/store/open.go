package store

import (
	"context"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
)

// OpenOrder is an order that is stored as open. One that was never judged is stored so too.
type OpenOrder struct {
	*order.Order
	HasLiveTicket bool

	updateTime time.Time
}

// OpenOrders returns the next few after a key, in order of channel and id.
func (s *Store) OpenOrders(ctx context.Context, after finding.OrderKey) ([]OpenOrder, error) {
	params := sqlc.ListOpenOrdersParams{AfterChannelID: string(after.Channel), AfterOrderID: string(after.Order), MaxRows: maxAtOnce}
	rows, err := queries.ListOpenOrders(ctx, s.db.Keyed, params)
	return postgres.Convert(rows, func(row sqlc.ListOpenOrdersRow) OpenOrder {
		row.Joined.Key = keyOf(row.ChannelID, row.OrderID)
		return OpenOrder{Order: &row.Joined, HasLiveTicket: row.HasLiveTicket, updateTime: row.UpdateTime}
	}), err
}

// CloseOrders lets orders be pruned in their time.
func (s *Store) CloseOrders(ctx context.Context, orders []OpenOrder) error {
	if len(orders) == 0 {
		return nil
	}
	return exec(ctx, s, queries.CloseOrders, sqlc.CloseOrdersParams{
		ChannelIDs:  postgres.Column(orders, func(o *OpenOrder) string { return string(o.Key.Channel) }),
		OrderIDs:    postgres.Column(orders, func(o *OpenOrder) string { return string(o.Key.Order) }),
		UpdateTimes: postgres.Column(orders, func(o *OpenOrder) time.Time { return o.updateTime }),
	})
}
