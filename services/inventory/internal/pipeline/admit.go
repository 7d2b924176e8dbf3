package pipeline

import (
	"context"

	"github.com/tallyport/tallyport/services/inventory/internal/gate"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// admit sends the orders that the gate admits to the writer, and the rest to the check.
func (p *Pipeline) admit(ctx context.Context, batch []*ticket) {
	network := p.store.LastNetwork()
	orders := make([]gate.Order, len(batch))
	for i, t := range batch {
		reserve := t.jobs[0].Command.(*stock.Reserve)
		orders[i] = gate.Order{Channel: reserve.Order.Channel, Warehouses: network.Channels[reserve.Order.Channel].Warehouses, Demand: reserve.Demand}
		if reserve.Pinned != "" {
			orders[i].Warehouses = []stock.WarehouseID{reserve.Pinned}
		}
	}
	for i, admitted := range p.gate.Admit(ctx, orders) {
		if admitted {
			p.toWriter.add(batch[i])
		} else {
			p.toCheck.add(batch[i])
		}
	}
}
