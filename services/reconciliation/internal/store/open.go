package store

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// OpenOrder is an order that is stored as open. One that was never judged is stored so too.
type OpenOrder struct {
	*order.Order
	HasLiveTicket bool

	updateTime time.Time
}

// OpenOrders returns the next few after a key, in order of channel and id.
func (s *Store) OpenOrders(ctx context.Context, after finding.OrderKey) ([]OpenOrder, error) {
	return postgres.Select(ctx, s.db.Keyed, func(row pgx.CollectableRow) (OpenOrder, error) {
		o := OpenOrder{Order: new(order.Order)}
		var text []byte
		err := row.Scan(&o.Key.Channel, &o.Key.Order, &text, &o.updateTime, &o.HasLiveTicket)
		return o, cmp.Or(err, json.Unmarshal(text, o.Order))
	}, queries.Get("list_open_orders"), after.Channel, after.Order, maxAtOnce)
}

// CloseOrders lets orders be pruned in their time.
func (s *Store) CloseOrders(ctx context.Context, orders []OpenOrder) error {
	if len(orders) == 0 {
		return nil
	}
	keys := postgres.Column(orders, func(o *OpenOrder) finding.OrderKey { return o.Key })
	seen := postgres.Column(orders, func(o *OpenOrder) time.Time { return o.updateTime })
	return s.exec(ctx, "close_orders", append(keyColumns(keys), seen)...)
}
