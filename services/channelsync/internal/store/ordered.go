package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
)

// SaveOrdered notes what an account's orders have taken off their listings' figures. seen says when each was heard of.
func (s *Store) SaveOrdered(ctx context.Context, account string, snapshots []order.Snapshot, seen func(order.Snapshot) time.Time) error {
	if len(snapshots) == 0 {
		return nil
	}
	return s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		for _, o := range snapshots {
			usable := o.Listings()
			for _, line := range o.Lines {
				if line.PlatformFulfilled || !slices.Contains(usable, line.Listing) {
					continue
				}
				postgres.Queue(&batch, queries.SaveOrdered, sqlc.SaveOrderedParams{
					Account: account, Listing: string(line.Listing), OrderID: string(o.ID), OrderTime: o.Created, SeenTime: seen(o), Units: line.Quantity,
				})
			}
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// Ordered returns the last days' orders of some listings, oldest first.
func (s *Store) Ordered(ctx context.Context, account string, names []sku.Listing) (map[sku.Listing][]listing.Ordered, error) {
	if len(names) == 0 {
		return nil, nil
	}
	rows, err := queries.ListOrdered(ctx, s.db.Keyed, sqlc.ListOrderedParams{Account: account, Names: postgres.Texts(names), Since: time.Now().Add(-listing.OrderMemory)})
	ordered := map[sku.Listing][]listing.Ordered{}
	for _, row := range rows {
		name := sku.Listing(row.ListingSKU)
		ordered[name] = append(ordered[name], listing.Ordered{Placed: row.OrderTime, Seen: row.SeenTime, Units: row.Units})
	}
	return ordered, err
}

func (s *Store) pruneOrdered(ctx context.Context) error {
	return queries.DeleteOldOrdered(ctx, s.db.Reports, time.Now().Add(-listing.OrderMemory))
}
