package pipeline

import (
	"context"

	"github.com/tallyport/tallyport/services/inventory/internal/gate"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// admit sends the orders that the gate admits to the writer, and the rest to the check.
func (p *Pipeline) admit(ctx context.Context, tickets []*ticket) {
	orders := make([]gate.Order, len(tickets))
	for i, t := range tickets {
		reserve := t.Jobs[0].Command.(*stock.Reserve)
		orders[i] = gate.Order{Channel: reserve.Order.Channel, Warehouses: p.warehousesFor(reserve), Demand: reserve.Demand}
	}
	for i, admitted := range p.gate.Admit(ctx, orders) {
		if admitted {
			p.toWriter.Add(tickets[i])
		} else {
			p.toCheck.Add(tickets[i])
		}
	}
}

// warehousesFor is where an order could be filled, as far as this replica knows without asking.
func (p *Pipeline) warehousesFor(reserve *stock.Reserve) []stock.WarehouseID {
	if reserve.Pinned != "" {
		return []stock.WarehouseID{reserve.Pinned}
	}
	return p.store.LastNetwork().Channels[reserve.Order.Channel].Warehouses
}
