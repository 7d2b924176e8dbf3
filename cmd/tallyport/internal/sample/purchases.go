package sample

import (
	"time"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

const recalledLot = "M-SPRING"

func (s script) buy(id string, p product, units int64, dueIn time.Duration) {
	s.do(s.Transfer.CreatePurchaseOrder(s.ctx, &transferv1.CreatePurchaseOrderRequest{
		RequestId: "create", PurchaseOrderId: id, Supplier: "Sample Tea Garden 示例茶园", WarehouseId: losAngeles, Eta: ago(-dueIn),
		Lines: []*transferv1.PurchaseItem{{Sku: p.sku, Quantity: units, UnitCost: p.factoryPrice()}}, ExchangeRate: yuanRate,
	}))
}

func (s script) receive(id string, p product, lot string, units int64, yearsLeft int) {
	expiry := time.Now().AddDate(yearsLeft, 0, 0)
	s.do(s.Transfer.ReceivePurchaseOrder(s.ctx, &transferv1.ReceivePurchaseOrderRequest{
		RequestId: lot, PurchaseOrderId: id, Lines: []*transferv1.ReceiptItem{{Sku: p.sku, Quantity: units, Lot: lot, ExpiryDate: expiry.Format(time.DateOnly)}},
	}))
}

// preSell has a buyer wait for tea that is still on order.
func (s script) preSell() {
	s.buy("PO-202", springTea, 200, 20*day)
	order := webOrder("WEB-5003", springTea, 2)
	order.PreOrder = true
	s.sell(order, truthfully)
}

// recallMatcha buys two lots, and recalls the one that two buyers have got. One has sent it back.
func (s script) recallMatcha() {
	s.buy("PO-201", matcha, 300, 2*day)
	s.receive("PO-201", matcha, recalledLot, 120, 1)
	s.receive("PO-201", matcha, "M-AUTUMN", 175, 2)
	s.do(s.Transfer.ClosePurchaseOrder(s.ctx, &transferv1.ClosePurchaseOrderRequest{RequestId: "close", PurchaseOrderId: "PO-201", Reason: "the last 5 will not come"}))
	for _, order := range []string{"WEB-5001", "WEB-5002"} {
		s.sell(webOrder(order, matcha, 2), truthfully)
		s.do(s.Inventory.ShipReservation(s.ctx, &inventoryv1.ShipReservationRequest{
			RequestId: "ship", ChannelId: webShop, OrderId: order, Carrier: "Sample Post", TrackingNumber: "SAMPLE-" + order,
		}))
	}
	s.billPurchase("PO-201", 180_000)
	s.do(s.Inventory.BlockLot(s.ctx, &inventoryv1.BlockLotRequest{RequestId: "recall", Sku: matcha.sku, Lot: recalledLot, Reason: "the tins do not seal"}))
	s.do(s.Inventory.ReturnReservation(s.ctx, &inventoryv1.ReturnReservationRequest{RequestId: "return", ChannelId: webShop, OrderId: "WEB-5001", AwaitInspection: true}))
}
