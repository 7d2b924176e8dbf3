package main

import (
	"context"
	"fmt"
	"sync"

	"google.golang.org/grpc"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	mapping "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
)

const (
	maxBuyers     = 6
	maxOrdersEach = 10
	maxUnits      = 3
	restockUnits  = 4
)

// sale is buyers racing for a SKU of which there is too little.
type sale struct {
	driver
	warehouse, sku string
	// listed has every other order name the SKU by a listing.
	listed bool
}

func (d driver) sell(sku string, buyers, ordersEach int, listed bool) {
	s := sale{d, pick(d.random, warehouses), sku, listed}
	if listed {
		d.listAsItself(channel, sku)
	}
	s.restock("opening", int64(maxUnits+buyers*ordersEach/2))
	var buying sync.WaitGroup
	for buyer := range buyers {
		s := sale{d.fork(), s.warehouse, sku, listed}
		buying.Go(func() {
			for n := range ordersEach {
				s.buy(buyer*ordersEach + n)
			}
		})
	}
	buying.Wait()
	d.history.expect(stockOf(s.warehouse, sku), s.look())
}

// listAsItself gives a SKU a listing of the same name.
func (d driver) listAsItself(channel, sku string) {
	must(d, d.SKUMapping.SetListing, &mapping.SetListingRequest{Listing: &mapping.Listing{
		ChannelId: channel, ListingSku: sku, Components: []*mapping.Component{{Part: &mapping.Component_Sku{Sku: sku}, Quantity: 1}},
	}})
}

// reserveAlone makes a plain call: the client joins none that has an option of its own.
func (s sale) reserveAlone(ctx context.Context, order *inv.ReserveRequest, options ...grpc.CallOption) (*inv.ReserveResponse, error) {
	return s.Inventory.Reserve(ctx, order, append(options, grpc.EmptyCallOption{})...)
}

func (s sale) buy(number int) {
	id, units := fmt.Sprint(s.sku, "/", number), 1+s.random.Int64N(maxUnits)
	note := func(verb verb, r *inv.Reservation, e exchange) {
		s.history.note(s.sku, deal{verb, number, units}, describeOrder(r), e)
		if r != nil {
			s.history.expect(orderOf(id), describeOrder(r))
		}
	}
	line := &inv.OrderLine{Item: &inv.OrderLine_Sku{Sku: s.sku}, Quantity: units}
	if s.listed && number%2 == 0 {
		line.Item = &inv.OrderLine_ListingSku{ListingSku: s.sku}
	}
	send := s.Inventory.Reserve
	if s.random.IntN(2) == 0 {
		send = s.reserveAlone
	}
	held, e := ask(s.driver, send, &inv.ReserveRequest{
		ChannelId: channel, OrderId: id, Lines: []*inv.OrderLine{line}, WarehouseId: s.warehouse, Expiry: &inv.ReserveRequest_NoExpiry{NoExpiry: true},
	})
	note(reserve, held.GetReservation(), e)

	switch refused := e.refusal != ""; {
	case refused && !e.repeated:
		if s.random.IntN(5) == 0 {
			s.restock(id, restockUnits)
		}
	case refused || s.random.IntN(2) == 0: // a release also bars an attempt that is still on its way
		released, e := ask(s.driver, s.Inventory.ReleaseReservation, &inv.ReleaseReservationRequest{RequestId: "release", ChannelId: channel, OrderId: id})
		note(release, released.GetReservation(), e)
	default:
		confirmed, e := ask(s.driver, s.Inventory.ConfirmReservation, &inv.ConfirmReservationRequest{ChannelId: channel, OrderId: id})
		if note(confirm, confirmed.GetReservation(), e); s.random.IntN(2) == 0 {
			shipped, e := ask(s.driver, s.Inventory.ShipReservation, &inv.ShipReservationRequest{RequestId: "ship", ChannelId: channel, OrderId: id})
			note(ship, shipped.GetReservation(), e)
		}
	}
	if s.random.IntN(30) == 0 {
		s.look()
	}
}

func (s sale) restock(id string, units int64) {
	adjusted, e := ask(s.driver, s.Inventory.AdjustStock, &inv.AdjustStockRequest{RequestId: id, WarehouseId: s.warehouse, Sku: s.sku, Delta: units, Reason: "delivery"})
	s.history.note(s.sku, deal{verb: restock, units: units}, describeStock(adjusted.GetStock()), e)
	s.history.supply(s.sku, units)
}

func (s sale) look() string {
	got, e := ask(s.driver, s.Inventory.GetStock, &inv.GetStockRequest{WarehouseId: s.warehouse, Sku: s.sku})
	s.history.note(s.sku, deal{verb: look}, describeStock(got.GetStock()), e)
	return describeStock(got.GetStock())
}

// receive brings in stock that no race is about.
func (d driver) receive(warehouse, sku string, units int64) {
	must(d, d.Inventory.AdjustStock, &inv.AdjustStockRequest{RequestId: "opening", WarehouseId: warehouse, Sku: sku, Delta: units, Reason: "delivery"})
	d.history.supply(sku, units)
}

// reserveOne takes a paid order for one unit.
func (d driver) reserveOne(channel, order, sku string) {
	must(d, d.Inventory.Reserve, &inv.ReserveRequest{
		ChannelId: channel, OrderId: order, Confirmed: true, Lines: []*inv.OrderLine{{Item: &inv.OrderLine_Sku{Sku: sku}, Quantity: 1}},
	})
}
