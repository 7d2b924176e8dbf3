package watch

import (
	"context"

	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/intake"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
)

// checkReservations holds every open order against inventory, whose feed cannot tell what a restore has undone.
func (w *Watcher) checkReservations(ctx context.Context) error {
	var after finding.OrderKey
	for {
		orders, err := w.Store.OpenOrders(ctx, after)
		if err != nil || len(orders) == 0 {
			return err
		}
		err = w.recheck(ctx, orders)
		if err != nil {
			return err
		}
		after = orders[len(orders)-1].Key
	}
}

func (w *Watcher) recheck(ctx context.Context, orders []store.OpenOrder) error {
	var closed []store.OpenOrder
	var followed []*order.Order
	for _, o := range orders {
		switch {
		case !o.IsOpen(o.HasLiveTicket):
			closed = append(closed, o)
		// One with neither may be of a channel that the feed is not read for.
		case o.Reservation != nil || len(o.Events) > 0:
			followed = append(followed, o.Order)
		}
	}
	err := w.Store.CloseOrders(ctx, closed)
	if err != nil {
		return err
	}
	found, err := w.lookUp(ctx, followed)
	if err != nil {
		return err
	}
	var commands []remedy.Command
	for _, o := range followed {
		command := remedy.Recheck{Order: o.Key, Found: found[o.Key]}
		if o.Reservation != nil {
			command.Seen = o.Reservation.UpdateTime
		}
		// A trial on this copy spares the orders that agree a write.
		changed := o.Recheck(command.Found)
		if changed {
			commands = append(commands, command)
		}
	}
	return w.Store.ApplyInParts(ctx, commands)
}

func (w *Watcher) lookUp(ctx context.Context, orders []*order.Order) (map[finding.OrderKey]*order.Reservation, error) {
	ids := map[finding.ChannelID][]string{}
	for _, o := range orders {
		ids[o.Key.Channel] = append(ids[o.Key.Channel], string(o.Key.Order))
	}
	found := map[finding.OrderKey]*order.Reservation{}
	for channel, wanted := range ids {
		messages, err := sale.Reservations(ctx, w.Others.Inventory, string(channel), wanted)
		if err != nil {
			return nil, err
		}
		for _, message := range messages {
			r := intake.Reserved(message)
			found[r.Order] = &r.Reservation
		}
	}
	return found, nil
}
