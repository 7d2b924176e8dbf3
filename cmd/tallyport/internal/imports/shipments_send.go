package imports

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
)

const (
	// unknownCarrier has inventory list a parcel that has only its time to tell it from the next.
	unknownCarrier = "unknown"
	// maxParcelAttempts bounds how often a parcel is sent, if other parcels of its order are booked meanwhile.
	maxParcelAttempts = 3
)

// send tells inventory, and again if another parcel of the order came between reading it and telling.
// It reports whether any of that was news.
func (r *shipmentsRun) send(ctx context.Context, o *shippedOrder, p *parcel, next plan, earlier sku.Totals) (fresh bool, err error) {
	id := p.requestID(next.contents)
	for range maxParcelAttempts {
		for _, request := range r.requests(o.reservation, p, next, id) {
			answer, err := whenFree(func() (*inventoryv1.ShipReservationResponse, error) { return r.ship(ctx, request) })
			if err != nil {
				return fresh, err
			}
			o.reservation, fresh = answer.GetReservation(), fresh || !answer.GetReplayed()
		}
		rec := recordOf(p, o.reservation)
		if rec.listed == nil || len(rec.own) > 0 {
			return fresh, nil
		}
		next, err = planParcel(p, o.reservation, earlier, r.Excess)
		if err != nil || next.known {
			return fresh, err
		}
		id = client.NewRequestID()
	}
	return fresh, errors.New("other parcels of it are being booked: run this again")
}

// ship answers with the reservation as it is now, also for a request that was sent before.
func (r *shipmentsRun) ship(ctx context.Context, request *inventoryv1.ShipReservationRequest) (*inventoryv1.ShipReservationResponse, error) {
	answer, err := r.inventory.ShipReservation(ctx, request)
	// If an earlier file had this very parcel, the order's other parcels may have changed its totals since.
	sentBefore := answer.GetReplayed() || client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED
	if !sentBefore {
		return answer, err
	}
	got, err := r.inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: request.GetChannelId(), OrderId: request.GetOrderId()})
	return &inventoryv1.ShipReservationResponse{Reservation: got.GetReservation(), Replayed: true}, err
}

// requests has one that deducts the parcel and gives it its number, or one for each.
func (r *shipmentsRun) requests(reservation *inventoryv1.Reservation, p *parcel, of plan, id string) []*inventoryv1.ShipReservationRequest {
	left := p.when.span(stamp.Latest(reservation.GetCreateTime().AsTime(), p.listedAt)).narrowed(r.shippedAt)
	request := func(id string, totals []content) *inventoryv1.ShipReservationRequest {
		request := &inventoryv1.ShipReservationRequest{
			RequestId: id, ChannelId: reservation.GetChannelId(), OrderId: reservation.GetOrderId(), Cumulative: true, AlreadyShipped: true,
			OccurredAt: stamp.Proto(left.by), OccurredAfter: stamp.Proto(left.after),
		}
		for _, total := range totals {
			request.Lines = append(request.Lines, total.line(p.warehouse))
		}
		return request
	}
	requests := []*inventoryv1.ShipReservationRequest{request(id, of.totals)}
	carrier, number := p.trackingIn(reservation)
	if carrier == "" && number == "" {
		return requests
	}
	if !maps.Equal(totalsOf(of.totals), totalsOf(of.tracked)) {
		requests = append(requests, request(id+"-tracking", of.tracked))
	}
	last := requests[len(requests)-1]
	last.Carrier, last.TrackingNumber = carrier, number
	return requests
}

// trackingIn returns the parcel's carrier and number, the number as the reservation spells it if it has it.
func (p *parcel) trackingIn(r *inventoryv1.Reservation) (carrier, number string) {
	listed := recordOf(p, r).listed
	number = cmp.Or(listed.GetTrackingNumber(), p.tracking)
	if number == "" && !p.when.at.IsZero() {
		return cmp.Or(listed.GetCarrier(), p.carrier, unknownCarrier), ""
	}
	return p.carrier, number
}

// rehearse returns the reservation as the plan would leave it, so that a dry run can go on to the order's next parcel.
func (of plan) rehearse(p *parcel, before *inventoryv1.Reservation) *inventoryv1.Reservation {
	r := proto.CloneOf(before)
	for _, total := range totalsOf(of.totals).Items() {
		i := slices.IndexFunc(r.GetAllocations(), func(a *inventoryv1.Allocation) bool {
			return a.GetWarehouseId() == p.warehouse && a.GetSku() == string(total.SKU)
		})
		if i < 0 {
			i = len(r.GetAllocations())
			r.Allocations = append(r.Allocations, &inventoryv1.Allocation{WarehouseId: p.warehouse, Sku: string(total.SKU)})
		}
		a := r.GetAllocations()[i]
		more := max(0, total.Quantity-a.GetShipped())
		a.Shipped, a.Reserved = a.GetShipped()+more, max(0, a.GetReserved()-more)
	}
	listed := recordOf(p, r).listed
	if listed == nil {
		listed = &inventoryv1.Shipment{WarehouseId: p.warehouse, ShipTime: stamp.Proto(p.when.at)}
		r.Shipments = append(r.Shipments, listed)
	}
	listed.TrackingNumber, listed.Items = cmp.Or(listed.GetTrackingNumber(), p.tracking), nil
	for _, item := range totalsOf(of.contents).Items() {
		listed.Items = append(listed.Items, &inventoryv1.Shipment_Item{Sku: string(item.SKU), Quantity: item.Quantity})
	}
	return r
}
