package store

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/connection"
	"github.com/tallyport/tallyport/services/channelsync/internal/listing"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/channelsync/internal/wire"
)

// checkAlone holds a lock on the kind of platform from then on, so that of two new connections one sees the other.
func checkAlone(ctx context.Context, tx pgx.Tx, next connection.Settings) error {
	err := queries.LockAccount(ctx, tx, string(next.Platform.Kind()))
	if err != nil {
		return err
	}
	rows, err := queries.ListConnections(ctx, tx, sqlc.ListConnectionsParams{MaxRows: math.MaxInt32})
	if err != nil {
		return err
	}
	all, err := postgres.Decode(rows, func(row sqlc.ListConnectionsRow) (connection.Settings, error) { return toSettings(row.Settings) })
	if err != nil {
		return err
	}
	return connection.CheckAlone(next, all)
}

// FormerChannels returns the channels whose deleted connections may have been to an account. The
// orphaned ones surely were, and have no connection now.
func (s *Store) FormerChannels(ctx context.Context, account string) (all, orphaned []listing.ChannelID, err error) {
	rows, err := queries.ListFormerChannels(ctx, s.db.Keyed, account)
	for _, row := range rows {
		all = append(all, row.ChannelID)
		if row.Orphaned {
			orphaned = append(orphaned, row.ChannelID)
		}
	}
	return all, orphaned, err
}

// Holders says which channel has each order.
type Holders map[order.ID]listing.ChannelID

// Holders leaves out the orders that none of the channels has. If several have one, it is the first's.
func (s *Store) Holders(ctx context.Context, channels []listing.ChannelID, snapshots []order.Snapshot) (Holders, error) {
	return listHolders(ctx, s.db.Keyed, channels, usableIDs(snapshots))
}

func usableIDs(snapshots []order.Snapshot) (ids []string) {
	for _, s := range snapshots {
		if wire.IsUsable(s.ID) {
			ids = append(ids, string(s.ID))
		}
	}
	return ids
}

func listHolders(ctx context.Context, db postgres.Querier, channels []listing.ChannelID, ids []string) (Holders, error) {
	rows, err := queries.ListHolders(ctx, db, sqlc.ListHoldersParams{Channels: postgres.Texts(channels), IDs: ids})
	holders := Holders{}
	for _, channel := range channels {
		for _, row := range rows {
			if row.ChannelID == channel && holders[row.OrderID] == "" {
				holders[row.OrderID] = channel
			}
		}
	}
	return holders, err
}

// Hold is Holders, and gives the first channel the orders that none has. So an order has one
// channel even if two connections to its account see it at once.
func (s *Store) Hold(ctx context.Context, account string, channels []listing.ChannelID, snapshots []order.Snapshot) (holders Holders, err error) {
	ids := usableIDs(snapshots)
	err = s.write(ctx, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.LockAccount(ctx, tx, account)
		if err != nil {
			return err
		}
		holders, err = listHolders(ctx, tx, channels, ids)
		if err != nil {
			return err
		}
		fresh := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return holders[order.ID(id)] != "" })
		_, err = queries.LockOrders(ctx, tx, sqlc.LockOrdersParams{Channel: string(channels[0]), IDs: fresh})
		return err
	})
	return holders, err
}

// LeastOrdersIn is up to when the orders of all the channels are in.
func (s *Store) LeastOrdersIn(ctx context.Context, channels []listing.ChannelID) (time.Time, error) {
	return queries.GetLeastOrdersIn(ctx, s.db.Keyed, postgres.Texts(channels))
}

// KeptListings returns those of the names for which one of the channels keeps a figure.
func (s *Store) KeptListings(ctx context.Context, channels []listing.ChannelID, names []sku.Listing) ([]sku.Listing, error) {
	if len(channels) == 0 {
		return nil, nil
	}
	return queries.ListKeptListings(ctx, s.db.Keyed, sqlc.ListKeptListingsParams{Channels: postgres.Texts(channels), Names: postgres.Texts(names)})
}
