package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// PriceKey names what a channel asks for an item from a time on.
type PriceKey struct {
	Channel finding.ChannelID
	Item    order.Item
	From    time.Time
}

// Price has no currency where there is none to check against.
type Price struct {
	PriceKey
	Money    money.Money
	Revision etag.Revision
}

// Price reads one price.
func (s *Store) Price(ctx context.Context, key PriceKey) (Price, error) {
	item := cmp.Or(string(key.Item.SKU), string(key.Item.Listing))
	return getPrice(ctx, s.db.Keyed, key, &apierr.NotFoundError{Kind: "price", ID: string(key.Channel) + "/" + item})
}

func getPrice(ctx context.Context, db postgres.Querier, key PriceKey, missing error) (Price, error) {
	price, err := postgres.One(ctx, db, func(row pgx.CollectableRow) (p Price, err error) {
		err = row.Scan(&p.Money.Amount, &p.Money.Currency, &p.Revision)
		return p, err
	}, missing, queries.Get("get_price"), key.Channel, key.Item.SKU, key.Item.Listing, key.From)
	price.PriceKey = key
	return price, err
}

// EditPrice stores what edit makes of a price, whose revision is 0 if it is new.
func (s *Store) EditPrice(ctx context.Context, key PriceKey, seen string, edit func(Price) (money.Money, error)) (price Price, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, queries.Get("lock_price"), key.Channel, key.Item.SKU, key.Item.Listing)
		if err != nil {
			return err
		}
		price, err = getPrice(ctx, tx, key, nil)
		if err != nil {
			return err
		}
		next, err := edit(price)
		if err != nil || (price.Revision != 0 && next == price.Money) {
			return err
		}
		if err := price.Revision.Check(seen); err != nil {
			return err
		}
		price.Money = next
		price.Revision++
		_, err = tx.Exec(ctx, queries.Get("save_price"), key.Channel, key.Item.SKU, key.Item.Listing, key.From, next.Amount, next.Currency, price.Revision)
		return err
	})
	return price, err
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
