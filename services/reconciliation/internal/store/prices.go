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
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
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
	row, err := queries.GetPrice(ctx, db, sqlc.GetPriceParams{ChannelID: key.Channel, SKU: key.Item.SKU, ListingSKU: key.Item.Listing, StartTime: key.From})
	price := Price{PriceKey: key, Money: money.Money{Amount: row.Amount, Currency: row.Currency}, Revision: row.Revision}
	return price, postgres.IfNoRows(err, missing)
}

// EditPrice stores what edit makes of a price, whose revision is 0 if it is new.
func (s *Store) EditPrice(ctx context.Context, key PriceKey, seen string, edit func(Price) (money.Money, error)) (price Price, err error) {
	err = postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.LockPrice(ctx, tx, sqlc.LockPriceParams{ChannelID: string(key.Channel), SKU: string(key.Item.SKU), ListingSKU: string(key.Item.Listing)})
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
		err = price.Revision.Check(seen)
		if err != nil {
			return err
		}
		price.Money = next
		price.Revision++
		return queries.SavePrice(ctx, tx, sqlc.SavePriceParams{
			ChannelID: key.Channel, SKU: key.Item.SKU, ListingSKU: key.Item.Listing, StartTime: key.From,
			Amount: next.Amount, Currency: next.Currency, Revision: price.Revision,
		})
	})
	return price, err
}

// queuePrices gives order lines the prices of their time.
func queuePrices(batch *pgx.Batch, lines []*order.Event) {
	if len(lines) == 0 {
		return
	}
	params := sqlc.GetPricesParams{
		ChannelIDs:  postgres.Convert(lines, func(e *order.Event) string { return string(e.Order.Channel) }),
		SKUs:        postgres.Convert(lines, func(e *order.Event) string { return string(e.SKU) }),
		ListingSKUs: postgres.Convert(lines, func(e *order.Event) string { return string(e.Listing) }),
		Times:       postgres.Convert(lines, func(e *order.Event) time.Time { return e.Time }),
	}
	postgres.QueueRows(batch, queries.GetPrices, params, func(row sqlc.GetPricesRow) {
		lines[row.Position-1].Price = money.Money{Amount: row.Amount, Currency: row.Currency}
	})
}
