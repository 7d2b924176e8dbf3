package wire

import (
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

// shown is no price for a caller who may not see it.
func (p Purchases) shown(price money.Price) money.Price {
	if !p.WithCosts {
		return money.Price{}
	}
	return price
}

func (p Purchases) Order(o purchase.Order) *transferv1.PurchaseOrder {
	message := &transferv1.PurchaseOrder{
		Id: string(o.ID), Supplier: o.Supplier, WarehouseId: string(o.Warehouse), Eta: stamp.Proto(o.ETA), State: PurchaseStates.Proto(o.State),
		Stuck: o.Stuck, CreateTime: stamp.Proto(o.CreateTime), UpdateTime: stamp.Proto(o.UpdateTime),
	}
	if p.WithCosts {
		message.ExchangeRate = string(o.Rate())
	}
	for _, l := range o.Lines {
		price := p.shown(o.Price(l))
		message.Lines = append(message.Lines, &transferv1.PurchaseOrderLine{
			Sku: string(l.SKU), Ordered: l.Ordered, Received: l.Received, Damaged: l.Damaged,
			Incoming: o.Incoming(l), Over: l.Over(), Short: o.Short(l),
			UnitCost: price.Money.Proto(), PricedPer: price.Per, ExchangeRate: string(price.Rate),
		})
	}
	return message
}

// Entry takes a receipt's prices from its order.
func (p Purchases) Entry(o purchase.Order, e purchase.Entry) *transferv1.PurchaseEntry {
	message := &transferv1.PurchaseEntry{
		Step: PurchaseSteps.Proto(e.Step), RequestId: string(e.RequestID), Caller: string(e.Caller), OccurredAt: stamp.Proto(e.OccurredAt),
		RecordTime: stamp.Proto(e.RecordTime), State: PurchaseStates.Proto(e.State), Note: e.Note, Replaces: string(e.Replaces),
	}
	if p.WithCosts && e.PricingReason != "" {
		message.Note += "; " + e.PricingReason
	}
	for _, item := range e.Receipt {
		price := p.shown(o.PriceIn(e.Number, item.SKU))
		message.Lines = append(message.Lines, &transferv1.ReceiptLine{
			Sku: string(item.SKU), Quantity: item.Quantity, Damaged: item.Damaged, Lot: string(item.Lot), ExpiryDate: string(item.Expiry),
			UnitCost: price.Money.Proto(), PricedPer: price.Per,
		})
	}
	return message
}

// PurchaseEvent has no lines and no rate, so it is small, and anyone who follows the feed may see it.
func PurchaseEvent(o purchase.Order, e purchase.Entry) *transferv1.Event {
	o.Lines, e.Receipt = nil, nil
	var show Purchases
	return &transferv1.Event{Caller: string(e.Caller), Payload: &transferv1.Event_PurchaseOrderChanged{
		PurchaseOrderChanged: &transferv1.PurchaseOrderChanged{PurchaseOrder: show.Order(o), Entry: show.Entry(o, e)},
	}}
}
