package stock

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/sku"
)

// What a command reaches depends on the order and the stock, so a caller's scope is held against
// what the command did, under the same locks, and a command that went beyond it is undone. No rule
// can then open a way round it.

// CheckVisible fails unless the order has a part in a warehouse of the scope.
func (r *Reservation) CheckVisible(scope access.Scope) error {
	if !scope.Limits(access.ByWarehouse) {
		return nil
	}
	inScope := func(a Allocation) bool { return scope.Allows(access.ByWarehouse, string(a.Warehouse)) }
	if r == nil || !slices.ContainsFunc(r.Allocations, inScope) {
		return scope.Refuse(access.ByWarehouse, "the order has no part in it")
	}
	return nil
}

// applyInScope applies a command. A refusal for the scope comes before any other, which might
// tell of stock outside it.
func (s *step) applyInScope(command Command) error {
	if len(s.scope) == 0 {
		return command.apply(s)
	}
	target := command.Target()
	before := s.Reservations[target.Order]
	_, reserves := command.(*Reserve)
	if target.IsOrder() && (before != nil || !reserves) {
		if err := before.CheckVisible(s.scope); err != nil {
			return err
		}
	}
	refusal := command.apply(s)
	return cmp.Or(s.checkWarehouses(before), s.checkChannel(before), refusal)
}

func (s *step) ownWarehouse(id WarehouseID) bool {
	return s.scope.Allows(access.ByWarehouse, string(id))
}

// checkWarehouses fails if the step changed another warehouse's stock, or its part of the order.
func (s *step) checkWarehouses(before *Reservation) error {
	if !s.scope.Limits(access.ByWarehouse) {
		return nil
	}
	outside := s.scope.Refuse(access.ByWarehouse, "this would change another warehouse's part of the order: name your own warehouse on each line, for no more than it holds")
	if slices.ContainsFunc(s.saved, func(row savedShelf) bool { return !s.ownWarehouse(row.live.Warehouse) }) {
		return outside
	}
	after := s.reservation
	if before == nil || after == nil {
		return nil
	}
	wholeOrder := after.State != before.State || len(after.Freezes) != len(before.Freezes) || after.SourceVersion != before.SourceVersion
	for i, a := range after.Allocations {
		changed := !a.equal(before.allocation(i)) || wholeOrder && a.Reserved+a.Lapsed > 0
		if changed && !s.ownWarehouse(a.Warehouse) {
			return outside
		}
	}
	return nil
}

// checkChannel keeps a channel's caller to the SKUs of its order, and to the warehouses that it sells
// from. What the order was given elsewhere it may still ship, release and take back.
func (s *step) checkChannel(before *Reservation) error {
	after := s.reservation
	if !s.scope.Limits(access.ByChannel) || after == nil {
		return nil
	}
	for _, e := range s.changes.Entries[s.savedEntries:] {
		if e.To.Warehouse != e.From.Warehouse && !s.sellsFrom(after.Channel, e.To.Warehouse) {
			return s.notSoldFrom(after.Channel, e.To.Warehouse)
		}
	}
	ordered := after.skusOrdered(before)
	for i, a := range after.Allocations {
		was := before.allocation(i)
		switch {
		case a.Reserved+a.Shipped <= was.Reserved+was.Shipped:
		case !s.sellsFrom(after.Channel, a.Warehouse):
			return s.notSoldFrom(after.Channel, a.Warehouse)
		case !ordered[a.SKU]:
			return s.scope.Refuse(access.ByChannel, fmt.Sprintf("order %s never had %s", after.OrderKey, a.SKU))
		}
	}
	return nil
}

func (n Network) sellsFrom(channel ChannelID, id WarehouseID) bool {
	return slices.Contains(n.Channels[channel].Warehouses, id)
}

func (s *step) notSoldFrom(channel ChannelID, id WarehouseID) error {
	return s.scope.Refuse(access.ByChannel, fmt.Sprintf("channel %q does not sell from warehouse %q", channel, id))
}

// checkSource fails unless the caller may take a warehouse's stock for a channel's order.
func (s *step) checkSource(channel ChannelID, id WarehouseID) error {
	switch {
	case !s.ownWarehouse(id):
		return s.scope.Refuse(access.ByWarehouse, "the order would take stock outside it")
	case s.scope.Limits(access.ByChannel) && !s.sellsFrom(channel, id):
		return s.notSoldFrom(channel, id)
	default:
		return nil
	}
}

// allocation is the one at a position, or an empty one if it came later. None ever changes place.
func (r *Reservation) allocation(position int) Allocation {
	if r == nil || position >= len(r.Allocations) {
		return Allocation{}
	}
	return r.Allocations[position]
}

// skusOrdered are those of the order's lines, and those that it had in an earlier state.
func (r *Reservation) skusOrdered(earlier *Reservation) map[sku.Master]bool {
	ordered := map[sku.Master]bool{}
	for _, line := range r.Lines {
		for _, part := range line.Reach() {
			ordered[part.SKU] = true
		}
	}
	if earlier != nil {
		for _, a := range earlier.Allocations {
			ordered[a.SKU] = true
		}
	}
	return ordered
}
