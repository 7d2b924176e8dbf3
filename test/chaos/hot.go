package main

import (
	"fmt"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// The hot row is sold all through the run, by buyers of whom half call each replica of inventory.
// An update that one replica loses to the other shows in its figures at the end.
const (
	hotSKU       = "HOT"
	hotWarehouse = "east"
	hotBuyers    = 4 // for each replica
	// plenty is more than any run sells.
	plenty = 1_000_000_000
)

func line(sku string) *inv.OrderLine {
	return &inv.OrderLine{Item: &inv.OrderLine_Sku{Sku: sku}, Quantity: 1}
}

// order is a request for one unit of each SKU, held for good.
func order(channel, id string, skus ...string) *inv.ReserveRequest {
	request := &inv.ReserveRequest{ChannelId: channel, OrderId: id, Expiry: &inv.ReserveRequest_NoExpiry{NoExpiry: true}}
	for _, sku := range skus {
		request.Lines = append(request.Lines, line(sku))
	}
	return request
}

// stockPlenty brings in so much of each SKU that no order for it is refused.
func (d driver) stockPlenty(warehouse string, skus ...string) {
	request := new(inv.BatchCountStockRequest)
	for _, sku := range skus {
		request.Requests = append(request.Requests, &inv.CountStockRequest{RequestId: "opening", WarehouseId: warehouse, Sku: sku, Counted: new(int64(plenty))})
		d.history.supply(sku, plenty)
		d.history.expect(stockOf(warehouse, sku), figures(plenty, 0, 0))
	}
	err := until(d.ctx, "there is plenty in "+warehouse, func() (bool, error) {
		for _, result := range must(d, d.Inventory.BatchCountStock, request).GetResults() {
			if result.GetError() != nil {
				return false, nil
			}
		}
		return true, nil
	})
	if err != nil {
		d.abort(err)
	}
}

// takeFromPlenty places an order for SKUs of which there is plenty, and returns how its call went.
func (d driver) takeFromPlenty(warehouse string, request *inv.ReserveRequest) exchange {
	_, e := ask(d, d.Inventory.Reserve, request)
	if e.refusal != "" {
		d.history.surprise("order %s was refused with %s", request.GetOrderId(), e.refusal)
		return e
	}
	h := d.history
	h.expect(orderOf(request.GetOrderId()), fmt.Sprint("HELD ", len(request.GetLines())))
	h.locked(func() {
		for _, l := range request.GetLines() {
			h.taken[l.GetSku()]++
			h.expected[stockOf(warehouse, l.GetSku())] = figures(plenty, h.taken[l.GetSku()], 0)
		}
	})
	return e
}

func (d driver) buyHot(id string) { d.takeFromPlenty(hotWarehouse, order(channel, id, hotSKU)) }

// through is the same driver, calling only one replica of each service.
func (d driver) through(replica int) driver {
	d.Client = d.replicas[replica]
	return d
}
