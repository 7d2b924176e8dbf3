package pipeline

import (
	"context"

	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/services/inventory/internal/gate"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// admission is the gate's opinion of an order. One that it fails to give admits the order.
type admission struct {
	turnedAway bool
}

func (admission) Failed(error) admission { return admission{} }

// seemsHopeless reports whether an order will probably write nothing. It asks the gate only where
// this replica cannot tell by itself.
func (p *Pipeline) seemsHopeless(ctx context.Context, lane batch.Lane, reserve *stock.Reserve) bool {
	switch {
	case reserve.Unexpanded != nil: // only a repeat can succeed
		return true
	case reserve.PreOrder: // the gate and the hints know only the shelf
		return false
	case reserve.AcceptShortfall, len(reserve.Demand) > bulkWeight: // which would hold up the gate and the check
		return false
	}
	outlook := p.outlook(reserve)
	if outlook != unsure || !p.gate.Up() {
		return outlook == soldOut
	}
	order := gate.Order{Channel: reserve.Order.Channel, Warehouses: p.warehousesFor(reserve), Demand: p.likelyDemand(reserve)}
	return p.toGate.SubmitIn(ctx, lane, len(reserve.Demand), order)[0].turnedAway
}

func (p *Pipeline) admit(ctx context.Context, tickets []*batch.Ticket[gate.Order, admission]) {
	for i, admitted := range p.gate.Admit(ctx, batch.Jobs(tickets)) {
		tickets[i].Answer(admission{turnedAway: !admitted})
	}
}
