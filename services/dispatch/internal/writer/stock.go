package writer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

const inventoryTimeout = 5 * time.Second

// move carries out a task's attempt. With neither a refusal nor an error, the stock has moved.
// A refusal is final, and an error means that the outcome is not known yet.
func (w *Writer) move(ctx context.Context, t task.Task) (*apierr.Told, error) {
	ctx, cancel := context.WithTimeout(caller.With(ctx, t.Pending.Request.Caller), inventoryTimeout)
	defer cancel()
	if t.Pending.Move == task.TakeBack {
		return w.verdict(ctx, t, w.takeBack(ctx, t))
	}
	shipped, err := w.inventory.ShipReservation(ctx, &inventoryv1.ShipReservationRequest{
		RequestId: string(t.Pending.ID), ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order, AlreadyShipped: t.Pending.Move == task.ShipAsFact,
	})
	if err != nil {
		return w.verdict(ctx, t, err)
	}
	// Inventory takes a repeated report of a whole order in silence, whatever became of the parcel.
	if !slices.ContainsFunc(shipped.GetReservation().GetAllocations(), isOut) {
		return nothingLeft(t, "was shipped and has come back"), nil
	}
	other, err := w.store.OtherCarrier(ctx, t)
	if err != nil || other == "" || t.Pending.Move == task.ShipAsFact {
		return nil, err
	}
	own, err := w.shippedUnder(ctx, t, t.Pending.ID)
	if err != nil {
		return nil, &apierr.UnavailableError{Server: "inventory", Cause: err}
	}
	if len(own) == 0 {
		return nothingLeft(t, "left with task "+string(other)), nil
	}
	return nil, nil
}

func nothingLeft(t task.Task, why string) *apierr.Told {
	return &apierr.Told{
		Reason:   commonv1.ErrorReason_ERROR_REASON_RESERVATION_ENDED,
		Message:  fmt.Sprintf("order %s/%s %s: it holds nothing to ship", t.Reservation.Channel, t.Reservation.Order, why),
		Metadata: apierr.Metadata{"channel_id": t.Reservation.Channel, "order_id": t.Reservation.Order, "state": "SHIPPED"},
	}
}

func isOut(a *inventoryv1.Allocation) bool { return a.GetShipped() > a.GetReturned() }

// verdict makes a refusal final. Inventory does not remember refusals, so a copy of the call that
// is still on its way could succeed after this one failed. Voiding the id bars it, or finds it applied.
func (w *Writer) verdict(ctx context.Context, t task.Task, answer error) (*apierr.Told, error) {
	err := apierr.Relay("inventory", answer)
	refusal, refused := errors.AsType[*apierr.Told](err)
	if !refused {
		return nil, err
	}
	if applied, err := w.void(ctx, t); applied || err != nil {
		return nil, err
	}
	return refusal, nil
}

func (w *Writer) void(ctx context.Context, t task.Task) (applied bool, err error) {
	voided, err := w.inventory.VoidRequest(ctx, &inventoryv1.VoidRequestRequest{
		RequestId: string(t.Pending.ID),
		Target:    &inventoryv1.VoidRequestRequest_Reservation{Reservation: &inventoryv1.ReservationKey{ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order}},
	})
	if err != nil {
		return false, &apierr.UnavailableError{Server: "inventory", Cause: err}
	}
	return voided.GetApplied(), nil
}

func (w *Writer) takeBack(ctx context.Context, t task.Task) error {
	lines, err := w.carried(ctx, t)
	if err != nil || len(lines) == 0 { // with none, the warehouse has booked the return already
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
	return err
}

type row struct{ warehouse, sku string }

// shippedUnder reads from the ledger what an attempt shipped.
func (w *Writer) shippedUnder(ctx context.Context, t task.Task, attempt task.AttemptID) (map[row]int64, error) {
	shipped := map[row]int64{}
	for entry, err := range client.All(func(token string) (*inventoryv1.ListLedgerEntriesResponse, error) {
		return w.inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{
			ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order, PageSize: 1000, PageToken: token,
		})
	}, (*inventoryv1.ListLedgerEntriesResponse).GetEntries) {
		if err != nil {
			return nil, err
		}
		if entry.GetRequestId() == string(attempt) && entry.GetTo().GetBucket() == inventoryv1.Bucket_BUCKET_SHIPPED {
			shipped[row{entry.GetFrom().GetWarehouseId(), entry.GetSku()}] += entry.GetQuantity()
		}
	}
	return shipped, nil
}

// carried is what the rider has and inventory still counts as out: the units that the pickup
// shipped or, if the warehouse had reported the parcel first, the whole order.
func (w *Writer) carried(ctx context.Context, t task.Task) ([]*inventoryv1.PartialLine, error) {
	shipped, err := w.shippedUnder(ctx, t, t.ShippedAs)
	if err != nil {
		return nil, err
	}
	current, err := w.inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order})
	var lines []*inventoryv1.PartialLine
	for _, a := range current.GetReservation().GetAllocations() {
		out := a.GetShipped() - a.GetReturned()
		if len(shipped) > 0 {
			out = min(out, shipped[row{a.GetWarehouseId(), a.GetSku()}])
		}
		if out > 0 {
			lines = append(lines, &inventoryv1.PartialLine{Item: &inventoryv1.PartialLine_Sku{Sku: a.GetSku()}, Quantity: out, WarehouseId: a.GetWarehouseId()})
		}
	}
	return lines, err
}
