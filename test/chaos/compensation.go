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
	var orders []string
	var events []*rec.OrderEvent
	for n := range missing + 1 {
		order := fmt.Sprint(sku, "/", n)
		orders = append(orders, order)
		d.reserveOne(paidChannel, order, sku)
		for _, kind := range []rec.EventType{rec.EventType_EVENT_TYPE_ORDER_CREATED, rec.EventType_EVENT_TYPE_ORDER_PAID} {
			events = append(events, &rec.OrderEvent{
				EventId: fmt.Sprint(order, kind), EventType: kind, ChannelId: paidChannel, OrderId: order, OccurTime: timestamppb.Now(),
				Item: &rec.OrderEvent_Sku{Sku: sku}, Quantity: 1, Amount: new(int64(price)), Currency: "USD",
			})
		}
	}
	must(d, d.Reconciliation.IngestEvents, &rec.IngestEventsRequest{SourceId: "orders", Events: events})
	d.history.lose(sku, int64(missing))
	must(d, d.Inventory.CountStock, &inv.CountStockRequest{RequestId: "count", WarehouseId: warehouse, Sku: sku, Counted: new(int64(1))})

	var kept []string
	if err := until(d.ctx, "the shortfall of "+sku+" is refunded", func() (bool, error) {
		kept = slices.DeleteFunc(slices.Clone(orders), func(order string) bool { return len(d.orders.refunds(order)) > 0 })
		return len(kept) <= 1, nil
	}); err != nil {
		d.abort(err)
	}
	for _, order := range orders {
		if slices.Contains(kept, order) {
			d.history.expect(orderOf(order), "CONFIRMED 1")
			d.history.owe(order)
		} else {
			d.history.expect(orderOf(order), "RELEASED 1")
			d.history.owe(order, fullRefund)
		}
	}
	d.history.expect(stockOf(warehouse, sku), figures(1, 1, 0))
}
