package store

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/inventory/internal/wire"
)

// networkMaxAge is how old a channel's settings may be in a read that is not consistent.
const networkMaxAge = time.Second

// networkCopy is this replica's copy of every warehouse and channel. It is never changed.
type networkCopy struct {
	stock.Network
	checked time.Time
}

// LastNetwork returns the network as last seen, without a query. It may be old, or empty.
func (s *Store) LastNetwork() stock.Network {
	if known := s.network.Load(); known != nil {
		return known.Network
	}
	return stock.Network{}
}

// Network returns the current network.
func (s *Store) Network(ctx context.Context) (stock.Network, error) {
	stamp, err := queries.GetNetworkStamp(ctx, s.db.Keyed)
	if err != nil {
		return stock.Network{}, err
	}
	return s.networkAt(ctx, s.db.Keyed, stock.Stamp(stamp))
}

// Channel returns a channel, as it is now or, unless consistent, as it recently was.
func (s *Store) Channel(ctx context.Context, id stock.ChannelID, consistent bool) (stock.Channel, error) {
	if known := s.network.Load(); !consistent && known != nil && time.Since(known.checked) < networkMaxAge {
		if channel, ok := known.Channels[id]; ok {
			return channel, nil
		}
	}
	network, err := s.Network(ctx)
	if err != nil {
		return stock.Channel{}, err
	}
	return network.Channel(id)
}

// networkAt returns the network that has the stamp, or a later one.
func (s *Store) networkAt(ctx context.Context, db postgres.Querier, stamp stock.Stamp) (stock.Network, error) {
	current := networkCopy{checked: time.Now()}
	if known := s.network.Load(); known != nil && known.Stamp == stamp {
		current.Network = known.Network
	} else {
		var err error
		current.Network, err = readNetwork(ctx, db)
		if err != nil {
			return stock.Network{}, err
		}
	}
	current.Stamp = stamp
	s.network.Store(&current)
	return current.Network, nil
}

// readNetwork reads channels first, so that every warehouse they name is there.
func readNetwork(ctx context.Context, db postgres.Querier) (stock.Network, error) {
	network := stock.Network{Warehouses: map[stock.WarehouseID]stock.Warehouse{}, Channels: map[stock.ChannelID]stock.Channel{}}
	channels, err := queries.ListChannels(ctx, db, sqlc.ListChannelsParams{MaxRows: math.MaxInt64})
	if err != nil {
		return network, err
	}
	for _, channel := range postgres.Convert(channels, asChannel) {
		network.Channels[channel.ID] = channel
	}
	warehouses, err := queries.ListWarehouses(ctx, db, sqlc.ListWarehousesParams{MaxRows: math.MaxInt64})
	for _, warehouse := range postgres.Convert(warehouses, asWarehouse) {
		network.Warehouses[warehouse.ID] = warehouse
	}
	return network, err
}

// SetWarehouse stores what edit makes of a warehouse, whose revision is 0 if it is new.
func (s *Store) SetWarehouse(ctx context.Context, id stock.WarehouseID, edit func(stock.Warehouse) (stock.Warehouse, error)) (w stock.Warehouse, err error) {
	err = s.editNetwork(ctx, func(ctx context.Context, tx pgx.Tx, network stock.Network) (err error) {
		current := network.Warehouses[id]
		w, err = edit(current)
		if err != nil || w.Revision == current.Revision {
			return err
		}
		err = queries.SaveWarehouse(ctx, tx, sqlc.SaveWarehouseParams{
			ID: string(w.ID), Kind: string(w.Kind), Country: w.Country, Name: w.Name, TimeZone: w.TimeZone,
			MinShelfLifeDays: int32(w.MinShelfLifeDays), CreatedWith: w.CreatedWith, Revision: int64(w.Revision),
		})
		if err != nil {
			return err
		}
		event := &inventoryv1.Event{Caller: string(caller.From(ctx))}
		if current.Revision == 0 {
			event.Payload = &inventoryv1.Event_WarehouseCreated{WarehouseCreated: wire.Warehouse(w)}
		} else {
			event.Payload = &inventoryv1.Event_WarehouseSet{WarehouseSet: wire.Warehouse(w)}
		}
		return feed.Append(ctx, tx, event)
	})
	return w, err
}

// CreateWarehouse stores a warehouse, unless it is there already.
func (s *Store) CreateWarehouse(ctx context.Context, wanted stock.Warehouse) (stock.Warehouse, error) {
	return s.SetWarehouse(ctx, wanted.ID, func(current stock.Warehouse) (stock.Warehouse, error) { return current.Create(wanted) })
}

// SetChannel stores what edit makes of a channel, whose revision is 0 if it is new.
func (s *Store) SetChannel(ctx context.Context, id stock.ChannelID, etag string, edit func(stock.Channel) (stock.Channel, error)) (c stock.Channel, err error) {
	err = s.editNetwork(ctx, func(ctx context.Context, tx pgx.Tx, network stock.Network) (err error) {
		current := network.Channels[id]
		c, err = edit(current)
		if err != nil {
			return err
		}
		if c.SameSettings(current) {
			c = current
			return nil
		}
		if err := cmp.Or(network.CheckChannel(c), current.Revision.Check(etag)); err != nil {
			return err
		}
		c.Revision = current.Revision + 1
		err = queries.SaveChannel(ctx, tx, sqlc.SaveChannelParams{
			ID: string(c.ID), WarehouseIDs: postgres.Texts(c.Warehouses), AllowSplit: c.AllowSplit, SafetyBuffer: c.SafetyBuffer,
			Priority: c.Priority, AllowCrossBorderRelocation: c.AllowCrossBorderRelocation, Revision: int64(c.Revision),
			WarehousesByCountry: c.WarehousesByCountry,
		})
		if err != nil {
			return err
		}
		return feed.Append(ctx, tx, &inventoryv1.Event{
			Caller:  string(caller.From(ctx)),
			Payload: &inventoryv1.Event_ChannelSet{ChannelSet: wire.Channel(c)},
		})
	})
	return c, err
}

func (s *Store) editNetwork(ctx context.Context, edit func(context.Context, pgx.Tx, stock.Network) error) error {
	defer s.network.Store(nil) // the editor's next read sees the edit
	return postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		err := queries.RestampNetwork(ctx, tx)
		if err != nil {
			return err
		}
		network, err := readNetwork(ctx, tx)
		if err != nil {
			return err
		}
		return edit(ctx, tx, network)
	})
}
