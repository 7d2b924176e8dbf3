package main

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
)

const (
	price      = 1499
	fullRefund = "refund 14.99 USD"
)

// compensate sells a SKU out, has a count find all but one unit missing, and waits for the refunds.
func (d driver) compensate(sku string, missing int) {
	warehouse := pick(d.random, warehouses)
	d.receive(warehouse, sku, int64(missing+1))
	orders := d.takePayments(sku, missing+1, func(order string) { d.reserveOne(paidChannel, order, sku) })
	d.history.lose(sku, int64(missing))
	must(d, d.Inventory.CountStock, &inv.CountStockRequest{RequestId: "count", WarehouseId: warehouse, Sku: sku, Counted: new(int64(1))})

	kept := d.awaitRefunds(sku, orders)
	d.expectRefunds(orders, kept)
	d.history.expect(stockOf(warehouse, sku), figures(1, 1, 0))
}

// takePayments has some orders of one unit reserved, one after another, and tells reconciliation that they are paid.
func (d driver) takePayments(sku string, count int, reserve func(order string)) (orders []string) {
	var events []*rec.OrderEvent
	for n := range count {
		order := fmt.Sprint(sku, "/", n)
		orders = append(orders, order)
		reserve(order)
		for _, kind := range []rec.EventType{rec.EventType_EVENT_TYPE_ORDER_CREATED, rec.EventType_EVENT_TYPE_ORDER_PAID} {
			events = append(events, &rec.OrderEvent{
				EventId: fmt.Sprint(order, kind), EventType: kind, ChannelId: paidChannel, OrderId: order, OccurTime: timestamppb.Now(),
				Item: &rec.OrderEvent_Sku{Sku: sku}, Quantity: 1, Amount: new(int64(price)), Currency: "USD",
			})
		}
	}
	must(d, d.Reconciliation.IngestEvents, &rec.IngestEventsRequest{SourceId: "orders", Events: events})
	return orders
}

// awaitRefunds waits until at most one of the orders has had no refund, and returns that.
func (d driver) awaitRefunds(sku string, orders []string) (kept []string) {
	d.await("the shortfall of "+sku+" is refunded", func() bool {
		kept = slices.DeleteFunc(slices.Clone(orders), func(order string) bool { return len(d.orders.refunds(order)) > 0 })
		return len(kept) <= 1
	})
	return kept
}

func (d driver) expectRefunds(orders, kept []string) {
	for _, order := range orders {
		if slices.Contains(kept, order) {
			d.history.expect(orderOf(order), "CONFIRMED 1")
			d.history.owe(order)
		} else {
			d.history.expect(orderOf(order), "RELEASED 1")
			d.history.owe(order, fullRefund)
		}
	}
}
