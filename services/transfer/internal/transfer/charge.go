package transfer

import (
	"time"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/transfer/internal/cost"
)

// Goods are what a charge is spread over: what was loaded or came, or what a draft plans to load.
func (t Transfer) Goods() cost.Goods {
	goods := cost.Goods{Cancelled: t.State == Cancelled, Destination: cost.WarehouseID(t.Destination), Bears: map[sku.Master]bool{}}
	for _, l := range t.Lines {
		goods.Bears[l.SKU] = t.State == Draft || l.Loaded > 0 || l.Received > l.Removed
	}
	return goods
}

// ChargeEntry says that a charge was added or voided. It has no amount, since warehouses read it.
func (h Head) ChargeEntry(c cost.Charge, by caller.ID, now time.Time) Entry {
	entry := Entry{Step: AddCharge, RequestID: RequestID(c.ID), Caller: by, OccurredAt: now, RecordTime: now, State: h.State, Note: string(c.Kind)}
	if c.Voided {
		entry.Step = VoidCharge
	}
	return entry
}
