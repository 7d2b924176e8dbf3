package main

import (
	"fmt"
	"sync"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// race is one of the callers who work on a SKU at once. Their calls are checked against a model.
type race struct {
	driver
	sku string
}

// together runs callers at once, each with its own dice, and waits for them all.
func (r race) together(callers ...func(race)) {
	var racing sync.WaitGroup
	for _, call := range callers {
		own := race{r.fork(), r.sku}
		racing.Go(func() { call(own) })
	}
	racing.Wait()
}

const (
	// A race has few orders, so that the search for their sequence stays short.
	racingBuyers = 4
	racingOrders = 3 * racingBuyers
)

// buyers are callers who share out the race's orders, which are numbered from 0.
func buyers(buy func(r race, order int)) (callers []func(race)) {
	for buyer := range racingBuyers {
		callers = append(callers, func(r race) {
			for order := buyer; order < racingOrders; order += racingBuyers {
				buy(r, order)
			}
		})
	}
	return callers
}

func (r race) oneIn(n int) bool { return r.random.IntN(n) == 0 }

func (r race) note(a action, success string, e exchange) { r.history.note(r.sku, a, success, e) }

func (r race) orderID(order int) string { return fmt.Sprint(r.sku, "/", order) }

// noteOrder notes a call that answers with an order. detail is what its model knows beyond state and units.
func (r race) noteOrder(a action, order *inv.Reservation, detail string, e exchange) {
	r.note(a, describeOrder(order)+detail, e)
	if order != nil {
		r.history.expect(orderOf(order.GetOrderId()), describeOrder(order))
	}
}

// paidOrder is a request for some units of the SKU.
func (r race) paidOrder(order int, units int64) *inv.ReserveRequest {
	return &inv.ReserveRequest{
		ChannelId: worldChannel, OrderId: r.orderID(order), Confirmed: true,
		Lines: []*inv.OrderLine{{Item: &inv.OrderLine_Sku{Sku: r.sku}, Quantity: units}},
	}
}

// release ends an order. That also bars any attempt at it which is still on its way.
func (r race) release(a action, order int) {
	released, e := ask(r.driver, r.Inventory.ReleaseReservation, &inv.ReleaseReservationRequest{
		RequestId: "release", ChannelId: worldChannel, OrderId: r.orderID(order),
	})
	r.noteOrder(a, released.GetReservation(), "", e)
}

// ship sends all of an order, or else the lines, and returns nil if that is refused.
func (r race) ship(request string, order int, lines ...*inv.PartialLine) (*inv.Reservation, exchange) {
	shipped, e := ask(r.driver, r.Inventory.ShipReservation, &inv.ShipReservationRequest{
		RequestId: request, ChannelId: worldChannel, OrderId: r.orderID(order), Lines: lines,
	})
	return shipped.GetReservation(), e
}

// look reads a stock row. The race's last look is what must be there at the end.
func (r race) look(a action, warehouse, sku string) *inv.Stock {
	got, e := ask(r.driver, r.Inventory.GetStock, &inv.GetStockRequest{WarehouseId: warehouse, Sku: sku})
	r.note(a, describeStock(got.GetStock()), e)
	r.history.expect(stockOf(warehouse, sku), describeStock(got.GetStock()))
	return got.GetStock()
}
