package worker

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/channelsync/internal/order"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

// matching brings a reservation to an order's state. It goes by what inventory has, so it is safe to repeat.
type matching struct {
	*channel
	order.Order
	outcome store.Attempt
	// recipes are those of the order's listings that the reservation lacks.
	recipes map[sku.Listing][]sku.Item
	// isGivenUp means that the platform hides the order, and that it holds no stock any more.
	isGivenUp bool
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
	m.isGivenUp = m.Hidden && !slices.ContainsFunc(r.GetAllocations(), func(a *inventoryv1.Allocation) bool { return a.GetReserved() > 0 })
	m.noteUnlisted()
	// The part that has been read must not replace a reservation that someone made for the whole.
	if r == nil && len(ordered) == 0 || m.Provisional && !ordered.Covers(held) {
		return nil
	}
	var dropped order.Units
	if m.Cancelled {
		dropped, ordered = ordered, maps.Clone(shipped)
	}
	if err := m.setAside(ctx, ordered, shipped, held); err != nil {
		return err
	}
	o := m.sale(ordered, shipped)
	if len(shipped) == 0 {
		o.Dropped, o.CancelTime = listingUnits(dropped), m.Updated
	}
	placed := m.place(&o, ordered, r)
	switch {
	case r == nil && len(m.outcome.Unmapped) > 0: // what has shipped must be reserved first, once it is mapped
		o.Cancelled = o.Cancelled && len(shipped) > 0
	case r != nil && len(ordered)+len(m.outcome.Unmapped) == 0: // every line has been taken off it
		o.Cancelled = true
	case !m.Cancelled:
		m.noteWaiting(r, ordered, shipped, held)
	}
	_, err = o.Follow(ctx, m.Others.Inventory, r)
	if err == nil {
		m.outcome.Placed = placed
	}
	return err
}

func (m *matching) sale(ordered, shipped order.Units) sale.Order {
	o := sale.Order{
		Channel: string(m.Channel), ID: string(m.ID), Placed: m.Created, Ordered: listingUnits(ordered), Shipped: listingUnits(shipped),
		Sold: true, Confirmed: m.Confirmed(), Cancelled: m.Cancelled, Recipes: m.recipes, PreOrder: m.PreOrder, ShipToCountry: m.Country,
		// Both terms only rise, so a replica that was paused cannot put older lines back.
		Version: m.Updated.UnixMilli() + m.Revision,
	}
	if left := m.Left(); left.Before(time.Now()) {
		o.Left = left
	}
	return o
}

func listingUnits(units order.Units) sale.Units {
	items := make(sale.Units, len(units))
	for name, quantity := range units {
		items[sale.Item{Listing: name}] = quantity
	}
	return items
}

// noteWaiting says why a reservation cannot be made to match yet.
func (m *matching) noteWaiting(r *inventoryv1.Reservation, ordered, shipped, held order.Units) {
	if r.GetState() != inventoryv1.ReservationState_RESERVATION_STATE_RELEASED {
		if r.GetExpireTime() != nil && !m.Confirmed() {
			m.outcome.Waiting = "its payment, since someone else has reserved it with a deadline"
		}
		return
	}
	for _, name := range slices.Sorted(maps.Keys(ordered)) {
		if held[name] == 0 && shipped[name] < ordered[name] {
			m.outcome.Waiting = fmt.Sprintf("the shipment of %q, which was added after the reservation had been released", name)
		} else if m.Placed == placedAway && shipped[name] < ordered[name] {
			m.outcome.Waiting = fmt.Sprintf("the shipment of %q, whose reservation was released while it was at an unlisted location", name)
		}
	}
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
	m.recipes = map[sku.Listing][]sku.Item{}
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
			m.recipes[chunk[i]] = sale.Parts(line.GetItems())
			if theirs || line.GetUnmapped() {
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
	return m.isListedAsTheirs(ctx, line.GetListingSku())
}
