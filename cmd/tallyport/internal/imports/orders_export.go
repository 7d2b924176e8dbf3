package imports

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tallyport/tallyport/cmd/tallyport/internal/operator"
	"github.com/tallyport/tallyport/cmd/tallyport/internal/table"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/stamp"
)

// ExportOrders writes orders, or a warehouse's pick list.
type ExportOrders struct {
	File             string `arg:"" optional:"" help:"A .csv or .xlsx file; standard output by default."`
	Warehouse        string `placeholder:"ID" help:"Only the part of each order that is in this warehouse."`
	Channel          string `placeholder:"ID" help:"Only this channel's orders."`
	From             string `xor:"from" placeholder:"TIME" help:"Only orders placed from this moment or day on."`
	Until            string `xor:"until" placeholder:"TIME" help:"Only orders placed before this moment or, with a date alone, by the end of that day."`
	Times            `embed:""`
	ToShip           bool `xor:"from,until" help:"Write the warehouse's pick list: what can ship now, with suggested lots."`
	operator.Remotes `embed:""`
}

// orderHeader has no quantity, no status and no tracking number, so that no import takes the file for news.
var orderHeader = []string{"channel", "order", "state", "frozen", "order time", "warehouse", "sku", "reserved", "shipped", "released", "returned", "lots", "parcels"}

func (e *ExportOrders) Run(ctx context.Context) error {
	if e.ToShip && e.Warehouse == "" {
		return errors.New("a pick list is one warehouse's: pass --warehouse")
	}
	from, until, err := e.period(e.From, e.Until)
	if err != nil {
		return err
	}
	c, err := e.Connect()
	if err != nil {
		return err
	}
	defer c.Close()
	if e.ToShip {
		return e.writePickList(ctx, c)
	}
	request := &inventoryv1.ListReservationsRequest{WarehouseId: e.Warehouse, ChannelId: e.Channel, FromTime: stamp.Proto(from), UntilTime: stamp.Proto(until)}
	return export(e.File, orderHeader, reservations(ctx, c, request), e.orderRows)
}

func reservations(ctx context.Context, c *client.Client, request *inventoryv1.ListReservationsRequest) iter.Seq2[*inventoryv1.Reservation, error] {
	return client.All(func(token string) (*inventoryv1.ListReservationsResponse, error) {
		request.PageSize, request.PageToken = operator.PageSize, token
		return c.Inventory.ListReservations(ctx, request)
	}, (*inventoryv1.ListReservationsResponse).GetReservations)
}

// orderStatus is a reservation's state in a seller's words.
func orderStatus(r *inventoryv1.Reservation) string {
	return orderStates[r.GetState()]
}

var orderStates = map[inventoryv1.ReservationState]string{
	inventoryv1.ReservationState_RESERVATION_STATE_HELD:      "unpaid",
	inventoryv1.ReservationState_RESERVATION_STATE_CONFIRMED: "paid",
	inventoryv1.ReservationState_RESERVATION_STATE_SHIPPED:   "shipped",
	inventoryv1.ReservationState_RESERVATION_STATE_RELEASED:  "cancelled",
	inventoryv1.ReservationState_RESERVATION_STATE_EXPIRED:   "expired",
}

// orderRows has a row for each SKU and warehouse.
func (e *ExportOrders) orderRows(r *inventoryv1.Reservation) (rows [][]table.Cell) {
	order := texts(r.GetChannelId(), r.GetOrderId(), orderStatus(r), yesNo(r.GetFrozen()), moment(r.GetOrderTime()))
	for _, a := range r.GetAllocations() {
		if e.Warehouse != "" && a.GetWarehouseId() != e.Warehouse || a.GetReserved()+a.GetShipped()+a.GetReleased() == 0 {
			continue
		}
		rows = append(rows, slices.Concat(
			order,
			texts(a.GetWarehouseId(), a.GetSku()),
			numbers(a.GetReserved(), a.GetShipped(), a.GetReleased(), a.GetReturned()),
			texts(shippedLots(a), strings.Join(operator.Parcels(r, a.GetWarehouseId(), a.GetSku()), "; ")),
		))
	}
	if len(r.GetAllocations()) == 0 { // it was cancelled before it was reserved
		return [][]table.Cell{order}
	}
	return rows
}

func shippedLots(a *inventoryv1.Allocation) string {
	var lots []string
	for _, l := range a.GetLots() {
		text := fmt.Sprintf("%s x %d", l.GetLot(), l.GetQuantity())
		if l.GetAssumed() {
			text += " (assumed)"
		}
		lots = append(lots, text)
	}
	return strings.Join(lots, "; ")
}
