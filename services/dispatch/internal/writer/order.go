package writer

import (
	"context"
	"slices"
	"strings"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// These read from inventory what a task needs to know. Their errors have been through apierr.Relay.

// HasWarehouse reports whether inventory has a warehouse.
func (w *Writer) HasWarehouse(ctx context.Context, id task.WarehouseID) (bool, error) {
	_, err := w.inventory.GetWarehouse(ctx, &inventoryv1.GetWarehouseRequest{WarehouseId: string(id)})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return false, nil
	}
	return err == nil, apierr.Relay("inventory", err)
}

func (w *Writer) reservation(ctx context.Context, t task.Task) (*inventoryv1.Reservation, error) {
	got, err := w.inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order})
	return got.GetReservation(), apierr.Relay("inventory", err)
}

// part returns the warehouses whose part of the order is the task's. It asks only what it must.
func (w *Writer) part(ctx context.Context, t task.Task) ([]task.WarehouseID, error) {
	var order task.Whereabouts
	if len(t.ShippedFrom)+len(t.Pending.Sources) > 0 {
		return t.Part(order)
	}
	var err error
	order.SiteIsWarehouse, err = w.HasWarehouse(ctx, task.WarehouseID(t.Site))
	if err != nil {
		return nil, err
	}
	if !order.SiteIsWarehouse {
		r, err := w.reservation(ctx, t)
		if err != nil {
			return nil, err
		}
		order.Warehouses = warehousesOf(r)
	}
	return t.Part(order)
}

// warehousesOf returns where an order is held or has shipped from or, if nowhere, where it was held.
func warehousesOf(r *inventoryv1.Reservation) []task.WarehouseID {
	var current, former []task.WarehouseID
	for _, a := range r.GetAllocations() {
		id := task.WarehouseID(a.GetWarehouseId())
		if a.GetReserved()+a.GetShipped() > 0 {
			current = append(current, id)
		} else if a.GetReleased() > 0 {
			former = append(former, id)
		}
	}
	if len(current) == 0 {
		current = former
	}
	slices.Sort(current)
	return slices.Compact(current)
}

type row struct {
	warehouse task.WarehouseID
	sku       string
}

// unitsOut is what the order has shipped and not had back.
func unitsOut(r *inventoryv1.Reservation) map[row]int64 {
	out := map[row]int64{}
	for _, a := range r.GetAllocations() {
		if units := a.GetShipped() - a.GetReturned(); units > 0 {
			out[row{task.WarehouseID(a.GetWarehouseId()), a.GetSku()}] = units
		}
	}
	return out
}

// load is what the ledger says of the goods that an attempt shipped.
type load struct {
	shipped map[row]int64
	// bookedBack are the returns of the same rows that anyone but a task has reported since.
	bookedBack map[row]int64
}

func (w *Writer) loadOf(ctx context.Context, t task.Task, attempt task.AttemptID) (load, error) {
	l := load{shipped: map[row]int64{}, bookedBack: map[row]int64{}}
	for entry, err := range client.All(func(token string) (*inventoryv1.ListLedgerEntriesResponse, error) {
		return w.inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{
			ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order, PageSize: 1000, PageToken: token,
		})
	}, (*inventoryv1.ListLedgerEntriesResponse).GetEntries) {
		if err != nil {
			return load{}, apierr.Relay("inventory", err)
		}
		key, request := row{task.WarehouseID(entry.GetFrom().GetWarehouseId()), entry.GetSku()}, entry.GetRequestId()
		switch {
		case request == string(attempt) && entry.GetTo().GetBucket() == inventoryv1.Bucket_BUCKET_SHIPPED:
			l.shipped[key] += entry.GetQuantity()
		case l.shipped[key] > 0 && entry.GetCause() == inventoryv1.Cause_CAUSE_RETURNED && !strings.HasPrefix(request, task.AttemptPrefix):
			l.bookedBack[key] += entry.GetQuantity()
		}
	}
	return l, nil
}
