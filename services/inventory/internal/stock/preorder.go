package stock

import (
	"errors"
	"fmt"
	"slices"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/sku"
)

// A pre-order reserves like any order, and waits for the units that the shelf lacks. They count in
// the row's Reserved, so nothing is available while any wait, and no new buyer can come first.

// PreOrders are a row's figures for pre-orders. All but ShippedAhead are parts of Reserved.
type PreOrders struct {
	// Waiting units are not on the shelf yet.
	Waiting int64 `json:"waiting,omitzero"`
	// Arrived units are, and belong to the front of the queue, whose orders have yet to be told.
	Arrived int64 `json:"arrived,omitzero"`
	// FrozenWaiting is what frozen reservations wait for.
	FrozenWaiting int64 `json:"frozen_waiting,omitzero"`
	// ShippedAhead is the part of Incoming that has come before its receipt was booked: it left with
	// pre-orders, or a platform has counted it.
	ShippedAhead int64 `json:"shipped_ahead,omitzero"`
}

// expected is the incoming that can be sold once it arrives.
func (r Row) expected() int64 { return r.Incoming - r.IncomingBlocked - r.ShippedAhead }

// PreOrdered is the part of Waiting that goods on their way cover.
func (r Row) PreOrdered() int64 { return min(r.Waiting, r.expected()) }

// unheld is the shelf less what is held on it. Below zero, the shelf is short.
func (r Row) unheld() int64 { return r.Physical - (r.Reserved - r.Waiting) }

// A shortfall has two parts: what is missing from the shelf, and what pre-orders wait for in vain.
func (r Row) missingOnShelf() int64 { return max(0, -r.unheld()) }
func (r Row) notComing() int64      { return r.Waiting - r.PreOrdered() }

// lostGoods reports whether pre-orders have less to expect than before, which no command can refuse.
func (r Row) lostGoods(before Row) bool { return r.Waiting > 0 && r.expected() < before.expected() }

// serve gives the waiting pre-orders what a step has left on the shelf. A shelf that is short is
// served first, but never with goods that the pre-orders were promised.
func (r *Row) serve(before Row) {
	promised := min(r.Physical-before.Physical, before.PreOrdered()-r.expected())
	served := min(r.Waiting, max(0, r.unheld(), promised))
	r.Waiting -= served
	r.Arrived += served
}

func waiting(a *Allocation) int64 { return a.Waiting() }
func onShelf(a *Allocation) int64 { return a.Reserved - a.Waiting() }

// Waiting is the part of Reserved that has yet to arrive.
func (a Allocation) Waiting() (units int64) {
	for _, wait := range a.Waits {
		units += wait.Units
	}
	return units
}

// roomToWait is how many units of a row a pre-order could wait for. A shelf that is short needs some too.
func (s *step) roomToWait(_ *Reservation, key RowKey) int64 {
	row := s.Row(key)
	return max(0, row.expected()-row.Waiting-row.missingOnShelf())
}

func (s *step) roomToPreOrder(r *Reservation, key RowKey) int64 {
	return s.room(r, key) + s.roomToWait(r, key)
}

// await reserves units that are not on the shelf, at the back of the row's queue.
func (s *step) await(r *Reservation, a *Allocation, quantity int64) {
	s.hold(r, a, quantity)
	row := s.edit(a.RowKey)
	row.Waiting += quantity

	ticket := Ticket(row.Version + 1)
	a.Waits = slices.Clone(a.Waits) // earlier states of the reservation share it
	last := len(a.Waits) - 1
	if last >= 0 && a.Waits[last].Ticket == ticket {
		a.Waits[last].Units += quantity
	} else {
		a.Waits = append(a.Waits, Wait{Ticket: ticket, Units: quantity})
	}
}

// stopWaiting takes units out of the queue, the latest first. The caller takes them off Reserved.
func (s *step) stopWaiting(a *Allocation, quantity int64) {
	if quantity <= 0 {
		return
	}
	s.edit(a.RowKey).Waiting -= quantity
	a.Waits = slices.Clone(a.Waits)
	for i := range slices.Backward(a.Waits) {
		share := min(quantity, a.Waits[i].Units)
		a.Waits[i].Units -= share
		quantity -= share
	}
	a.Waits = slices.DeleteFunc(a.Waits, Wait.over)
}

// waitingPart is how many of the units that an order gives up are ones that it waits for. Those go
// first, unless it gives way to a shortfall that only units on the shelf can cure.
func (s *step) waitingPart(a *Allocation, quantity int64) int64 {
	if s.givesWay && s.Row(a.RowKey).notComing() == 0 {
		return max(0, quantity-onShelf(a))
	}
	return min(quantity, a.Waiting())
}

// freeWaiting gives up units that an order waits for, in any warehouse, and returns the rest of quantity.
func (s *step) freeWaiting(r *Reservation, allocations []*Allocation, quantity int64) int64 {
	if s.givesWay {
		return quantity
	}
	return spread(allocations, quantity, waiting, func(a *Allocation, share int64) { s.free(r, a, share) })
}

// shipEarly lets only a parcel that has left already take units that its order waits for. It returns how many it takes.
func (p *parcel) shipEarly(a *Allocation, quantity int64) int64 {
	early := quantity - onShelf(a)
	if early <= 0 {
		return 0
	}
	_, told := errors.AsType[*AwaitingGoodsError](p.objection)
	if !told { // it comes before a short shelf, whose advice is to say already_shipped
		p.objection = &AwaitingGoodsError{Order: p.r.OrderKey, SKU: a.SKU, Waiting: a.Waiting()}
	}
	p.stopWaiting(a, early)
	return early
}

// PreOrderLevels are Levels as a pre-order sees them, with the expected goods on the shelf.
func (b *Book) PreOrderLevels() Levels {
	levels := b.Levels()
	for key, level := range levels {
		level.Physical += b.Row(key).expected()
		levels[key] = level
	}
	return levels
}

// AwaitingGoodsError reports an attempt to ship units that have yet to arrive.
type AwaitingGoodsError struct {
	Order   OrderKey
	SKU     sku.Master
	Waiting int64
}

func (e *AwaitingGoodsError) Error() string {
	return fmt.Sprintf("pre-order %s still waits for %d of %s: ship it once they are in, or name the lines that are", e.Order, e.Waiting, e.SKU)
}

func (e *AwaitingGoodsError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	metadata := e.Order.metadata()
	metadata["sku"], metadata["waiting"] = string(e.SKU), number(e.Waiting)
	return commonv1.ErrorReason_ERROR_REASON_AWAITING_GOODS, metadata
}
