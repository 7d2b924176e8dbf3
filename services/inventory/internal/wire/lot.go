package wire

import (
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

var (
	Grades    = enum.Map[stock.Grade, inventoryv1.Grade]()
	lotStates = enum.Map[stock.LotState, inventoryv1.LotState]()
)

func Lot(l stock.LotInRow) *inventoryv1.Lot {
	return &inventoryv1.Lot{
		WarehouseId: string(l.Warehouse), Sku: string(l.SKU), Lot: string(l.Lot), ExpiryDate: string(l.Expiry),
		Quantity: l.Physical, Blocked: l.Blocked + l.SetAside, SetAside: l.SetAside, Damaged: l.Damaged, Incoming: l.Incoming,
		State: lotStates.Proto(l.State), Block: lotBlock(l.Block), Contents: kitContents(l.Parts),
	}
}

func Lots(lots []stock.LotInRow) (messages []*inventoryv1.Lot) {
	for _, l := range lots {
		messages = append(messages, Lot(l))
	}
	return messages
}

func lotBlock(b stock.Block) *inventoryv1.LotBlock {
	if b.IsZero() {
		return nil
	}
	return &inventoryv1.LotBlock{Reason: b.Reason, Caller: string(b.Caller), BlockTime: stamp.Proto(b.Time), Inherited: b.Inherited}
}

func lotChanged(change stock.LotChanged) *inventoryv1.LotChanged {
	l := change.Lot
	return &inventoryv1.LotChanged{Sku: string(l.SKU), Lot: string(l.ID), ExpiryDate: string(l.Expiry), Block: lotBlock(l.Block), Reason: change.Reason}
}

func shippedLots(shares []stock.Share) (messages []*inventoryv1.Allocation_ShippedLot) {
	for _, share := range shares {
		messages = append(messages, &inventoryv1.Allocation_ShippedLot{Lot: string(share.Lot), Quantity: share.Quantity, Assumed: share.Assumed})
	}
	return messages
}
