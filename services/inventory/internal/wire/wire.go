// Package wire gives inventory's values their public form, for answers and events alike.
package wire

import (
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

var (
	WarehouseKinds = enum.Map[stock.WarehouseKind, inventoryv1.WarehouseKind]()
	States         = enum.Map[stock.State, inventoryv1.ReservationState]()
	Buckets        = enum.Map[stock.Bucket, inventoryv1.Bucket]()
	causes         = enum.Map[stock.Cause, inventoryv1.Cause]()
)

func Warehouse(w stock.Warehouse) *inventoryv1.Warehouse {
	return &inventoryv1.Warehouse{
		Id: string(w.ID), Kind: WarehouseKinds.Proto(w.Kind), Country: w.Country, Name: w.Name,
		TimeZone: w.TimeZone, MinShelfLifeDays: int32(w.MinShelfLifeDays), Etag: w.Revision.Etag(),
	}
}

func Channel(c stock.Channel) *inventoryv1.Channel {
	channel := &inventoryv1.Channel{
		Id: string(c.ID), AllowSplit: c.AllowSplit, SafetyBuffer: c.SafetyBuffer, Priority: c.Priority,
		AllowCrossBorderRelocation: c.AllowCrossBorderRelocation, Etag: c.Revision.Etag(),
	}
	for _, id := range c.Warehouses {
		channel.WarehouseIds = append(channel.WarehouseIds, string(id))
	}
	channel.WarehousesByCountry = map[string]*inventoryv1.Channel_Route{}
	for code, warehouses := range c.WarehousesByCountry {
		route := new(inventoryv1.Channel_Route)
		for _, id := range warehouses {
			route.WarehouseIds = append(route.WarehouseIds, string(id))
		}
		channel.WarehousesByCountry[code] = route
	}
	return channel
}

// together makes n messages in one allocation. Each order's lines are converted twice, for its answer and its event.
func together[M any](n int) []*M {
	messages, pointers := make([]M, n), make([]*M, n)
	for i := range messages {
		pointers[i] = &messages[i]
	}
	return pointers
}

func Stock(r stock.Row) *inventoryv1.Stock {
	message := new(inventoryv1.Stock)
	fillStock(message, &r)
	return message
}

func fillStock(message *inventoryv1.Stock, r *stock.Row) {
	*message = inventoryv1.Stock{
		WarehouseId: string(r.Warehouse),
		Sku:         string(r.SKU),
		Physical:    r.Physical,
		Reserved:    r.Reserved - r.PreOrdered(),
		Available:   r.Available(),
		Shortfall:   r.Shortfall,
		Incoming:    r.Incoming,
		Damaged:     r.Damaged,
		Frozen:      r.Frozen,
		Version:     r.Version,
		CountedAt:   stamp.Proto(r.CountedAt),

		PreOrdered:    r.PreOrdered(),
		Waiting:       r.Waiting,
		FrozenWaiting: r.FrozenWaiting,

		Blocked:         r.Blocked + r.SetAside,
		SetAside:        r.SetAside,
		IncomingBlocked: r.IncomingBlocked,
		IncomingArrived: r.ShippedAhead,
	}
}

func Reservation(r *stock.Reservation) *inventoryv1.Reservation {
	reservation := &inventoryv1.Reservation{
		ChannelId:     string(r.Channel),
		OrderId:       string(r.ID),
		State:         States.Proto(r.State),
		Frozen:        r.Frozen,
		Lines:         lines(r.Lines),
		Allocations:   together[inventoryv1.Allocation](len(r.Allocations)),
		OrderTime:     stamp.Proto(r.OrderTime),
		ExpireTime:    stamp.Proto(r.ExpireTime),
		CreateTime:    stamp.Proto(r.CreateTime),
		UpdateTime:    stamp.Proto(r.UpdateTime),
		SourceVersion: r.SourceVersion,
		WarehouseId:   string(r.Pinned),
		ShipToCountry: r.ShipToCountry,
		Shipments:     shipments(r.Shipments),
		PreOrder:      r.PreOrder,
	}
	for i, kits := range r.PackedKits() {
		reservation.Lines[i].Kits = lineKits(kits)
	}
	for i := range r.Allocations {
		a := &r.Allocations[i]
		*reservation.Allocations[i] = inventoryv1.Allocation{
			WarehouseId: string(a.Warehouse), Sku: string(a.SKU),
			Reserved: a.Reserved, Shipped: a.Shipped, Released: a.Released, Returned: a.Returned, Lots: shippedLots(a.Lots), Waiting: a.Waiting(),
			ReturnedUnrecorded: a.Unrecorded, ReturnedUnconfirmed: a.UnconfirmedUnits(),
		}
	}
	for _, f := range r.Freezes {
		reservation.Freezes = append(reservation.Freezes, &inventoryv1.Freeze{
			Owner: string(f.Owner), Reason: f.Reason, Caller: string(f.Caller), FreezeTime: stamp.Proto(f.Time),
		})
	}
	return reservation
}

func lines(ordered stock.Lines) []*inventoryv1.ReservationLine {
	messages, masters := together[inventoryv1.ReservationLine](len(ordered)), make([]inventoryv1.ReservationLine_Sku, len(ordered))
	for i, message := range messages {
		l := &ordered[i]
		message.Quantity = l.Quantity
		if l.Listing == "" {
			masters[i].Sku = string(l.SKU)
			message.Item = &masters[i]
		} else {
			message.Item = &inventoryv1.ReservationLine_ListingSku{ListingSku: string(l.Listing)}
			message.Recipe = parts(l.Recipe)
		}
	}
	return messages
}

func Allotment(a stock.Allotment) *inventoryv1.Allotment {
	state := inventoryv1.AllotmentState_ALLOTMENT_STATE_ENDED
	if a.Active {
		state = inventoryv1.AllotmentState_ALLOTMENT_STATE_ACTIVE
	}
	return &inventoryv1.Allotment{
		Id: string(a.ID), WarehouseId: string(a.Warehouse), Sku: string(a.SKU), ChannelId: string(a.Channel), State: state,
		Quantity: a.Quantity, Remaining: a.Remaining, Sold: a.Sold, ExpireTime: stamp.Proto(a.ExpireTime),
	}
}

func LedgerEntry(e stock.Entry) *inventoryv1.LedgerEntry {
	entry := &inventoryv1.LedgerEntry{
		Id: e.ID, Sku: string(e.SKU), Quantity: e.Quantity, From: Place(e.From), To: Place(e.To), Cause: causes.Proto(e.Cause),
		Caller: string(e.Caller), RequestId: string(e.RequestID), Reason: e.Reason,
		OccurredAt: stamp.Proto(e.OccurredAt), RecordTime: stamp.Proto(e.RecordTime), Lot: string(e.Lot), LotAssumed: e.LotAssumed,
		KitSku: string(e.Kit), AheadOfReceipt: e.AheadOfReceipt,
	}
	owner := e.Owner
	transfer, purchase := owner.Transfer.Split()
	switch {
	case owner.Order.ID != "":
		entry.Owner = &inventoryv1.LedgerEntry_Order{Order: &inventoryv1.ReservationKey{ChannelId: string(owner.Order.Channel), OrderId: string(owner.Order.ID)}}
	case owner.Allotment != "":
		entry.Owner = &inventoryv1.LedgerEntry_AllotmentId{AllotmentId: string(owner.Allotment)}
	case transfer != "":
		entry.Owner = &inventoryv1.LedgerEntry_TransferId{TransferId: string(transfer)}
	case purchase != "":
		entry.Owner = &inventoryv1.LedgerEntry_PurchaseOrderId{PurchaseOrderId: string(purchase)}
	}
	return entry
}

func Place(p stock.Place) *inventoryv1.Place {
	return &inventoryv1.Place{WarehouseId: string(p.Warehouse), Bucket: Buckets.Proto(p.Bucket)}
}

func Event(e stock.Event) *inventoryv1.Event {
	event := &inventoryv1.Event{Caller: string(e.Caller), Stocks: together[inventoryv1.Stock](len(e.Rows))}
	for i := range e.Rows {
		fillStock(event.Stocks[i], &e.Rows[i])
	}
	switch p := e.Payload.(type) {
	case stock.RowChanged:
		event.Payload = &inventoryv1.Event_StockChanged{StockChanged: &inventoryv1.StockChanged{Cause: causes.Proto(p.Cause), Reason: p.Reason}}
	case stock.ReservationChanged:
		event.Payload = &inventoryv1.Event_ReservationChanged{ReservationChanged: &inventoryv1.ReservationChanged{
			Cause: causes.Proto(p.Cause), Reservation: Reservation(p.Reservation), Reason: p.Reason,
		}}
	case stock.AllotmentChanged:
		event.Payload = &inventoryv1.Event_AllotmentChanged{AllotmentChanged: &inventoryv1.AllotmentChanged{
			Cause: causes.Proto(p.Cause), Allotment: Allotment(p.Allotment),
		}}
	case stock.Moved:
		transfer, purchase := p.Transfer.Split()
		event.Payload = &inventoryv1.Event_StockMoved{StockMoved: &inventoryv1.StockMoved{
			TransferId: string(transfer), PurchaseOrderId: string(purchase), Reason: p.Reason,
		}}
	case stock.LotChanged:
		event.Payload = &inventoryv1.Event_LotChanged{LotChanged: lotChanged(p)}
	case stock.ShortfallChanged:
		event.Payload = &inventoryv1.Event_ShortfallChanged{ShortfallChanged: &inventoryv1.ShortfallChanged{
			Stock: Stock(p.Row), PreviousShortfall: p.Previous,
		}}
	}
	return event
}
