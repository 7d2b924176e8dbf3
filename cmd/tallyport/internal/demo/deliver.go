package demo

import (
	"context"
	"errors"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

const site, parcel = "downtown", "parcel-1"

func deliver(ctx context.Context, c *client.Client) error {
	orders, err := c.Inventory.ListReservations(ctx, &inventoryv1.ListReservationsRequest{PageSize: 1})
	if err != nil {
		return err
	}
	order := orders.GetReservations()[0]
	_, err = c.Dispatch.CreateSite(ctx, &dispatchv1.CreateSiteRequest{Site: &dispatchv1.Site{Id: site}})
	for _, rider := range []string{"van-1", "van-2"} {
		_, riderErr := c.Dispatch.RegisterRider(ctx, &dispatchv1.RegisterRiderRequest{Rider: &dispatchv1.Rider{SiteId: site, Id: rider}})
		err = errors.Join(err, riderErr)
	}
	_, createErr := c.Dispatch.CreateTask(ctx, &dispatchv1.CreateTaskRequest{
		RequestId: "create", SiteId: site, TaskId: parcel, OrderId: order.GetOrderId(), Assignee: &dispatchv1.CreateTaskRequest_RiderId{RiderId: "van-1"},
		Reservation: &dispatchv1.ReservationKey{ChannelId: order.GetChannelId(), OrderId: order.GetOrderId()},
	})
	moved, moveErr := c.Dispatch.ReassignTask(ctx, &dispatchv1.ReassignTaskRequest{
		RequestId: "move", SiteId: site, TaskId: parcel, Version: 1, Assignee: &dispatchv1.ReassignTaskRequest_ToRiderId{ToRiderId: "van-2"},
	})
	if err := errors.Join(err, createErr, moveErr); err != nil {
		return err
	}
	version := moved.GetTask().GetVersion()
	say("Order %s of %s goes to van-1 at version 1, and then to van-2 at version %d.\n", order.GetOrderId(), order.GetChannelId(), version)

	_, late := c.Dispatch.ReportPickup(ctx, &dispatchv1.ReportPickupRequest{RequestId: "late", SiteId: site, TaskId: parcel, RiderId: "van-1", Version: 1})
	pickup := &dispatchv1.ReportPickupRequest{RequestId: "pickup", SiteId: site, TaskId: parcel, RiderId: "van-2", Version: version}
	_, pickupErr := c.Dispatch.ReportPickup(ctx, pickup)
	again, againErr := c.Dispatch.ReportPickup(ctx, pickup)
	done, doneErr := c.Dispatch.ReportDelivery(ctx, &dispatchv1.ReportDeliveryRequest{RequestId: "door", SiteId: site, TaskId: parcel, RiderId: "van-2", Version: version})
	ledger, ledgerErr := c.Inventory.ListLedgerEntries(ctx, &inventoryv1.ListLedgerEntriesRequest{ChannelId: order.GetChannelId(), OrderId: order.GetOrderId()})
	if err := errors.Join(pickupErr, againErr, doneErr, ledgerErr); err != nil {
		return err
	}
	var held, shipped int64
	for _, allocation := range order.GetAllocations() {
		held += allocation.GetReserved()
	}
	for _, entry := range ledger.GetEntries() {
		if entry.GetTo().GetBucket() == inventoryv1.Bucket_BUCKET_SHIPPED {
			shipped += entry.GetQuantity()
		}
	}
	return errors.Join(
		checkRefused(late, commonv1.ErrorReason_ERROR_REASON_STALE_VERSION, "van-1's pickup"),
		check(again.GetReplayed() && shipped == held, "van-2's pickup, sent twice, ships the order once: %d of %d units", shipped, held),
		check(done.GetTask().GetState() == dispatchv1.TaskState_TASK_STATE_DELIVERED, "van-2 delivers, which closes the task"))
}
