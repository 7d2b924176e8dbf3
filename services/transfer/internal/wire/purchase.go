package wire

import (
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/transfer/internal/purchase"
)

var (
	PurchaseStates = enum.Map[purchase.State, transferv1.PurchaseOrderState]()
	PurchaseSteps  = enum.Map[purchase.Step, transferv1.PurchaseStep]()
)

// Purchases shows purchase orders to one caller.
type Purchases struct {
	WithCosts bool
}

func (p Purchases) cost(cost money.Money) *commonv1.Money {
	if !p.WithCosts {
		return nil
	}
	return cost.Proto()
}

func (p Purchases) Order(o purchase.Order) *transferv1.PurchaseOrder {
	message := &transferv1.PurchaseOrder{
		Id: string(o.ID), Supplier: o.Supplier, WarehouseId: string(o.Warehouse), Eta: stamp.Proto(o.ETA), State: PurchaseStates.Proto(o.State),
		Stuck: o.Stuck, CreateTime: stamp.Proto(o.CreateTime), UpdateTime: stamp.Proto(o.UpdateTime),
	}
	for _, l := range o.Lines {
		message.Lines = append(message.Lines, &transferv1.PurchaseOrderLine{
			Sku: string(l.SKU), Ordered: l.Ordered, UnitCost: p.cost(l.Cost), Received: l.Received, Damaged: l.Damaged,
			Incoming: o.Incoming(l), Over: l.Over(), Short: o.Short(l),
		})
	}
	return message
}

func (p Purchases) Entry(e purchase.Entry) *transferv1.PurchaseEntry {
	message := &transferv1.PurchaseEntry{
		Step: PurchaseSteps.Proto(e.Step), RequestId: string(e.RequestID), Caller: string(e.Caller), OccurredAt: stamp.Proto(e.OccurredAt),
		RecordTime: stamp.Proto(e.RecordTime), State: PurchaseStates.Proto(e.State), Note: e.Note, Replaces: string(e.Replaces),
	}
	for _, item := range e.Receipt {
		message.Lines = append(message.Lines, &transferv1.ReceiptLine{
			Sku: string(item.SKU), Quantity: item.Quantity, Damaged: item.Damaged, Lot: string(item.Lot), ExpiryDate: string(item.Expiry),
			UnitCost: p.cost(item.Cost),
		})
	}
	return message
}

// PurchaseEvent has no lines, so it is small, and anyone who follows the feed may see it.
func PurchaseEvent(o purchase.Order, e purchase.Entry) *transferv1.Event {
	o.Lines, e.Receipt = nil, nil
	var show Purchases
	return &transferv1.Event{Caller: string(e.Caller), Payload: &transferv1.Event_PurchaseOrderChanged{
		PurchaseOrderChanged: &transferv1.PurchaseOrderChanged{PurchaseOrder: show.Order(o), Entry: show.Entry(e)},
	}}
}
