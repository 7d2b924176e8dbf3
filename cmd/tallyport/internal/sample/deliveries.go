package sample

import (
	"fmt"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
)

const site, riders, riderCapacity = "los-angeles-depot", 4, 12

func rider(n int) string { return fmt.Sprint("rider-", n) }

// parcel is a task as its rider's screen shows it.
type parcel struct {
	script
	id, rider string
	version   int64
}

// deliver leaves a depot with tasks in each open state, and some that have changed hands.
func (s script) deliver() {
	s.do(s.Dispatch.CreateSite(s.ctx, &dispatchv1.CreateSiteRequest{Site: &dispatchv1.Site{Id: site, Name: "Sample Tea Ware same-day depot"}}))
	for n := 1; n <= riders; n++ {
		s.do(s.Dispatch.RegisterRider(s.ctx, &dispatchv1.RegisterRiderRequest{Rider: &dispatchv1.Rider{SiteId: site, Id: rider(n), Capacity: riderCapacity, OnShift: new(n < riders)}}))
	}
	first := s.newParcel(1, kits[1], rider(1))
	second := first.reassign(rider(2), "rider-1 has a flat tyre")
	s.refused(commonv1.ErrorReason_ERROR_REASON_STALE_VERSION)(s.Dispatch.ReportPickup(s.ctx, first.pickupReport()))
	second.pickUp()

	s.newParcel(2, teapot, rider(1)).pickUp().handIn()
	s.newParcel(3, kits[0], rider(3)).pickUp().missBuyer()
	s.newParcel(4, mug, rider(2)).reassign(rider(3), "it is on the way").reassign(rider(2), "the van is full")
	s.newParcel(5, gaiwan, rider(1))
	s.newParcel(6, caddy, rider(3))
	s.newParcel(7, teapot, "")
}

func (s script) newParcel(n int, p product, assignee string) parcel {
	id, order := fmt.Sprint("parcel-", n), fmt.Sprint("WEB-", 3000+n)
	s.sell(webOrder(order, p, 1), truthfully)
	request := &dispatchv1.CreateTaskRequest{
		RequestId: "create", SiteId: site, TaskId: id, OrderId: order, Description: p.name, Reservation: &dispatchv1.ReservationKey{ChannelId: webShop, OrderId: order},
	}
	if assignee != "" {
		request.Assignee = &dispatchv1.CreateTaskRequest_RiderId{RiderId: assignee}
	}
	s.do(s.Dispatch.CreateTask(s.ctx, request))
	return parcel{s, id, assignee, 1}
}

func (p parcel) reassign(to, reason string) parcel {
	p.do(p.Dispatch.ReassignTask(p.ctx, &dispatchv1.ReassignTaskRequest{
		RequestId: "to-" + to, SiteId: site, TaskId: p.id, Version: p.version, Assignee: &dispatchv1.ReassignTaskRequest_ToRiderId{ToRiderId: to}, Reason: reason,
	}))
	p.rider, p.version = to, p.version+1
	return p
}

func (p parcel) pickupReport() *dispatchv1.ReportPickupRequest {
	return &dispatchv1.ReportPickupRequest{RequestId: "pickup-" + p.rider, SiteId: site, TaskId: p.id, RiderId: p.rider, Version: p.version}
}

func (p parcel) pickUp() parcel {
	p.do(p.Dispatch.ReportPickup(p.ctx, p.pickupReport()))
	return p
}

func (p parcel) handIn() {
	p.do(p.Dispatch.ReportDelivery(p.ctx, &dispatchv1.ReportDeliveryRequest{RequestId: "door", SiteId: site, TaskId: p.id, RiderId: p.rider, Version: p.version}))
}

func (p parcel) missBuyer() {
	p.do(p.Dispatch.ReportFailure(p.ctx, &dispatchv1.ReportFailureRequest{RequestId: "door", SiteId: site, TaskId: p.id, RiderId: p.rider, Version: p.version, Reason: "nobody was in"}))
}
