package imports

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// pickHeader has, from carrier to shipped quantity, the columns that the warehouse fills in.
var pickHeader = []string{
	"channel", "order", "sku", "quantity", "lot", "expiry", "name", "item code", "bin",
	"carrier", "tracking number", "ship time", "shipped quantity",
	"warehouse", "order time", "shipped before", "listed at",
}

// A hindrance is why an order is not on the pick list.
type hindrance string

const (
	isUnpaid     hindrance = "unpaid"
	isFrozen     hindrance = "frozen"
	awaitsGoods  hindrance = "waiting for goods on order"
	isNotOnShelf hindrance = "short of sellable stock"
)

// pick is units of one lot, or of none, for one order.
type pick struct {
	order      *inventoryv1.Reservation
	allocation *inventoryv1.Allocation
	from       *inventoryv1.Lot
	quantity   int64
}

// picker shares out one warehouse's shelves among its orders.
type picker struct {
	warehouse string
	// channel keeps the list to its orders, if it is set.
	channel string
	// shelves has, by SKU, what no order has been given yet, in the order in which it is to go.
	shelves map[string][]*inventoryv1.Lot
	picks   []pick
	orders  int
	leftOut map[hindrance]int
}

func newPicker(warehouse, channel string) *picker {
	return &picker{warehouse: warehouse, channel: channel, shelves: map[string][]*inventoryv1.Lot{}, leftOut: map[hindrance]int{}}
}

// open returns what an order has yet to ship from the warehouse.
func (p *picker) open(r *inventoryv1.Reservation) []*inventoryv1.Allocation {
	return filter(r.GetAllocations(), func(a *inventoryv1.Allocation) bool { return a.GetWarehouseId() == p.warehouse && a.GetReserved() > 0 })
}

// pickAll serves the oldest order first. Those of other channels take their share too, so that two channels' lists agree.
func (p *picker) pickAll(orders []*inventoryv1.Reservation) {
	slices.SortStableFunc(orders, func(a, b *inventoryv1.Reservation) int {
		return a.GetOrderTime().AsTime().Compare(b.GetOrderTime().AsTime())
	})
	for _, r := range orders {
		if len(p.open(r)) == 0 {
			continue
		}
		var picks []pick
		why := p.hindranceOf(r)
		if why == "" {
			picks = p.take(r)
		}
		switch {
		case p.channel != "" && p.channel != r.GetChannelId():
		case why != "":
			p.leftOut[why]++
		default:
			p.orders++
			p.picks = append(p.picks, picks...)
		}
	}
}

// hindranceOf holds back the warehouse's whole part of an order, so that none is sent in pieces unasked.
func (p *picker) hindranceOf(r *inventoryv1.Reservation) hindrance {
	open := p.open(r)
	switch {
	case r.GetState() == inventoryv1.ReservationState_RESERVATION_STATE_HELD:
		return isUnpaid
	case r.GetFrozen():
		return isFrozen
	case slices.ContainsFunc(open, func(a *inventoryv1.Allocation) bool { return a.GetWaiting() > 0 }):
		return awaitsGoods
	case slices.ContainsFunc(open, func(a *inventoryv1.Allocation) bool { return a.GetReserved() > p.left(a.GetSku()) }):
		return isNotOnShelf
	default:
		return ""
	}
}

func (p *picker) left(master string) (units int64) {
	for _, l := range p.shelves[master] {
		units += l.GetQuantity()
	}
	return units
}

func (p *picker) take(r *inventoryv1.Reservation) (picks []pick) {
	for _, a := range p.open(r) {
		wanted := a.GetReserved()
		for _, l := range p.shelves[a.GetSku()] {
			share := min(wanted, l.GetQuantity())
			if share > 0 {
				picks = append(picks, pick{order: r, allocation: a, from: l, quantity: share})
				l.Quantity -= share
				wanted -= share
			}
		}
	}
	return picks
}

func (p *picker) String() string {
	var reasons []string
	for _, why := range []hindrance{isUnpaid, isFrozen, awaitsGoods, isNotOnShelf} {
		if p.leftOut[why] > 0 {
			reasons = append(reasons, fmt.Sprintf("%d %s", p.leftOut[why], why))
		}
	}
	if len(reasons) == 0 {
		reasons = []string{"none"}
	}
	return fmt.Sprintf("Orders to ship from %s: %d. Left out: %s.", p.warehouse, p.orders, strings.Join(reasons, ", "))
}

func (e *ExportOrders) writePickList(ctx context.Context, c *client.Client) error {
	var orders []*inventoryv1.Reservation
	for _, state := range []inventoryv1.ReservationState{inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED, inventoryv1.ReservationState_RESERVATION_STATE_HELD} {
		found, err := client.Collect(reservations(ctx, c, &inventoryv1.ListReservationsRequest{WarehouseId: e.Warehouse, State: state}))
		if err != nil {
			return err
		}
		orders = append(orders, found...)
	}
	p := newPicker(e.Warehouse, e.Channel)
	wanted := map[string]bool{}
	for _, r := range orders {
		for _, a := range p.open(r) {
			wanted[a.GetSku()] = true
		}
	}
	var listedAt string
	for s, err := range shelves(ctx, c, e.Warehouse, func(master string) bool { return wanted[master] }) {
		if err != nil {
			return err
		}
		p.shelves[s.stock.GetSku()] = s.parts()
		listedAt = cmp.Or(listedAt, s.readAt)
	}
	p.pickAll(orders)

	products, err := productsOf(ctx, c, wanted)
	if err != nil {
		return err
	}
	err = export(e.File, pickHeader, operator.Each(p.picks), func(each pick) [][]table.Cell {
		return [][]table.Cell{each.cells(products[each.allocation.GetSku()], listedAt)}
	})
	if err == nil {
		fmt.Fprintln(os.Stderr, p)
	}
	return err
}

func (p pick) cells(product *skumappingv1.Product, listedAt string) []table.Cell {
	warehouse := p.allocation.GetWarehouseId()
	var item *skumappingv1.WarehouseItem
	for _, each := range product.GetWarehouseItems() {
		if each.GetWarehouseId() == warehouse {
			item = each
		}
	}
	return slices.Concat(
		texts(p.order.GetChannelId(), p.order.GetOrderId(), p.allocation.GetSku()),
		numbers(p.quantity),
		texts(p.from.GetLot(), p.from.GetExpiryDate(), product.GetName(), item.GetItemCode(), item.GetBin()),
		texts("", "", "", ""),
		texts(warehouse, moment(p.order.GetOrderTime())),
		numbers(p.allocation.GetShipped()),
		texts(listedAt),
	)
}

// productsOf returns the records that some master SKUs have.
func productsOf(ctx context.Context, c *client.Client, wanted map[string]bool) (map[string]*skumappingv1.Product, error) {
	products := map[string]*skumappingv1.Product{}
	for master := range wanted {
		got, err := whenFree(func() (*skumappingv1.GetProductResponse, error) {
			return c.SKUMapping.GetProduct(ctx, &skumappingv1.GetProductRequest{Sku: master})
		})
		if err != nil && status.Code(err) != codes.NotFound {
			return nil, err
		}
		products[master] = got.GetProduct()
	}
	return products, nil
}
