package pipeline

import (
	"context"

	"github.com/tallyport/tallyport/services/inventory/internal/gate"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// admit sends the orders that the gate admits to the writer, and the rest to the check.
func (p *Pipeline) admit(ctx context.Context, batch []*ticket) {
	orders := make([]gate.Order, len(batch))
	for i, t := range batch {
		reserve := t.jobs[0].Command.(*stock.Reserve)
		orders[i] = gate.Order{Channel: reserve.Order.Channel, Warehouses: p.warehousesFor(reserve), Demand: reserve.Demand}
	}
	for i, admitted := range p.gate.Admit(ctx, orders) {
		if admitted {
			p.toWriter.add(batch[i])
		} else {
			p.toCheck.add(batch[i])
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
