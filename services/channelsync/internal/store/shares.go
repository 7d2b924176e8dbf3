package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/share"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// queueSales notes what an order has reserved, for the rates of sale.
func queueSales(batch *pgx.Batch, channel listing.ChannelID, o order.Order, sold order.Units) {
	for _, name := range slices.Sorted(maps.Keys(sold)) {
		postgres.Queue(batch, queries.SaveSale, sqlc.SaveSaleParams{Channel: channel, Listing: name, OrderID: string(o.ID), OrderTime: o.Created, Units: sold[name]})
	}
}

// RecentSales returns each listing's orders that still count, oldest first.
func (s *Store) RecentSales(ctx context.Context) (map[Key][]share.Sale, error) {
	rows, err := queries.ListRecentSales(ctx, s.db.Keyed, time.Now().Add(-share.Memory))
	sales := map[Key][]share.Sale{}
	for _, row := range rows {
		key := Key{row.ChannelID, row.ListingSKU}
		sales[key] = append(sales[key], share.Sale{Time: row.OrderTime, Orders: row.Orders, Units: row.Units})
	}
	return sales, err
}

func (s *Store) pruneSales(ctx context.Context) error {
	return queries.DeleteOldSales(ctx, s.db.Reports, time.Now().Add(-share.Memory))
}

// Contenders names the listings that have a SKU in common with those given, and those that have a share.
func (s *Store) Contenders(ctx context.Context, sold []Key) ([]Key, error) {
	shared, err := queries.ListShared(ctx, s.db.Keyed)
	keys := postgres.Convert(shared, func(row sqlc.ListSharedRow) Key { return Key{row.ChannelID, row.ListingSKU} })
	if err != nil || len(sold) == 0 {
		return keys, err
	}
	skus, err := queries.ListSKUsOf(ctx, s.db.Keyed, sqlc.ListSKUsOfParams{
		Channels: postgres.Column(sold, func(k *Key) string { return string(k.Channel) }),
		Names:    postgres.Column(sold, func(k *Key) string { return string(k.SKU) }),
	})
	if err != nil {
		return nil, err
	}
	err = pgx.BeginFunc(ctx, s.db.Keyed, func(tx pgx.Tx) error {
		selling, err := findAffected(ctx, tx, Inventory, Changes{SKUs: skus})
		keys = append(keys, selling...)
		return err
	})
	slices.SortFunc(keys, compareKeys)
	return slices.Compact(keys), err
}

func compareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Channel, b.Channel), cmp.Compare(a.SKU, b.SKU))
}

// SaveShares gives listings their new shares, or none, and has those in toRead read from their platforms.
func (s *Store) SaveShares(ctx context.Context, shares map[Key][]listing.Share, toRead []Key) error {
	if len(shares)+len(toRead) == 0 {
		return nil
	}
	changed := slices.Collect(maps.Keys(shares))
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		queueMark(&batch, slices.Concat(changed, toRead), listing.Mark{}) // locks them all in key order
		queueMark(&batch, changed, listing.Mark{Urgent: true})
		queueMark(&batch, toRead, listing.Mark{Recheck: true})
		for key, given := range shares {
			postgres.Queue(&batch, queries.SaveShares, sqlc.SaveSharesParams{Channel: key.Channel, Listing: key.SKU, Shares: given})
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}
