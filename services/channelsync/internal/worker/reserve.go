package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

const (
	claimSize      = 200
	maxReservingAt = 8
)

// reserveDue carries out the orders that are due, and then says how far orders are in.
func (c *channel) reserveDue(ctx context.Context) (bool, error) {
	progress, err := c.Store.Progress(ctx, c.Channel)
	if err != nil {
		return false, err
	}
	orders, err := c.Store.Claim(ctx, c.Channel, claimSize)
	var reserving errgroup.Group
	reserving.SetLimit(maxReservingAt)
	for _, o := range orders {
		reserving.Go(func() error { return c.attempt(ctx, o) })
	}
	if err := errors.Join(err, reserving.Wait()); err != nil || len(orders) == claimSize {
		return true, err
	}
	if progress.Fetched.After(progress.OrdersIn) {
		err = c.Store.SaveOrdersIn(ctx, c.Channel, progress.Fetched)
	}
	return false, err
}

// attempt fails only if another service did not answer. A refusal makes the order wait.
func (c *channel) attempt(ctx context.Context, o order.Order) error {
	calls, cancel := context.WithTimeout(ctx, otherServiceLimit)
	defer cancel()
	m := &matching{channel: c, Order: o, inventory: c.Others.Inventory, channelID: string(c.Channel), orderID: string(o.ID)}
	switch err := m.match(calls); {
	case client.Undecided(err):
		return err
	case err != nil:
		m.outcome.Waiting = c.session.Describe(errors.New(status.Convert(err).Message()))
	case len(m.outcome.Unmapped) > 0:
		m.outcome.Waiting = fmt.Sprintf("a mapping of the listing %q", m.outcome.Unmapped[0])
	}
	return c.Store.Finish(ctx, c.Channel, o, m.outcome)
}

// matching brings a reservation to an order's state. It goes by what inventory has, so it is safe to repeat.
type matching struct {
	*channel
	order.Order
	inventory          inventoryv1.InventoryServiceClient
	channelID, orderID string
	outcome            store.Attempt
}

func (m *matching) match(ctx context.Context) error {
	ordered, shipped := m.Ours()
	got, err := m.inventory.GetReservation(ctx, &inventoryv1.GetReservationRequest{ChannelId: m.channelID, OrderId: m.orderID})
	if err != nil && client.Reason(err) != commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return err
	}
	r, held := got.GetReservation(), order.Units{}
	for _, line := range r.GetLines() {
		held[sku.Listing(line.GetListingSku())] = line.GetQuantity()
	}
	for name := range ordered {
		if _, err := sku.ParseListing(string(name)); err == nil && m.Cancelled {
			m.outcome.Returned = append(m.outcome.Returned, name)
		}
	}
	if m.Cancelled {
		ordered = maps.Clone(shipped)
	}
	if err := m.dropUnmapped(ctx, ordered, shipped, held); err != nil {
		return err
	}
	switch {
	case r == nil && len(ordered) == 0:
		return nil
	case r == nil:
		err = m.reserve(ctx, ordered)
	case !m.Cancelled && len(ordered) > 0:
		err = m.update(ctx, r, ordered, held)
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

// dropUnmapped leaves out the listings that have no mapping yet, so that the rest is not sold twice.
func (m *matching) dropUnmapped(ctx context.Context, ordered, shipped, held order.Units) error {
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(ordered)), func(name sku.Listing) bool { return held[name] > 0 })
	for chunk := range slices.Chunk(unknown, askChunk) {
		// Only the first attempt counts as a sighting in the queue of unmapped listings.
		answer, err := m.lookUp(ctx, &skumappingv1.ResolveRequest{OrderTime: timestamppb.New(m.Created), Peek: len(m.Unmapped) > 0}, chunk)
		if err != nil {
			return err
		}
		for i, line := range answer.GetLines() {
			if line.GetUnmapped() {
				m.outcome.Unmapped = append(m.outcome.Unmapped, chunk[i])
				delete(ordered, chunk[i])
				delete(shipped, chunk[i])
			}
		}
		if m.outcome.MappingSequence == nil {
			m.outcome.MappingSequence = new(answer.GetAsOfSequence())
		}
	}
	return nil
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
	return err
}

// update leaves a released reservation alone: that was a compensation's or an operator's decision.
func (m *matching) update(ctx context.Context, r *inventoryv1.Reservation, ordered, held order.Units) (err error) {
	lapsed := r.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_EXPIRED
	if r.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_RELEASED || (lapsed && !m.Confirmed()) {
		return nil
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
	}
	return err
}

func (m *matching) ship(ctx context.Context, shipped order.Units) error {
	request := &inventoryv1.ShipReservationRequest{RequestId: rand.Text(), ChannelId: m.channelID, OrderId: m.orderID, Cumulative: true, AlreadyShipped: true}
	for _, line := range orderLines(shipped) {
		request.Lines = append(request.Lines, &inventoryv1.PartialLine{Item: &inventoryv1.PartialLine_ListingSku{ListingSku: line.GetListingSku()}, Quantity: line.GetQuantity()})
	}
	if left := m.Left(); left.Before(time.Now()) {
		request.OccurredAt = timestamppb.New(left)
	}
	_, err := m.inventory.ShipReservation(ctx, request)
	return err
}
