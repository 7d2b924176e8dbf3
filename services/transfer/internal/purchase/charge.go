package purchase

import (
	"time"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
)

// Goods are what a charge is spread over: what has come, and what is still to come.
func (o Order) Goods() cost.Goods {
	goods := cost.Goods{Cancelled: o.State == Cancelled, Destination: cost.WarehouseID(o.Warehouse), Bears: map[sku.Master]bool{}}
	for _, l := range o.Lines {
		goods.Bears[l.SKU] = l.Received+o.Incoming(l) > 0
	}
	return goods
}

// ChargeEntry says that a charge was added or voided. It has no amount, since warehouses read it.
func (o Order) ChargeEntry(c cost.Charge, by caller.ID, now time.Time) Entry {
	entry := Entry{Step: AddCharge, RequestID: RequestID(c.ID), Caller: by, OccurredAt: now, RecordTime: now, State: o.State, Note: string(c.Kind)}
	if c.Voided {
		entry.Step = VoidCharge
	}
	return entry
}
