package sample

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// source is the web shop's order system, as reconciliation knows it.
const source = "web-shop-orders"

// staged reports whether an order is to stay as it is, being a story's or a visitor's. The simulated
// buyers' have a time in milliseconds as their id.
func staged(r *inventoryv1.Reservation) bool {
	id, err := strconv.ParseInt(r.GetOrderId(), 10, 64)
	return err != nil || time.UnixMilli(id).Sub(r.GetOrderTime().AsTime()).Abs() > time.Hour
}

func productOf(line *inventoryv1.ReservationLine) product {
	if i := slices.IndexFunc(products, func(p product) bool { return p.listing() == line.GetListingSku() }); i >= 0 {
		return products[i]
	}
	return product{}
}

// webOrder is a paid order for one listing.
func webOrder(id string, p product, quantity int64) *inventoryv1.ReserveRequest {
	return &inventoryv1.ReserveRequest{
		ChannelId: webShop, OrderId: id, OrderTime: ago(0), Confirmed: true,
		Lines: []*inventoryv1.OrderLine{{Item: &inventoryv1.OrderLine_ListingSku{ListingSku: p.listing()}, Quantity: quantity}},
	}
}

// orderEvents are what the order system says of a web order: that it was made, and then that it was paid.
func orderEvents(r *inventoryv1.Reservation) []*reconciliationv1.OrderEvent {
	line := r.GetLines()[0]
	total := productOf(line).price * line.GetQuantity()
	return []*reconciliationv1.OrderEvent{{
		EventId: "created", EventType: reconciliationv1.EventType_EVENT_TYPE_ORDER_CREATED, ChannelId: webShop, OrderId: r.GetOrderId(), OccurTime: r.GetOrderTime(),
		Item: &reconciliationv1.OrderEvent_ListingSku{ListingSku: line.GetListingSku()}, Quantity: line.GetQuantity(), LineCount: 1, Amount: new(total), Currency: currency,
	}, {
		EventId: "paid", EventType: reconciliationv1.EventType_EVENT_TYPE_ORDER_PAID, ChannelId: webShop, OrderId: r.GetOrderId(), OccurTime: r.GetOrderTime(),
		PaymentReference: "pay-" + r.GetOrderId(), Amount: new(total), Currency: currency,
	}}
}

// report sends events, and says that all are in up to a time. The source declares its watermark
// since stories report side by side, and one would otherwise make another's order look overdue.
func report(ctx context.Context, c *client.Client, completeTo time.Time, events ...*reconciliationv1.OrderEvent) error {
	answer, err := c.Reconciliation.IngestEvents(ctx, &reconciliationv1.IngestEventsRequest{SourceId: source, Events: events, Watermark: timestamppb.New(completeTo)})
	if rejections := answer.GetRejections(); len(rejections) > 0 {
		return fmt.Errorf("an event was rejected: %s", rejections[0].GetCause())
	}
	return err
}

// nothingYet is a watermark that promises nothing.
var nothingYet = time.Unix(1, 0)

// misreporting changes what the order system says of an order.
type misreporting func(created, paid *reconciliationv1.OrderEvent) []*reconciliationv1.OrderEvent

func truthfully(created, paid *reconciliationv1.OrderEvent) []*reconciliationv1.OrderEvent {
	return []*reconciliationv1.OrderEvent{created, paid}
}

func (s script) sell(order *inventoryv1.ReserveRequest, tell misreporting) {
	reserved, err := s.Inventory.Reserve(s.ctx, order)
	switch {
	case client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_RESERVATION_ENDED: // an interrupted load has refunded it
	case err != nil:
		s.fail(err)
	default:
		events := orderEvents(reserved.GetReservation())
		s.do(nil, report(s.ctx, s.Client, nothingYet, tell(events[0], events[1])...))
	}
}

// reportLastOrder repeats the newest order's events, in case the last run stopped before it sent them.
func (s script) reportLastOrder() {
	listed, err := s.Inventory.ListReservations(s.ctx, &inventoryv1.ListReservationsRequest{ChannelId: webShop, NewestFirst: true, PageSize: 1})
	s.do(nil, err)
	for _, r := range slices.DeleteFunc(listed.GetReservations(), staged) {
		s.do(nil, report(s.ctx, s.Client, nothingYet, orderEvents(r)...))
	}
}
