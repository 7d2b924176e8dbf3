package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

func (s *Store) SetPrice(ctx context.Context, channel finding.ChannelID, item order.Item, from time.Time, price money.Money) error {
	return s.exec(ctx, "save_price", channel, item.SKU, item.Listing, from, price.Amount, price.Currency)
}

// queuePrices gives order lines the prices of their time.
func queuePrices(batch *pgx.Batch, lines []*order.Event) {
	if len(lines) == 0 {
		return
	}
	type found struct {
		Position int
		money.Money
	}
	postgres.QueueSelect(batch, pgx.RowToStructByPos[found], func(f found) { lines[f.Position-1].Price = f.Money }, queries.Get("get_prices"),
		postgres.Column(lines, func(e **order.Event) string { return string((*e).Order.Channel) }),
		postgres.Column(lines, func(e **order.Event) string { return string((*e).SKU) }),
		postgres.Column(lines, func(e **order.Event) string { return string((*e).Listing) }),
		postgres.Column(lines, func(e **order.Event) time.Time { return (*e).Time }))
}
