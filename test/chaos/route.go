package main

import (
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// routedUnits are in each of two warehouses, and too few for the orders.
const routedUnits = 7

var countries = []string{"US", "DE", listedCountry, "JP"}

// route has buyers in several countries race for a SKU in two warehouses, and their orders moved between those.
func (d driver) route(sku string) {
	r := race{d, sku}
	for _, warehouse := range worldWarehouses {
		d.receive(warehouse, sku, routedUnits)
	}
	r.together(buyers(race.orderFromAbroad)...)
	for site, warehouse := range worldWarehouses {
		r.look(routing{verb: look, site: site}, warehouse, sku)
	}
}

func (r race) orderFromAbroad(order int) {
	call := routing{verb: reserve, order: order, units: 1 + r.random.Int64N(maxUnits), country: pick(r.random, countries)}
	request := r.paidOrder(order, call.units)
	request.ShipToCountry = call.country
	held, e := ask(r.driver, r.Inventory.Reserve, request)
	r.noteOrder(call, held.GetReservation(), holders(held.GetReservation()), e)
	if e.refusal == "" {
		e = r.relocate(order)
	}
	inDoubt := e.refusal != "" && e.repeated
	if inDoubt || r.oneIn(3) {
		r.release(routing{verb: release, order: order}, order)
	}
}

func (r race) relocate(order int) exchange {
	site := r.random.IntN(len(worldWarehouses))
	moved, e := ask(r.driver, r.Inventory.RelocateReservation, &inv.RelocateReservationRequest{
		RequestId: "move", ChannelId: worldChannel, OrderId: r.orderID(order), WarehouseId: worldWarehouses[site],
	})
	r.noteOrder(routing{verb: relocate, order: order, site: site}, moved.GetReservation(), holders(moved.GetReservation()), e)
	return e
}

// holders names the warehouses in which an order holds units.
func holders(order *inv.Reservation) (text string) {
	for _, a := range order.GetAllocations() {
		if a.GetReserved() > 0 {
			text += " in " + a.GetWarehouseId()
		}
	}
	return text
}
