package web

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
)

var (
	openTicketStates = []reconciliationv1.TicketState{
		reconciliationv1.TicketState_TICKET_STATE_NEEDS_APPROVAL, reconciliationv1.TicketState_TICKET_STATE_NEEDS_ACTION,
		reconciliationv1.TicketState_TICKET_STATE_NEEDS_REVIEW, reconciliationv1.TicketState_TICKET_STATE_IN_PROGRESS,
	}
	closedTicketStates = []reconciliationv1.TicketState{reconciliationv1.TicketState_TICKET_STATE_APPROVED, reconciliationv1.TicketState_TICKET_STATE_DISMISSED}
)

func tickets(v *visit) {
	v.narrow("channel", access.ByChannel)
	state := choice[reconciliationv1.TicketState](v, "state", reconciliationv1.TicketState_value)
	v.show("tickets", struct {
		States  []reconciliationv1.TicketState
		Tickets *panel[*reconciliationv1.ListTicketsResponse]
	}{
		slices.Concat(openTicketStates, closedTicketStates),
		list(v, "page", v.Reconciliation.ListTickets, &reconciliationv1.ListTicketsRequest{State: state, OpenOnly: state == 0, ChannelId: v.Get("channel")}),
	})
}

type ticketPage struct {
	Ticket   *panel[*reconciliationv1.GetTicketResponse]
	Findings *panel[*reconciliationv1.ListFindingsResponse]
	// Stock is what the order's rows hold now, which is the evidence for a shortfall.
	Stock                 *panel[*inventoryv1.ListStockResponse]
	MayDecide, MayApprove bool
	// OnlyFreezes means that an approval allows the plan's freezes, and nothing after them.
	OnlyFreezes bool
	// AsksAmount means that the refund is in doubt. Currency is then the order's, if that is known.
	AsksAmount bool
	Currency   string
}

func oneTicket(v *visit) {
	page := ticketPage{Ticket: call(v, v.Reconciliation.GetTicket, &reconciliationv1.GetTicketRequest{TicketId: v.number("id")})}
	if t := page.Ticket.Data().GetTicket(); t != nil {
		evidence := &reconciliationv1.ListFindingsRequest{ChannelId: t.GetChannelId(), OrderId: t.GetOrderId()}
		if t.GetOrderId() == "" {
			evidence.Kind, evidence.State = t.GetKind(), reconciliationv1.FindingState_FINDING_STATE_OPEN
		} else {
			page.Stock = v.stockOf(t.GetChannelId(), t.GetOrderId())
		}
		page.Findings = list(v, "findings", v.Reconciliation.ListFindings, evidence)
		page.MayDecide = slices.Contains(openTicketStates, t.GetState()) && v.may(reconciliationv1.ReconciliationService_ApproveTicket_FullMethodName)
		page.MayApprove = t.GetState() != reconciliationv1.TicketState_TICKET_STATE_IN_PROGRESS
		c := t.GetCompensation()
		page.OnlyFreezes = page.MayApprove && c.GetGate() == reconciliationv1.Level_LEVEL_FREEZE
		mayRefund := c.GetGate() == reconciliationv1.Level_LEVEL_REFUND || c.GetState() == reconciliationv1.CompensationState_COMPENSATION_STATE_IN_DOUBT
		page.AsksAmount = page.MayApprove && mayRefund && c.GetProposal().GetRefund().GetDoubt() != reconciliationv1.Doubt_DOUBT_UNSPECIFIED
		if page.AsksAmount {
			page.Currency = v.currencyOf(t.GetChannelId(), t.GetOrderId())
		}
	}
	v.showAs(page.Ticket.Problem().status(), "ticket", page)
}

func (v *visit) currencyOf(channel, order string) string {
	payment := call(v, v.Reconciliation.GetOrderPayment, &reconciliationv1.GetOrderPaymentRequest{ChannelId: channel, OrderId: order}).Data().GetPayment()
	return cmp.Or(payment.GetPaid().GetCurrency(), payment.GetTotal().GetCurrency())
}

func (v *visit) stockOf(channel, order string) *panel[*inventoryv1.ListStockResponse] {
	reserved := call(v, v.Inventory.GetReservation, &inventoryv1.GetReservationRequest{ChannelId: channel, OrderId: order})
	return then(v, reserved, func(reserved *inventoryv1.GetReservationResponse) (*inventoryv1.ListStockResponse, *problem) {
		allocations := reserved.GetReservation().GetAllocations()
		rows, failed := gather(v, allocations[:min(pageSize, len(allocations))], v.Inventory.GetStock, func(a *inventoryv1.Allocation) *inventoryv1.GetStockRequest {
			return &inventoryv1.GetStockRequest{WarehouseId: a.GetWarehouseId(), Sku: a.GetSku()}
		})
		return &inventoryv1.ListStockResponse{Stocks: each(rows, (*inventoryv1.GetStockResponse).GetStock)}, failed
	})
}

func decideTicket(v *visit) {
	request, ticket, note := v.Get("request"), v.number("id"), v.Get("note")
	seen := timestamppb.New(time.UnixMicro(v.number("seen")))
	plan := choice[reconciliationv1.Plan](v, "plan", reconciliationv1.Plan_value)
	refund, err := v.money("refund", "currency")
	switch decision := v.Get("decision"); {
	case decision == "dismiss":
		submit(v, decision, v.Reconciliation.DismissTicket, &reconciliationv1.DismissTicketRequest{RequestId: request, TicketId: ticket, Note: note, SeenUpdateTime: seen})
	case err != nil:
		v.refuse(&problem{Message: err.Error()})
	case decision == "approve" && plan != reconciliationv1.Plan_PLAN_UNSPECIFIED:
		v.refuse(&problem{Message: v.Language.Say("You chose another plan, and pressed the button that approves the present one.")})
	case decision == "approve":
		submit(v, decision, v.Reconciliation.ApproveTicket, &reconciliationv1.ApproveTicketRequest{
			RequestId: request, TicketId: ticket, Note: note, SeenUpdateTime: seen, Refund: refund.Proto(),
		})
	case decision == "change" && refund.Currency != "":
		v.refuse(&problem{Message: v.Language.Say("The amount is for the present plan. Change the plan first; it asks if it needs one.")})
	case decision == "change":
		submit(v, decision, v.Reconciliation.ChangePlan, &reconciliationv1.ChangePlanRequest{RequestId: request, TicketId: ticket, Note: note, SeenUpdateTime: seen, Plan: plan})
	default:
		v.refuse(&problem{Message: "decision: must be approve, dismiss or change"})
	}
}
