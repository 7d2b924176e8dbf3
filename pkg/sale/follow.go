package sale

import (
	"context"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// Follow takes the steps that the order's reservation needs, and returns those that changed it. The
// reservation is nil if there is none. Each step goes by what inventory then has, so it is safe to repeat.
func (o Order) Follow(ctx context.Context, inventory inventoryv1.InventoryServiceClient, r *inventoryv1.Reservation) (taken []Step, err error) {
	for _, step := range life {
		if !o.Needs(step, r) {
			continue
		}
		answer, err := o.take(ctx, inventory, step, r)
		if err != nil {
			return taken, err
		}
		r = answer.GetReservation()
		if !answer.GetReplayed() {
			taken = append(taken, step)
		}
	}
	return taken, nil
}

// answer is what the responses of all steps have.
type answer interface {
	GetReservation() *inventoryv1.Reservation
	GetReplayed() bool
}

func (o Order) take(ctx context.Context, inventory inventoryv1.InventoryServiceClient, step Step, r *inventoryv1.Reservation) (answer, error) {
	switch step {
	case Reserve:
		return inventory.Reserve(ctx, o.ReserveRequest())
	case Confirm:
		return inventory.ConfirmReservation(ctx, &inventoryv1.ConfirmReservationRequest{ChannelId: o.Channel, OrderId: o.ID, AcceptShortfall: o.Sold})
	case Amend:
		return inventory.AmendReservation(ctx, &inventoryv1.AmendReservationRequest{
			ChannelId: o.Channel, OrderId: o.ID, Lines: o.Ordered.orderLines(), AcceptShortfall: o.Sold,
			SourceVersion: max(o.Version, r.GetSourceVersion()+1), OnlyIfNew: o.Version == 0,
		})
	case Relocate, Rebook:
		return inventory.RelocateReservation(ctx, &inventoryv1.RelocateReservationRequest{
			RequestId: client.NewRequestID(), ChannelId: o.Channel, OrderId: o.ID, Placements: o.placements(r),
		})
	case Ship:
		return inventory.ShipReservation(ctx, &inventoryv1.ShipReservationRequest{
			RequestId: client.NewRequestID(), ChannelId: o.Channel, OrderId: o.ID, Lines: o.known(o.Shipped, r).partialLines(o.LeftFrom),
			Cumulative: true, AlreadyShipped: true, OccurredAt: stamp.Proto(o.Left), OccurredAfter: stamp.Proto(o.LeftAfter),
		})
	default:
		return inventory.ReleaseReservation(ctx, &inventoryv1.ReleaseReservationRequest{
			RequestId: client.NewRequestID(), ChannelId: o.Channel, OrderId: o.ID, Reason: "ended on its platform", Unreserved: o.unreserved(r),
		})
	}
}

// unreserved describes an order that is first seen as cancelled, if it is known when it was open.
func (o Order) unreserved(r *inventoryv1.Reservation) *inventoryv1.ReleaseReservationRequest_Unreserved {
	if r != nil || len(o.Dropped) == 0 || o.Placed.IsZero() || o.CancelTime.IsZero() {
		return nil
	}
	return &inventoryv1.ReleaseReservationRequest_Unreserved{
		Lines: o.Dropped.orderLines(), OrderTime: stamp.Proto(stamp.Latest(o.Placed, o.PlacedBy)), CancelTime: stamp.Proto(o.CancelTime),
	}
}

// ReserveRequest is the step Reserve, for a caller that sends many in a batch. It brings a new order
// all the way in one call, so that units which left long ago are never seen as a shortfall.
func (o Order) ReserveRequest() *inventoryv1.ReserveRequest {
	request := &inventoryv1.ReserveRequest{
		ChannelId: o.Channel, OrderId: o.ID, Lines: o.toReserve().orderLines(), OrderTime: stamp.Proto(o.Placed), WarehouseId: o.Warehouse,
		Confirmed: o.mayShip(), AcceptShortfall: o.Sold, SourceVersion: o.Version, PlacedBy: stamp.Proto(o.PlacedBy),
		ShipToCountry: o.ShipToCountry,
	}
	request.PreOrder = o.PreOrder
	o.placeFirst(request)
	if !o.Expires {
		request.Expiry = &inventoryv1.ReserveRequest_NoExpiry{NoExpiry: true}
	}
	if len(o.Shipped) > 0 {
		request.AcceptShortfall = true
		request.Shipped = &inventoryv1.ReserveRequest_Shipment{
			Lines: o.Shipped.partialLines(o.LeftFrom), OccurredAt: stamp.Proto(o.Left), OccurredAfter: stamp.Proto(o.LeftAfter),
		}
	}
	return request
}

func (u Units) orderLines() (lines []*inventoryv1.OrderLine) {
	for _, item := range u.Items() {
		line := &inventoryv1.OrderLine{Item: &inventoryv1.OrderLine_Sku{Sku: string(item.SKU)}, Quantity: u[item]}
		if item.Listing != "" {
			line.Item = &inventoryv1.OrderLine_ListingSku{ListingSku: string(item.Listing)}
		}
		lines = append(lines, line)
	}
	return lines
}

func (u Units) partialLines(warehouse string) (lines []*inventoryv1.PartialLine) {
	for _, item := range u.Items() {
		line := &inventoryv1.PartialLine{Item: &inventoryv1.PartialLine_Sku{Sku: string(item.SKU)}, Quantity: u[item], WarehouseId: warehouse}
		if item.Listing != "" {
			line.Item = &inventoryv1.PartialLine_ListingSku{ListingSku: string(item.Listing)}
		}
		lines = append(lines, line)
	}
	return lines
}
