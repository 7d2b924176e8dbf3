package flow

import (
	"context"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

// freezeOwner is inventory's name for the freeze that covers a shortfall.
const freezeOwner = "shortfall"

func undecided(err error) error {
	if client.Undecided(err) {
		return err
	}
	return nil
}

// Holds are a reservation's open units.
func Holds(r *inventoryv1.Reservation) (holds []remedy.Hold) {
	for _, a := range r.GetAllocations() {
		row := finding.RowKey{Warehouse: finding.WarehouseID(a.GetWarehouseId()), SKU: sku.Master(a.GetSku())}
		if onShelf := a.GetReserved() - a.GetWaiting(); onShelf > 0 {
			holds = append(holds, remedy.Hold{Pool: remedy.Pool{RowKey: row}, Units: onShelf})
		}
		if a.GetWaiting() > 0 {
			holds = append(holds, remedy.Hold{Pool: remedy.Pool{RowKey: row, Waiting: true}, Units: a.GetWaiting()})
		}
	}
	return holds
}

// Goods reads a reservation.
func Goods(r *inventoryv1.Reservation) remedy.Goods {
	goods := remedy.Goods{Holds: Holds(r), Unpaid: r.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_HELD}
	for _, a := range r.GetAllocations() {
		if a.GetShipped() == 0 {
			continue
		}
		if goods.Shipped == nil {
			goods.Shipped = sku.Totals{}
		}
		goods.Shipped[sku.Master(a.GetSku())] += a.GetShipped()
	}
	for _, l := range r.GetLines() {
		line := remedy.Line{
			Line:  order.Line{Item: order.Item{SKU: sku.Master(l.GetSku()), Listing: sku.Listing(l.GetListingSku())}, Quantity: l.GetQuantity()},
			Parts: sale.Parts(l.GetRecipe()),
			Kits:  kit.Read(l.GetKits()),
		}
		if line.Listing == "" {
			line.Parts = []sku.Item{{SKU: line.SKU, Quantity: 1}}
		}
		goods.Lines = append(goods.Lines, line)
	}
	return goods
}

// final returns the reservation as a call left it, or nil if the call was refused and never will
// take effect: inventory forgets a refusal, so its id is voided against a copy that is on its way.
func (c call) final(ctx context.Context, send func() (*inventoryv1.Reservation, error)) (*inventoryv1.Reservation, error) {
	r, err := send()
	if err == nil || client.Undecided(err) {
		return r, err
	}
	voided, err := c.Inventory.VoidRequest(ctx, &inventoryv1.VoidRequestRequest{
		RequestId: c.key, Target: &inventoryv1.VoidRequestRequest_Reservation{Reservation: &inventoryv1.ReservationKey{ChannelId: c.channel, OrderId: c.order}},
	})
	if voided.GetApplied() {
		return send()
	}
	return nil, err
}

// relocate returns the order's holds if other warehouses of its channel have taken it over.
func (c call) relocate(ctx context.Context) ([]remedy.Hold, error) {
	moved, err := c.Inventory.RelocateReservation(ctx, &inventoryv1.RelocateReservationRequest{RequestId: c.key + "-relocate", ChannelId: c.channel, OrderId: c.order})
	return Holds(moved.GetReservation()), undecided(err)
}

func (c call) freeze(ctx context.Context) (remedy.Outcome, error) {
	frozen, err := c.final(ctx, func() (*inventoryv1.Reservation, error) {
		response, err := c.Inventory.FreezeReservation(ctx, &inventoryv1.FreezeReservationRequest{
			RequestId: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, OnlyIfShort: true,
		})
		return response.GetReservation(), err
	})
	if frozen == nil {
		return remedy.Outcome{Result: remedy.NotShort}, err
	}
	movedTo, err := c.relocate(ctx)
	return remedy.Outcome{Result: remedy.Done, Goods: Goods(frozen), MovedTo: movedTo}, err
}

func (c call) unfreeze(ctx context.Context) (remedy.Outcome, error) {
	_, err := c.Inventory.UnfreezeReservation(ctx, &inventoryv1.UnfreezeReservationRequest{
		RequestId: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, Owner: freezeOwner,
	})
	return remedy.Outcome{Result: remedy.Done}, undecided(err)
}

func (c call) release(ctx context.Context) (outcome remedy.Outcome, err error) {
	request := &inventoryv1.ReleaseReservationRequest{
		RequestId: c.key, ChannelId: c.channel, OrderId: c.order, Reason: c.reason, OnlyIfShort: c.Plan != remedy.Release,
	}
	if c.Plan == remedy.PartialShipment {
		for _, h := range c.Taking.Holds {
			request.Lines = append(request.Lines, &inventoryv1.PartialLine{Item: &inventoryv1.PartialLine_Sku{Sku: string(h.SKU)}, Quantity: h.Units, WarehouseId: string(h.Warehouse)})
		}
	}
	if request.OnlyIfShort { // if this succeeds the order is short no more, so the release is refused
		outcome.MovedTo, err = c.relocate(ctx)
	}
	if err != nil {
		return outcome, err
	}
	// A try that finds it released cannot tell whether it was only held, and so leaves that to a person.
	before, err := c.Inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: c.channel, OrderId: c.order})
	if client.Undecided(err) {
		return outcome, err
	}
	released, err := c.final(ctx, func() (*inventoryv1.Reservation, error) {
		response, err := c.Inventory.ReleaseReservation(ctx, request)
		return response.GetReservation(), err
	})
	if released == nil {
		outcome.Result = remedy.NotShort
		return outcome, err
	}
	outcome.Result, outcome.Goods = remedy.Done, Goods(released)
	outcome.Goods.Unpaid = Goods(before.GetReservation()).Unpaid
	outcome.Released, err = c.freed(ctx)
	return outcome, err
}

// freed reads from the ledger what this step's release has freed.
func (c call) freed(ctx context.Context) (sku.Totals, error) {
	units := sku.Totals{}
	for entry, err := range client.All(func(token string) (*inventoryv1.ListLedgerEntriesResponse, error) {
		return c.Inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{ChannelId: c.channel, OrderId: c.order, PageSize: 1000, PageToken: token})
	}, (*inventoryv1.ListLedgerEntriesResponse).GetEntries) {
		if err != nil {
			return nil, err
		}
		if entry.GetRequestId() == c.key {
			units[sku.Master(entry.GetSku())] += entry.GetQuantity()
		}
	}
	return units, nil
}
