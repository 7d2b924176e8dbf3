package store

import (
	"slices"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/lot"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// These convert to the parameters of every statement that takes only such keys.
type (
	orderColumns struct{ ChannelIDs, OrderIDs []string }
	rowColumns   struct{ WarehouseIDs, SKUs []string }
)

func ofOrders(keys []stock.OrderKey) orderColumns {
	return orderColumns{
		ChannelIDs: postgres.Column(keys, func(k *stock.OrderKey) string { return string(k.Channel) }),
		OrderIDs:   postgres.Column(keys, func(k *stock.OrderKey) string { return string(k.ID) }),
	}
}

func ofRows(keys []stock.RowKey) rowColumns {
	return rowColumns{
		WarehouseIDs: postgres.Column(keys, func(k *stock.RowKey) string { return string(k.Warehouse) }),
		SKUs:         postgres.Column(keys, func(k *stock.RowKey) string { return string(k.SKU) }),
	}
}

func orderKey(channel, order string) stock.OrderKey {
	return stock.OrderKey{Channel: stock.ChannelID(channel), ID: stock.OrderID(order)}
}

func rowKey(warehouse, master string) stock.RowKey {
	return stock.RowKey{Warehouse: stock.WarehouseID(warehouse), SKU: sku.Master(master)}
}

// Numbered is a reservation with the id that lists are sorted by.
type Numbered struct {
	ID int64
	*stock.Reservation
}

func asReservation(row sqlc.Reservation) Numbered {
	r := &stock.Reservation{
		OrderKey: orderKey(row.ChannelID, row.OrderID), State: row.State, Frozen: row.Frozen, Freezes: row.Freezes,
		Lines: row.Lines, Allocations: row.Allocations, Pinned: stock.WarehouseID(row.PinnedWarehouseID), SourceVersion: row.SourceVersion,
		OrderTime: row.OrderTime, ExpireTime: row.ExpireTime, CreateTime: row.CreateTime, UpdateTime: row.UpdateTime,
		Shipments: row.Shipments, ShipToCountry: row.ShipToCountry, FirstPin: stock.WarehouseID(row.FirstPin), PreOrder: row.PreOrder,
	}
	copy(r.FirstLines[:], row.FirstLines)
	for fingerprint := range slices.Chunk(row.EarlierLines, len(r.FirstLines)) {
		r.EarlierLines = append(r.EarlierLines, stock.Fingerprint(fingerprint))
	}
	return Numbered{ID: row.ID, Reservation: r}
}

func asRow(row sqlc.Stock) stock.Row {
	return stock.Row{
		RowKey: rowKey(row.WarehouseID, row.SKU), Physical: row.Physical, Reserved: row.Reserved, Shortfall: row.Shortfall,
		Incoming: row.Incoming, Damaged: row.Damaged, Frozen: row.Frozen, Version: row.Version, CountedAt: row.CountedAt,
		Blocked: row.Blocked, SetAside: row.SetAside, IncomingBlocked: row.IncomingBlocked,
		Figure:    stock.Figure{LeftToSell: row.LeftToSell, Oversold: row.Oversold},
		PreOrders: stock.PreOrders{Waiting: row.Waiting, Arrived: row.Arrived, FrozenWaiting: row.FrozenWaiting, ShippedAhead: row.ShippedAhead},
	}
}

func asAllotment(row sqlc.Allotment) stock.Allotment {
	return stock.Allotment{
		AllotmentKey: stock.AllotmentKey{RowKey: rowKey(row.WarehouseID, row.SKU), ID: stock.AllotmentID(row.ID)},
		Channel:      stock.ChannelID(row.ChannelID), Active: row.Active,
		Quantity: row.Quantity, Remaining: row.Remaining, Sold: row.Sold, ExpireTime: row.ExpireTime,
	}
}

func asEntry(row sqlc.GetEntriesRow) stock.Entry {
	return stock.Entry{
		ID: row.ID, SKU: sku.Master(row.SKU), Quantity: row.Quantity, Cause: stock.Cause(row.Cause),
		From: stock.Place{Warehouse: stock.WarehouseID(row.FromWarehouseID), Bucket: stock.Bucket(row.FromBucket)},
		To:   stock.Place{Warehouse: stock.WarehouseID(row.ToWarehouseID), Bucket: stock.Bucket(row.ToBucket)},
		Owner: stock.Owner{
			Order: orderKey(row.ChannelID, row.OrderID), Allotment: stock.AllotmentID(row.AllotmentID), Transfer: stock.TransferID(row.TransferID),
		},
		Caller: caller.ID(row.Caller), RequestID: stock.RequestID(row.RequestID), Reason: row.Reason,
		OccurredAt: row.OccurredAt, RecordTime: row.RecordTime, Lot: lot.ID(row.Lot), LotAssumed: row.LotAssumed,
		Kit: sku.Master(row.KitSKU), AheadOfReceipt: row.AheadOfReceipt,
	}
}

func asWarehouse(row sqlc.Warehouse) stock.Warehouse {
	return stock.Warehouse{
		ID: stock.WarehouseID(row.ID), Kind: stock.WarehouseKind(row.Kind), Country: row.Country, Name: row.Name,
		TimeZone: row.TimeZone, MinShelfLifeDays: int(row.MinShelfLifeDays), CreatedWith: row.CreatedWith, Revision: etag.Revision(row.Revision),
	}
}

func asChannel(row sqlc.Channel) stock.Channel {
	return stock.Channel{
		ID:         stock.ChannelID(row.ID),
		Warehouses: postgres.Convert(row.WarehouseIDs, func(id string) stock.WarehouseID { return stock.WarehouseID(id) }),
		AllowSplit: row.AllowSplit, SafetyBuffer: row.SafetyBuffer, Priority: row.Priority,
		AllowCrossBorderRelocation: row.AllowCrossBorderRelocation, WarehousesByCountry: row.WarehousesByCountry, Revision: etag.Revision(row.Revision),
	}
}
