package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	tra "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

const (
	// suspectLot expires before soundLot, and so is shipped first whenever it is not blocked.
	suspectLot = "SUSPECT"
	soundLot   = "SOUND"
	// soundUnits can fill every order, so a block leaves no shortfall for compensation to act on.
	soundUnits   = racingOrders
	suspectUnits = 3
	// recallReceipts bring one more unit of suspectLot each.
	recallReceipts = 6
	recallTurns    = 7
)

// inDays is an expiry date.
func inDays(days int) string { return time.Now().AddDate(0, 0, days).Format(time.DateOnly) }

func (d driver) receiveLot(warehouse, sku, lot, expiry string, units int64) {
	must(d, d.Inventory.AdjustStock, &inv.AdjustStockRequest{
		RequestId: "opening-" + lot, WarehouseId: warehouse, Sku: sku, Delta: units, Reason: "delivery", Lot: lot, ExpiryDate: expiry,
	})
	d.history.supply(sku, units)
}

// recall blocks and unblocks a lot in two warehouses, while one of them receives it, ships it, takes
// it back and inspects it.
func (d driver) recall(sku string) {
	r, soon := race{d, sku}, inDays(100)
	r.together(
		func(r race) { r.receiveLot(hamburg, sku, soundLot, inDays(200), soundUnits) },
		func(r race) { r.receiveLot(hamburg, sku, suspectLot, soon, suspectUnits) },
		func(r race) { r.receiveLot(homeland, sku, suspectLot, soon, suspectUnits) },
		func(r race) { r.placePurchase(hamburg, sku, recallReceipts) },
	)
	var lots [racingOrders]string
	callers := buyers(func(r race, order int) { lots[order] = r.sellFromLot(order) })
	r.together(append(callers, race.receiveSuspect, race.blockAndUnblock)...)

	r.look(tracing{verb: look}, hamburg, sku)
	r.look(tracing{verb: lookElsewhere}, homeland, sku)
	d.history.expect(lotsOf(sku), r.listLots())
	d.history.expect(purchaseOf(sku), purchaseLine{state: "RECEIVED", ordered: recallReceipts, received: recallReceipts}.String())
	var recipients []string
	for order, lot := range lots {
		if lot == suspectLot {
			recipients = append(recipients, r.orderID(order))
		}
	}
	d.history.expect(recipientsOf(sku), describeRecipients(recipients))
}

func describeRecipients(orders []string) string {
	return strings.Join(slices.Sorted(slices.Values(orders)), " ")
}

func (r race) blockAndUnblock() {
	for turn := range recallTurns + r.random.IntN(2) {
		request := fmt.Sprint("turn-", turn)
		if turn%2 == 0 {
			blocked, e := ask(r.driver, r.Inventory.BlockLot, &inv.BlockLotRequest{RequestId: request, Sku: r.sku, Lot: suspectLot, Reason: "recall"})
			r.note(tracing{verb: block}, describeLots(blocked.GetLots()), e)
		} else {
			freed, e := ask(r.driver, r.Inventory.UnblockLot, &inv.UnblockLotRequest{RequestId: request, Sku: r.sku, Lot: suspectLot})
			r.note(tracing{verb: unblock}, describeLots(freed.GetLots()), e)
		}
		if r.oneIn(2) {
			r.listLots()
		}
	}
}

func (r race) listLots() string {
	listed, e := ask(r.driver, r.Inventory.ListLots, &inv.ListLotsRequest{Sku: r.sku})
	r.note(tracing{verb: lookUp}, describeLots(listed.GetLots()), e)
	return describeLots(listed.GetLots())
}

func (r race) receiveSuspect() {
	for n := range recallReceipts {
		_, e := ask(r.driver, r.Transfer.ReceivePurchaseOrder, delivered(fmt.Sprint("part-", n), &tra.ReceiptItem{Sku: r.sku, Quantity: 1, Lot: suspectLot}))
		r.note(tracing{verb: takeIn}, "", e)
		r.history.supply(r.sku, 1)
		r.look(tracing{verb: look}, hamburg, r.sku)
	}
}

// sellFromLot sells and ships one unit, which may come back, and returns the lot that it was of.
func (r race) sellFromLot(order int) string {
	request := r.paidOrder(order, 1)
	request.WarehouseId = hamburg
	held, e := ask(r.driver, r.Inventory.Reserve, request)
	r.noteOrder(tracing{verb: reserve, order: order}, held.GetReservation(), "", e)

	var shipped *inv.Reservation
	if r.oneIn(3) {
		shipped, e = r.ship("picked", order, &inv.PartialLine{Item: &inv.PartialLine_Sku{Sku: r.sku}, Quantity: 1, Lot: suspectLot})
		r.noteOrder(tracing{verb: shipSuspect, order: order}, shipped, " of "+shippedLot(shipped), e)
	}
	if shipped == nil {
		shipped, e = r.ship("any", order)
		r.noteOrder(tracing{verb: ship, order: order}, shipped, " of "+shippedLot(shipped), e)
	}
	lot := shippedLot(shipped)
	if r.oneIn(2) {
		r.takeBack(order, lot)
	}
	return lot
}

func shippedLot(order *inv.Reservation) string {
	var lots []string
	for _, a := range order.GetAllocations() {
		for _, l := range a.GetLots() {
			lots = append(lots, l.GetLot())
		}
	}
	return strings.Join(lots, " and ")
}

// takeBack has a return await inspection, and then puts it on the shelf or, if its lot is blocked, writes it off.
func (r race) takeBack(order int, lot string) {
	returned, e := ask(r.driver, r.Inventory.ReturnReservation, &inv.ReturnReservationRequest{
		RequestId: "return", ChannelId: worldChannel, OrderId: r.orderID(order), AwaitInspection: true,
	})
	r.noteOrder(tracing{verb: sendBack, order: order}, returned.GetReservation(), "", e)
	r.history.supply(r.sku, 1)
	if r.oneIn(4) {
		return
	}
	refused := r.inspect(order, lot, inv.Grade_GRADE_SELLABLE)
	if refused {
		r.inspect(order, lot, pick(r.random, []inv.Grade{inv.Grade_GRADE_DAMAGED, inv.Grade_GRADE_SCRAPPED}))
	}
}

// inspect has one request id for each order, so that a second verdict bars an attempt at the first that is still on its way.
func (r race) inspect(order int, lot string, to inv.Grade) (refused bool) {
	regraded, e := ask(r.driver, r.Inventory.RegradeStock, &inv.RegradeStockRequest{
		RequestId: fmt.Sprint("inspect-", order), WarehouseId: hamburg, Sku: r.sku, Lot: lot, Quantity: 1, From: inv.Grade_GRADE_BLOCKED, To: to,
	})
	r.note(tracing{verb: regrade, order: order, grade: short(to, "GRADE_")}, describeStock(regraded.GetStock()), e)
	return e.refusal != ""
}

// tightenShelfLife has a new warehouse ask for more days than one of its lots has left. Nothing else
// touches the row, so only inventory's own search can stop that lot.
func (d driver) tightenShelfLife(id string) {
	const near, far = 3, 5
	warehouse := strings.ToLower(id)
	d.openWarehouse(warehouse, "DE")
	d.receiveLot(warehouse, id, suspectLot, inDays(10), near)
	d.receiveLot(warehouse, id, soundLot, inDays(200), far)
	must(d, d.Inventory.SetWarehouse, &inv.SetWarehouseRequest{Warehouse: &inv.Warehouse{Id: warehouse, MinShelfLifeDays: 30}})
	d.await("the lot of "+id+" is stopped", func() bool {
		return must(d, d.Inventory.GetStock, &inv.GetStockRequest{WarehouseId: warehouse, Sku: id}).GetStock().GetBlocked() > 0
	})
	d.history.expect(stockOf(warehouse, id), row{physical: far, blocked: near}.String())
	d.history.expect(lotsOf(id), lotRows{{warehouse, suspectLot}: {blocked: near}, {warehouse, soundLot}: {physical: far}}.String())
}
