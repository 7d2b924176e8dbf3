package writer

import (
	"context"
	"fmt"
	"slices"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/dispatch/internal/store"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// pickUp ships the task's part of its order.
func (w *Writer) pickUp(ctx context.Context, t task.Task) (task.Settlement, error) {
	settlement := task.Settlement{Attempt: *t.Pending}
	part, r, answer := w.ship(ctx, t)
	refusal, err := w.verdict(ctx, t, answer)
	if refusal != nil || err != nil {
		settlement.Refusal = refusal
		return settlement, err
	}
	if answer != nil { // another copy of the call has taken effect, on the order as it was then
		part, r, err = w.shippedMeanwhile(ctx, t, part)
		if err != nil {
			return settlement, err
		}
	}
	settlement.From = part
	settlement.Refusal, err = w.checkGoodsAreThere(ctx, t, part, r)
	return settlement, err
}

func (w *Writer) ship(ctx context.Context, t task.Task) ([]task.WarehouseID, *inventoryv1.Reservation, error) {
	part, err := w.part(ctx, t)
	if err != nil {
		return nil, nil, err
	}
	if err := t.Pending.Request.CheckReach(part); err != nil {
		return part, nil, err
	}
	request := &inventoryv1.ShipReservationRequest{
		RequestId: string(t.Pending.ID), ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order, AlreadyShipped: t.Pending.Move == task.ShipAsFact,
	}
	for _, id := range part {
		request.WarehouseIds = append(request.WarehouseIds, string(id))
	}
	shipped, err := w.inventory.ShipReservation(ctx, request)
	return part, shipped.GetReservation(), explain(t, apierr.Relay("inventory", err))
}

// explain adds what to set to inventory's word that the order is elsewhere.
func explain(t task.Task, err error) error {
	if err == nil || apierr.ReasonOf(err) != commonv1.ErrorReason_ERROR_REASON_WRONG_WAREHOUSE {
		return err
	}
	told := apierr.Tell(err)
	told.Message += fmt.Sprintf(", where task %s collects: set the warehouse_ids of site %s with SetSite, or create the task with a warehouse_id", t.ID, t.Site)
	return told
}

// shippedMeanwhile returns the part that the attempt did ship, or the expected one if it found
// nothing open, and the order as it now is.
func (w *Writer) shippedMeanwhile(ctx context.Context, t task.Task, expected []task.WarehouseID) ([]task.WarehouseID, *inventoryv1.Reservation, error) {
	own, err := w.loadOf(ctx, t, t.Pending.ID)
	if err != nil {
		return nil, nil, err
	}
	r, err := w.reservation(ctx, t)
	var part []task.WarehouseID
	for key := range own.shipped {
		part = append(part, key.warehouse)
	}
	if len(part) == 0 {
		part = expected
	}
	return slices.Compact(slices.Sorted(slices.Values(part))), r, err
}

// checkGoodsAreThere refuses a pickup of goods that have come back, or left with another task.
// Inventory takes a repeated report in silence, whatever became of the parcel.
func (w *Writer) checkGoodsAreThere(ctx context.Context, t task.Task, part []task.WarehouseID, r *inventoryv1.Reservation) (*apierr.Told, error) {
	anyOut := false
	for key := range unitsOut(r) {
		anyOut = anyOut || slices.Contains(part, key.warehouse)
	}
	if !anyOut {
		return nothingLeft(t, "has ended, or was shipped and has come back"), nil
	}
	if t.Pending.Move == task.ShipAsFact {
		return nil, nil
	}
	others, err := w.store.OtherCarriers(ctx, t)
	if err != nil {
		return nil, err
	}
	order := task.Whereabouts{Warehouses: warehousesOf(r)}
	rival := slices.IndexFunc(others, func(other store.Numbered) bool { return other.MayCarry(part, order) })
	if rival < 0 {
		return nil, nil
	}
	own, err := w.loadOf(ctx, t, t.Pending.ID)
	switch {
	case err != nil || len(own.shipped) > 0:
		return nil, err
	case others[rival].Site != t.Site:
		return nothingLeft(t, "left with a task of another site"), nil
	default:
		return nothingLeft(t, "left with task "+string(others[rival].ID)), nil
	}
}

func nothingLeft(t task.Task, why string) *apierr.Told {
	return &apierr.Told{
		Reason:   commonv1.ErrorReason_ERROR_REASON_RESERVATION_ENDED,
		Message:  fmt.Sprintf("this task's part of order %s/%s %s: it holds nothing to ship", t.Reservation.Channel, t.Reservation.Order, why),
		Metadata: apierr.Metadata{"channel_id": t.Reservation.Channel, "order_id": t.Reservation.Order, "state": "SHIPPED"},
	}
}
