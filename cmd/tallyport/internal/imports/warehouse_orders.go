package imports

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/country"
	"github.com/tallyport/tallyport/pkg/sale"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// network is the channels and warehouses that there are.
type network struct {
	channels []string
	// zones has each warehouse's time zone.
	zones map[string]*time.Location
}

func readNetwork(ctx context.Context, c *client.Client) (network, error) {
	n := network{zones: map[string]*time.Location{}}
	for w, err := range warehouses(ctx, c) {
		if err != nil {
			return n, err
		}
		n.zones[w.GetId()], err = time.LoadLocation(cmp.Or(w.GetTimeZone(), country.Zone(w.GetCountry())))
		if err != nil {
			return n, fmt.Errorf("warehouse %s: %w", w.GetId(), err)
		}
	}
	for channel, err := range client.All(func(token string) (*inventoryv1.ListChannelsResponse, error) {
		return c.Inventory.ListChannels(ctx, &inventoryv1.ListChannelsRequest{PageToken: token})
	}, (*inventoryv1.ListChannelsResponse).GetChannels) {
		if err != nil {
			return n, err
		}
		n.channels = append(n.channels, channel.GetId())
	}
	return n, nil
}

// reported is a kind of row that has goods.
type reported interface{ about() *goods }

func (g *goods) about() *goods { return g }

// A reportedOrder is an order, and the rows of a file that are about it.
type reportedOrder[R reported] struct {
	reservation *inventoryv1.Reservation
	rows        []R
	// remarks wait here while orders are worked on side by side.
	remarks []remark
}

func rowsOf[R reported](orders []*reportedOrder[R]) (rows int) {
	for _, o := range orders {
		rows += len(o.rows)
	}
	return rows
}

type remark struct {
	place table.Place
	text  string
}

func (o *reportedOrder[R]) remark(at table.Place, format string, args ...any) {
	text := fmt.Sprintf("order %q ", o.reservation.GetOrderId()) + fmt.Sprintf(format, args...)
	o.remarks = append(o.remarks, remark{at, text})
}

// findOrders groups rows by their order, in file order, and settles their warehouses, times and
// master SKUs. It leaves out an order that has a bad row.
func findOrders[R reported](ctx context.Context, c *client.Client, f *warehouseFile, rows []R) ([]*reportedOrder[R], error) {
	all := make([]*goods, len(rows))
	for i, row := range rows {
		all[i] = row.about()
	}
	known, err := f.lookUp(ctx, c, all)
	if err != nil {
		return nil, err
	}
	reservations := map[*goods]*inventoryv1.Reservation{}
	for _, g := range all {
		reservations[g] = f.settle(g, known[g.order])
	}
	err = f.identify(ctx, c, all, reservations)
	if err != nil {
		return nil, err
	}
	err = f.checkLotNumbers(ctx, c, all, reservations)
	if err != nil {
		return nil, err
	}

	spoiled := map[string]bool{}
	for _, g := range all {
		spoiled[g.order] = spoiled[g.order] || g.bad
	}
	var orders []*reportedOrder[R]
	byReservation := map[*inventoryv1.Reservation]*reportedOrder[R]{}
	for i, g := range all {
		if spoiled[g.order] {
			continue
		}
		o := byReservation[reservations[g]]
		if o == nil {
			o = &reportedOrder[R]{reservation: reservations[g]}
			byReservation[o.reservation], orders = o, append(orders, o)
		}
		o.rows = append(o.rows, rows[i])
	}
	return orders, nil
}

// lookUp returns, by id, the orders that the rows could mean.
func (f *warehouseFile) lookUp(ctx context.Context, c *client.Client, rows []*goods) (map[string][]*inventoryv1.Reservation, error) {
	known := map[string][]*inventoryv1.Reservation{}
	for _, channel := range f.channels {
		ids := map[string]bool{}
		for _, g := range rows {
			if !g.bad && (g.channel == "" || g.channel == channel) {
				ids[g.order] = true
			}
		}
		found, err := whenFree(func() (map[string]*inventoryv1.Reservation, error) {
			return sale.Reservations(ctx, c.Inventory, channel, slices.Collect(maps.Keys(ids)))
		})
		if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_PERMISSION_DENIED { // the token is another channel's
			continue
		}
		if err != nil {
			return nil, err
		}
		for id, reservation := range found {
			known[id] = append(known[id], reservation)
		}
	}
	return known, nil
}

func (f *warehouseFile) drop(g *goods, format string, args ...any) {
	g.bad = true
	f.bad(g.place, format, args...)
}

// settle picks a row's order among those that have its id, and fills in what that says of the row.
func (f *warehouseFile) settle(g *goods, candidates []*inventoryv1.Reservation) *inventoryv1.Reservation {
	if g.bad {
		return nil
	}
	candidates = filter(candidates, func(r *inventoryv1.Reservation) bool { return g.channel == "" || g.channel == r.GetChannelId() })
	there := filter(candidates, func(r *inventoryv1.Reservation) bool { return slices.Contains(warehousesOf(r), g.warehouse) })
	if len(there) > 0 {
		candidates = there
	}
	if len(candidates) == 0 {
		f.drop(g, "order %q is not on the books, or not within the token's scope: if it is new, import the orders first", g.order)
		return nil
	}
	if len(candidates) > 1 {
		f.drop(g, "the channels %q and %q both have an order %q: add a column channel, or pass --channel", candidates[0].GetChannelId(), candidates[1].GetChannelId(), g.order)
		return nil
	}
	r := candidates[0]
	if g.warehouse == "" && len(warehousesOf(r)) != 1 {
		f.drop(g, "order %q is not in one warehouse, but in %q: add a column warehouse, or pass --warehouse", g.order, warehousesOf(r))
		return nil
	}
	if g.warehouse == "" {
		g.warehouse = warehousesOf(r)[0]
	}
	g.when = g.when.in(f.zones[g.warehouse])
	if time.Until(g.when.at) > stamp.MaxSkew {
		f.drop(g, "%s is in the future: check --timezone and --date-order", g.when.at.Format(time.RFC3339))
	}
	return r
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// warehousesOf returns those where an order has its part.
func warehousesOf(r *inventoryv1.Reservation) (ids []string) {
	for _, a := range r.GetAllocations() {
		if partOf(r, a) > 0 && !slices.Contains(ids, a.GetWarehouseId()) {
			ids = append(ids, a.GetWarehouseId())
		}
	}
	return ids
}

// partOf is how many units an allocation stands for. One that has ended could still have left.
func partOf(r *inventoryv1.Reservation, a *inventoryv1.Allocation) int64 {
	state := r.GetState()
	if state == inventoryv1.ReservationState_RESERVATION_STATE_RELEASED || state == inventoryv1.ReservationState_RESERVATION_STATE_EXPIRED {
		return a.GetShipped() + a.GetReleased()
	}
	return a.GetShipped() + a.GetReserved()
}
