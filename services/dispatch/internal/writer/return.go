package writer

import (
	"context"
	"maps"
	"slices"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// takeBack returns what the rider has to the warehouses that it left.
func (w *Writer) takeBack(ctx context.Context, t task.Task) error {
	carried, err := w.carried(ctx, t)
	if err != nil {
		return err
	}
	var lines []*inventoryv1.PartialLine
	var part []task.WarehouseID
	for key, units := range carried {
		lines = append(lines, &inventoryv1.PartialLine{Item: &inventoryv1.PartialLine_Sku{Sku: key.sku}, Quantity: units, WarehouseId: string(key.warehouse)})
		part = append(part, key.warehouse)
	}
	if len(lines) == 0 { // the warehouse has booked the return already
		return nil
	}
	if err := t.Pending.Request.CheckReach(part); err != nil {
		return err
	}
	request := &inventoryv1.ReturnReservationRequest{
		RequestId: string(t.Pending.ID), ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order, Lines: lines,
		Reason: "failed delivery " + string(t.ID),
	}
	if t.Pending.Request.Command.Damaged {
		request.Lines, request.DamagedLines = nil, lines
	}
	_, err = w.inventory.ReturnReservation(ctx, request)
	return apierr.Relay("inventory", err)
}

// carried is what the rider has and inventory still counts as out: the units that the pickup
// shipped or, if the warehouse had reported the parcel first, all of the task's part.
func (w *Writer) carried(ctx context.Context, t task.Task) (map[row]int64, error) {
	own, err := w.loadOf(ctx, t, t.ShippedAs)
	if err != nil {
		return nil, err
	}
	r, err := w.reservation(ctx, t)
	if err != nil {
		return nil, err
	}
	out := unitsOut(r)
	if len(own.shipped) == 0 {
		part, err := w.part(ctx, t)
		maps.DeleteFunc(out, func(key row, _ int64) bool { return !slices.Contains(part, key.warehouse) })
		return out, err
	}
	for key, units := range out {
		out[key] = min(units, own.shipped[key]-own.bookedBack[key])
	}
	maps.DeleteFunc(out, func(_ row, units int64) bool { return units <= 0 })
	return out, nil
}
