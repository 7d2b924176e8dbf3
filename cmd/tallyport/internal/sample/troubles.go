package sample

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/fieldmaskpb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	transferv1 "github.com/tallyport/tallyport/pkg/api/transfer/v1"
)

const (
	kettlesSold, kettlesInDraft, kettlesCounted = 12, 2, 8
	kettlesOnRecord                             = kettlesSold + kettlesInDraft

	ticketPoll = 100 * time.Millisecond
)

// misreport gives reconciliation three orders that are wrong, and one that is only unpaid.
func (s script) misreport() {
	s.sell(webOrder("WEB-1001", tray, 2), func(created, paid *reconciliationv1.OrderEvent) []*reconciliationv1.OrderEvent {
		paid.Amount = new(tray.price)
		return truthfully(created, paid)
	})
	s.sell(webOrder("WEB-1002", kits[0], 1), func(created, paid *reconciliationv1.OrderEvent) []*reconciliationv1.OrderEvent {
		again := proto.CloneOf(paid)
		again.EventId, again.PaymentReference = "paid-again", paid.GetPaymentReference()+"-again"
		return append(truthfully(created, paid), again)
	})
	s.sell(webOrder("WEB-1003", mug, 2), func(created, paid *reconciliationv1.OrderEvent) []*reconciliationv1.OrderEvent {
		created.Quantity, created.Amount, paid.Amount = 3, new(3*mug.price), new(3*mug.price)
		return truthfully(created, paid)
	})
	unpaid := webOrder("WEB-1004", teapot, 6)
	unpaid.Confirmed, unpaid.Expiry = false, &inventoryv1.ReserveRequest_NoExpiry{NoExpiry: true}
	s.sell(unpaid, func(created, _ *reconciliationv1.OrderEvent) []*reconciliationv1.OrderEvent {
		return []*reconciliationv1.OrderEvent{created}
	})
}

func kettleOrder(n int) string { return fmt.Sprint("WEB-", 2000+n) }

// oversell has a count find too few kettles. Reconciliation freezes the newest orders; three of
// their tickets are decided here, and the rest wait for a visitor.
func (s script) oversell() {
	s.do(s.Reconciliation.SetPolicy(s.ctx, &reconciliationv1.SetPolicyRequest{
		Policy: &reconciliationv1.Policy{Coupons: map[string]*commonv1.Money{webShop: cents(500)}}, UpdateMask: &fieldmaskpb.FieldMask{Paths: []string{"coupons"}},
	}))
	s.travel(voyage{id: "TR-110", from: losAngeles, to: fba, mode: road, lines: []*transferv1.Line{{Sku: kettle.sku, Quantity: kettlesInDraft}}})
	for n := 1; n <= kettlesSold; n++ {
		s.sell(webOrder(kettleOrder(n), kettle, 1), truthfully)
	}
	s.do(s.Inventory.CountStock(s.ctx, &inventoryv1.CountStockRequest{RequestId: "recount", WarehouseId: losAngeles, Sku: kettle.sku, Counted: new(int64(kettlesCounted))}))

	s.do(s.Reconciliation.ApproveTicket(s.ctx, &reconciliationv1.ApproveTicketRequest{
		RequestId: "approve", TicketId: s.awaitTicket(kettleOrder(kettlesSold)), Note: "the buyer cannot wait",
	}))
	s.do(s.Reconciliation.ChangePlan(s.ctx, &reconciliationv1.ChangePlanRequest{
		RequestId: "change", TicketId: s.awaitTicket(kettleOrder(kettlesSold - 1)), Plan: reconciliationv1.Plan_PLAN_LATE_SHIPMENT, Note: "the buyer will wait for TR-106",
	}))
	s.do(s.Reconciliation.DismissTicket(s.ctx, &reconciliationv1.DismissTicketRequest{
		RequestId: "dismiss", TicketId: s.awaitTicket(kettleOrder(kettlesSold - 2)), Note: "this one is packed already",
	}))
}

// awaitTicket returns the id of an order's ticket, once that asks for a decision or has had one.
func (s script) awaitTicket(order string) int64 {
	ctx, stop := context.WithTimeout(s.ctx, patience)
	defer stop()
	for ; ; time.Sleep(ticketPoll) {
		listed, err := s.Reconciliation.ListTickets(ctx, &reconciliationv1.ListTicketsRequest{ChannelId: webShop, OrderId: order})
		if err != nil {
			s.fail(fmt.Errorf("wait for the ticket of %s: %w", order, err))
			return 0
		}
		for _, t := range listed.GetTickets() {
			if t.GetState() == reconciliationv1.TicketState_TICKET_STATE_NEEDS_APPROVAL || len(t.GetNotes()) > 0 {
				return t.GetId()
			}
		}
	}
}
