package demo

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/money"
)

const (
	liveChannel           = "tiktok-us"
	lampsThere, lampsSold = 10, 13
	lampPrice             = 1499
)

func oversell(ctx context.Context, c *client.Client) error {
	_, policyErr := c.Reconciliation.SetPolicy(ctx, &reconciliationv1.SetPolicyRequest{Policy: &reconciliationv1.Policy{
		Refund: reconciliationv1.Mode_MODE_AUTOMATIC, GracePeriod: durationpb.New(0), Coupons: map[string]*commonv1.Money{liveChannel: {Amount: 300, Currency: "USD"}},
	}})
	_, err := c.Inventory.AdjustStock(ctx, &inventoryv1.AdjustStockRequest{RequestId: "lamps", WarehouseId: warehouse, Sku: "LAMP", Delta: lampsSold})
	for n := 1; n <= lampsSold; n++ {
		err = errors.Join(err, sellLamp(ctx, c, fmt.Sprintf("live-%02d", n)))
	}
	_, countErr := c.Inventory.CountStock(ctx, &inventoryv1.CountStockRequest{RequestId: "recount", WarehouseId: warehouse, Sku: "LAMP", Counted: new(int64(lampsThere))})
	if err := errors.Join(policyErr, err, countErr); err != nil {
		return err
	}
	say("%d lamps are sold and paid for, and a count finds %d. Refunds are set to need no approval here,", lampsSold, lampsThere)
	say("and go to a sandbox order system.\n")

	var done []*reconciliationv1.Ticket
	await(func() bool {
		listed, listErr := c.Reconciliation.ListTickets(ctx, &reconciliationv1.ListTicketsRequest{State: reconciliationv1.TicketState_TICKET_STATE_NEEDS_REVIEW})
		done, err = listed.GetTickets(), listErr
		return err != nil || len(done) >= lampsSold-lampsThere
	})
	if err != nil {
		return err
	}
	newest := len(done) == lampsSold-lampsThere
	for _, t := range done {
		refund := money.Of(t.GetCompensation().GetRefund())
		say("ticket %d: %s is frozen, released, cancelled, refunded %s and given %s", t.GetId(), t.GetOrderId(), refund, money.Of(t.GetCompensation().GetCoupon()))
		newest = newest && t.GetOrderId() > fmt.Sprintf("live-%02d", lampsThere) && refund.Amount == lampPrice
	}
	lamps, err := c.Inventory.GetStock(ctx, &inventoryv1.GetStockRequest{WarehouseId: warehouse, Sku: "LAMP"})
	fmt.Println()
	return errors.Join(err,
		check(newest, "only the %d newest orders give way, each for what it paid", lampsSold-lampsThere),
		check(lamps.GetStock().GetReserved() == lampsThere, "the other %d keep their lamps", lamps.GetStock().GetReserved()))
}

func sellLamp(ctx context.Context, c *client.Client, order string) error {
	_, reserveErr := c.Inventory.Reserve(ctx, &inventoryv1.ReserveRequest{
		ChannelId: liveChannel, OrderId: order, Confirmed: true, Lines: []*inventoryv1.OrderLine{{Item: &inventoryv1.OrderLine_Sku{Sku: "LAMP"}, Quantity: 1}},
	})
	request := &reconciliationv1.IngestEventsRequest{SourceId: "orders"}
	for _, kind := range []reconciliationv1.EventType{reconciliationv1.EventType_EVENT_TYPE_ORDER_CREATED, reconciliationv1.EventType_EVENT_TYPE_ORDER_PAID} {
		request.Events = append(request.Events, &reconciliationv1.OrderEvent{
			EventId: kind.String(), EventType: kind, ChannelId: liveChannel, OrderId: order, OccurTime: timestamppb.Now(),
			Item: &reconciliationv1.OrderEvent_Sku{Sku: "LAMP"}, Quantity: 1, Amount: new(int64(lampPrice)), Currency: "USD",
		})
	}
	_, err := c.Reconciliation.IngestEvents(ctx, request)
	return errors.Join(reserveErr, err)
}
