package main

import (
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	tra "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

// A purchase order and its one SKU have the same id.

const (
	firstOrdered = 10
	partsEach    = 4
	maxPart      = 2
	// raisedOrder is all that the parts of two receivers can come to, so it cuts no line below what has come.
	raisedOrder = 2 * partsEach * maxPart
	lastOrdered = 2 * raisedOrder
)

// purchase has buyers pre-order goods while two receivers book them and the order is raised.
// Then its closing races with another amendment and a late delivery.
func (d driver) purchase(sku string) {
	r := race{d, sku}
	d.placePurchase(hamburg, sku, firstOrdered)
	var awaiting [racingOrders]bool
	callers := buyers(func(r race, order int) { awaiting[order] = r.preOrder(order) })
	callers = append(callers,
		func(r race) { r.receiveParts("door-1") },
		func(r race) { r.receiveParts("door-2") },
		func(r race) {
			r.look(buying{verb: look}, hamburg, sku)
			r.amend("raise", raisedOrder)
			r.look(buying{verb: look}, hamburg, sku)
		},
	)
	r.together(callers...)

	// With every pre-order served, closing leaves no shortfall for compensation to act on.
	waiting := r.look(buying{verb: look}, hamburg, sku).GetWaiting()
	if waiting > 0 {
		r.bookDelivery("rest", waiting, 0)
	}
	for order, waits := range awaiting {
		if waits {
			r.shipPreOrder(order)
		}
	}
	r.together(
		func(r race) { r.amend("raise-again", lastOrdered) },
		func(r race) { r.bookDelivery("late", 3, 1) },
		race.closePurchase,
	)
	r.look(buying{verb: look}, hamburg, sku)
	got, e := ask(d, d.Transfer.GetPurchaseOrder, &tra.GetPurchaseOrderRequest{PurchaseOrderId: sku})
	r.note(buying{verb: lookUp}, describePurchase(got.GetPurchaseOrder()), e)
	d.history.expect(purchaseOf(sku), describePurchase(got.GetPurchaseOrder()))
}

// preOrder places an order, of which one in four wants only what is on the shelf. It reports whether
// the order is left waiting to ship.
func (r race) preOrder(order int) (waits bool) {
	call := buying{verb: preOrder, order: order, units: 1 + r.random.Int64N(maxUnits)}
	if r.oneIn(4) {
		call.verb = reserve
	}
	request := r.paidOrder(order, call.units)
	request.WarehouseId, request.PreOrder = hamburg, call.verb == preOrder
	held, e := ask(r.driver, r.Inventory.Reserve, request)
	r.noteOrder(call, held.GetReservation(), "", e)

	switch refused := e.refusal != ""; {
	case refused && !e.repeated:
		return false
	case refused || r.oneIn(4):
		r.release(buying{verb: release, order: order}, order)
		return false
	default:
		return r.shipPreOrder(order)
	}
}

func (r race) shipPreOrder(order int) (refused bool) {
	shipped, e := r.ship("ship", order)
	r.noteOrder(buying{verb: ship, order: order}, shipped, "", e)
	return e.refusal != ""
}

func (r race) receiveParts(door string) {
	for part := range partsEach {
		r.bookDelivery(fmt.Sprint(door, "-", part), 1+r.random.Int64N(maxPart), 0)
	}
}

func (r race) bookDelivery(request string, units, damaged int64) {
	received, e := ask(r.driver, r.Transfer.ReceivePurchaseOrder, delivered(request, &tra.ReceiptItem{Sku: r.sku, Quantity: units, Damaged: damaged}))
	r.note(buying{verb: takeIn, units: units, damaged: damaged}, describePurchase(received.GetPurchaseOrder()), e)
	if e.refusal == "" {
		r.history.supply(r.sku, units-damaged)
	}
}

func (r race) amend(request string, units int64) {
	amended, e := ask(r.driver, r.Transfer.AmendPurchaseOrder, &tra.AmendPurchaseOrderRequest{
		RequestId: request, PurchaseOrderId: r.sku, Lines: []*tra.PurchaseItem{{Sku: r.sku, Quantity: units}},
	})
	r.note(buying{verb: amend, units: units}, describePurchase(amended.GetPurchaseOrder()), e)
}

func (r race) closePurchase() {
	closed, e := ask(r.driver, r.Transfer.ClosePurchaseOrder, &tra.ClosePurchaseOrderRequest{RequestId: "close", PurchaseOrderId: r.sku})
	r.note(buying{verb: closeOut}, describePurchase(closed.GetPurchaseOrder()), e)
}

func (d driver) placePurchase(warehouse, sku string, units int64) {
	must(d, d.Transfer.CreatePurchaseOrder, &tra.CreatePurchaseOrderRequest{
		RequestId: "create", PurchaseOrderId: sku, Supplier: "factory", WarehouseId: warehouse,
		Eta: timestamppb.New(time.Now().AddDate(0, 1, 0)), Lines: []*tra.PurchaseItem{{Sku: sku, Quantity: units, UnitCost: cents(unitCost)}},
	})
}

func delivered(request string, item *tra.ReceiptItem) *tra.ReceivePurchaseOrderRequest {
	return &tra.ReceivePurchaseOrderRequest{RequestId: request, PurchaseOrderId: item.GetSku(), Lines: []*tra.ReceiptItem{item}}
}

// buyAndReceive leaves a purchase order open, with one unit of three received.
func (d driver) buyAndReceive(sku string) {
	warehouse := pick(d.random, warehouses)
	d.placePurchase(warehouse, sku, 3)
	must(d, d.Transfer.ReceivePurchaseOrder, delivered("first", &tra.ReceiptItem{Sku: sku, Quantity: 1}))
	d.history.supply(sku, 1)
	d.history.expect(purchaseOf(sku), purchaseLine{state: "OPEN", ordered: 3, received: 1, incoming: 2}.String())
	d.history.expect(stockOf(warehouse, sku), figures(1, 0, 2))
}

// breakOff has all of a purchase pre-ordered and paid for, and closes it after one unit. The oldest
// pre-order must keep that unit, and the others be refunded.
func (d driver) breakOff(sku string) {
	const ordered = 3
	warehouse := pick(d.random, warehouses)
	d.placePurchase(warehouse, sku, ordered)
	d.history.supply(sku, ordered)
	orders := d.takePayments(sku, ordered, func(order string) {
		must(d, d.Inventory.Reserve, &inv.ReserveRequest{ChannelId: paidChannel, OrderId: order, Confirmed: true, PreOrder: true, Lines: []*inv.OrderLine{line(sku)}})
	})
	must(d, d.Transfer.ReceivePurchaseOrder, delivered("first", &tra.ReceiptItem{Sku: sku, Quantity: 1}))
	d.history.lose(sku, ordered-1)
	must(d, d.Transfer.ClosePurchaseOrder, &tra.ClosePurchaseOrderRequest{RequestId: "close", PurchaseOrderId: sku})

	d.awaitRefunds(sku, orders)
	d.expectRefunds(orders, orders[:1])
	d.history.expect(purchaseOf(sku), purchaseLine{state: "CLOSED", ordered: ordered, received: 1, short: ordered - 1}.String())
	d.history.expect(stockOf(warehouse, sku), figures(1, 1, 0))
}
