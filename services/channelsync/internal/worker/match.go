package worker

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

// matching brings a reservation to an order's state. It goes by what inventory has, so it is safe to repeat.
type matching struct {
	*channel
	order.Order
	inventory          inventoryv1.InventoryServiceClient
	channelID, orderID string
	outcome            store.Attempt
	// recipes are those of the order's listings that the reservation lacks.
	recipes map[sku.Listing][]*skumappingv1.Item
}

// reservation is nil if the order has none.
func (c *channel) reservation(ctx context.Context, id order.ID) (r *inventoryv1.Reservation, held order.Units, err error) {
	got, err := c.Others.Inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: string(c.Channel), OrderId: string(id)})
	if err != nil && client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return nil, nil, err
	}
	held = order.Units{}
	for _, line := range got.GetReservation().GetLines() {
		held[sku.Listing(line.GetListingSku())] = line.GetQuantity()
	}
	return got.GetReservation(), held, nil
}

func (m *matching) match(ctx context.Context) error {
	ordered, shipped := m.Ours()
	r, held, err := m.reservation(ctx, m.ID)
	if err != nil {
		return err
	}
	if m.Cancelled {
		ordered = maps.Clone(shipped)
	}
	if err := m.setAside(ctx, ordered, shipped, held); err != nil {
		return err
	}
	switch {
	case r == nil && len(ordered) == 0:
		return nil
	case r == nil:
		err = m.reserve(ctx, ordered)
	case !m.Cancelled && len(ordered) > 0:
		err = m.update(ctx, r, ordered, shipped, held)
	}
	if err == nil && len(shipped) > 0 {
		err = m.ship(ctx, shipped)
	}
	if err == nil && r != nil && (m.Cancelled || len(ordered)+len(m.outcome.Unmapped) == 0) {
		_, err = m.inventory.ReleaseReservation(ctx, &inventoryv1.ReleaseReservationRequest{
			RequestId: rand.Text(), ChannelId: m.channelID, OrderId: m.orderID, Reason: "ended on its platform",
		})
	}
	return err
}

// setAside leaves out the listings that cannot be reserved, so that the rest is not sold twice.
func (m *matching) setAside(ctx context.Context, ordered, shipped, held order.Units) error {
	drop := func(name sku.Listing) {
		delete(ordered, name)
		delete(shipped, name)
	}
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(ordered)), func(name sku.Listing) bool {
		_, err := sku.ParseListing(string(name))
		if err != nil {
			m.outcome.Waiting = fmt.Sprintf("a usable SKU: %.100q %v", name, err)
			drop(name)
		}
		return err != nil || held[name] > 0
	})
	m.recipes = map[sku.Listing][]*skumappingv1.Item{}
	for chunk := range slices.Chunk(unknown, askChunk) {
		// Only the first attempt counts as a sighting in the queue of unmapped listings.
		answer, err := m.lookUp(ctx, &skumappingv1.ResolveRequest{OrderTime: timestamppb.New(m.Created), Peek: len(m.Unmapped) > 0}, chunk)
		if err != nil {
			return err
		}
		for i, line := range answer.GetLines() {
			theirs, err := m.mappedAsTheirs(ctx, line)
			if err != nil {
				return err
			} else if line.GetUnmapped() {
				m.outcome.Unmapped = append(m.outcome.Unmapped, chunk[i])
			}
			if m.recipes[chunk[i]] = line.GetItems(); theirs || line.GetUnmapped() {
				drop(chunk[i])
			}
		}
		if m.outcome.MappingSequence == nil {
			m.outcome.MappingSequence = new(answer.GetAsOfSequence())
		}
	}
	return nil
}

// mappedAsTheirs finds a listing that was marked platform-fulfilled only after its order came.
func (m *matching) mappedAsTheirs(ctx context.Context, line *skumappingv1.ResolvedLine) (bool, error) {
	if line.GetUnmapped() || m.shop.Limits().NamesFulfiller {
		return false, nil
	}
	got, err := m.Others.SKUMapping.GetListing(ctx, &skumappingv1.GetListingRequest{ChannelId: m.channelID, ListingSku: line.GetListingSku()})
	if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND { // a rule maps it
		return false, nil
	}
	return got.GetListing().GetPlatformFulfilled(), err
}

func orderLines(units order.Units) (lines []*inventoryv1.OrderLine) {
	for _, name := range slices.Sorted(maps.Keys(units)) {
		lines = append(lines, &inventoryv1.OrderLine{Item: &inventoryv1.OrderLine_ListingSku{ListingSku: string(name)}, Quantity: units[name]})
	}
	return lines
}

func (m *matching) reserve(ctx context.Context, ordered order.Units) error {
	request := &inventoryv1.ReserveRequest{
		ChannelId: m.channelID, OrderId: m.orderID, Lines: orderLines(ordered), OrderTime: timestamppb.New(m.Created),
		Expiry: &inventoryv1.ReserveRequest_NoExpiry{NoExpiry: true}, Confirmed: m.Confirmed(), AcceptShortfall: true,
	}
	for _, location := range m.Settings.GetLocations() {
		if warehouses := location.GetWarehouseIds(); location.GetId() == string(m.Location) && len(warehouses) == 1 {
			request.WarehouseId = warehouses[0]
		}
	}
	_, err := m.inventory.Reserve(ctx, request)
	clear(m.recipes)
	return err
}

// update leaves a released reservation alone, since that is for good.
func (m *matching) update(ctx context.Context, r *inventoryv1.Reservation, ordered, shipped, held order.Units) (err error) {
	if r.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_RELEASED {
		for _, name := range slices.Sorted(maps.Keys(ordered)) {
			if held[name] == 0 && shipped[name] < ordered[name] {
				m.outcome.Waiting = fmt.Sprintf("the shipment of %q, which was added after the reservation had been released", name)
			}
		}
		return nil
	}
	lapsed := r.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_EXPIRED
	if r.GetExpireTime() != nil && !m.Confirmed() {
		if m.outcome.Waiting = "its payment, since someone else has reserved it with a deadline"; lapsed {
			return nil
		}
	}
	if m.Confirmed() && (lapsed || r.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_HELD) {
		_, err = m.inventory.ConfirmReservation(ctx, &inventoryv1.ConfirmReservationRequest{ChannelId: m.channelID, OrderId: m.orderID, AcceptShortfall: true})
	}
	if err == nil && !maps.Equal(ordered, held) {
		_, err = m.inventory.AmendReservation(ctx, &inventoryv1.AmendReservationRequest{
			ChannelId: m.channelID, OrderId: m.orderID, Lines: orderLines(ordered), AcceptShortfall: true,
			// Both terms only rise, so a replica that was paused cannot put older lines back.
			SourceVersion: m.Updated.UnixMilli() + m.Revision,
		})
		clear(m.recipes)
	}
	return err
}

func (m *matching) ship(ctx context.Context, shipped order.Units) error {
	request := &inventoryv1.ShipReservationRequest{RequestId: rand.Text(), ChannelId: m.channelID, OrderId: m.orderID, Cumulative: true, AlreadyShipped: true}
	for _, name := range slices.Sorted(maps.Keys(shipped)) {
		items, lacking := m.recipes[name]
		if !lacking {
			request.Lines = append(request.Lines, &inventoryv1.PartialLine{Item: &inventoryv1.PartialLine_ListingSku{ListingSku: string(name)}, Quantity: shipped[name]})
		}
		for _, item := range items { // which a reservation that has ended takes all the same
			request.Lines = append(request.Lines, &inventoryv1.PartialLine{Item: &inventoryv1.PartialLine_Sku{Sku: item.GetSku()}, Quantity: item.GetQuantity() * shipped[name]})
		}
	}
	if left := m.Left(); left.Before(time.Now()) {
		request.OccurredAt = timestamppb.New(left)
	}
	_, err := m.inventory.ShipReservation(ctx, request)
	return err
}
