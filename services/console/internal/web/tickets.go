package web

import (
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/tallyport/tallyport/pkg/access"
	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	rec "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
)

var (
	openTicketStates = []rec.TicketState{
		rec.TicketState_TICKET_STATE_NEEDS_APPROVAL, rec.TicketState_TICKET_STATE_NEEDS_ACTION,
		rec.TicketState_TICKET_STATE_NEEDS_REVIEW, rec.TicketState_TICKET_STATE_IN_PROGRESS,
	}
	closedTicketStates = []rec.TicketState{rec.TicketState_TICKET_STATE_APPROVED, rec.TicketState_TICKET_STATE_DISMISSED}
	plans              = []rec.Plan{rec.Plan_PLAN_REFUND, rec.Plan_PLAN_LATE_SHIPMENT, rec.Plan_PLAN_EXCHANGE}
)

func tickets(v *visit) {
	v.narrow("channel", access.ByChannel)
	state := choice[rec.TicketState](v, "state", rec.TicketState_value)
	v.show("tickets", struct {
		States  []rec.TicketState
		Tickets *panel[*rec.ListTicketsResponse]
	}{
		slices.Concat(openTicketStates, closedTicketStates),
		list(v, "page", v.Reconciliation.ListTickets, &rec.ListTicketsRequest{State: state, OpenOnly: state == 0, ChannelId: v.Get("channel")}),
	})
}

type ticketPage struct {
	Ticket   *panel[*rec.GetTicketResponse]
	Findings *panel[*rec.ListFindingsResponse]
	// Stock is what the order's rows hold now, which is the evidence for a shortfall.
	Stock                 *panel[*inv.ListStockResponse]
	Plans                 []rec.Plan
	MayDecide, MayApprove bool
}

func oneTicket(v *visit) {
	page := ticketPage{Ticket: call(v, v.Reconciliation.GetTicket, &rec.GetTicketRequest{TicketId: v.number("id")})}
	if t := page.Ticket.Data().GetTicket(); t != nil {
		evidence := &rec.ListFindingsRequest{ChannelId: t.GetChannelId(), OrderId: t.GetOrderId()}
		if t.GetOrderId() == "" {
			evidence.Kind, evidence.State = t.GetKind(), rec.FindingState_FINDING_STATE_OPEN
		} else {
			page.Stock = v.stockOf(t.GetChannelId(), t.GetOrderId())
		}
		page.Findings = list(v, "findings", v.Reconciliation.ListFindings, evidence)
		page.MayDecide = slices.Contains(openTicketStates, t.GetState()) && v.may(rec.ReconciliationService_ApproveTicket_FullMethodName)
		page.MayApprove = t.GetState() != rec.TicketState_TICKET_STATE_IN_PROGRESS
		if c := t.GetCompensation(); slices.Contains(plans, c.GetPlan()) && c.GetRefund().GetAmount() == 0 {
			page.Plans = plans
		}
	}
	v.showAs(page.Ticket.Problem().status(), "ticket", page)
}

func (v *visit) stockOf(channel, order string) *panel[*inv.ListStockResponse] {
	reserved := call(v, v.Inventory.GetReservation, &inv.GetReservationRequest{ChannelId: channel, OrderId: order})
	return then(v, reserved, func(reserved *inv.GetReservationResponse) (*inv.ListStockResponse, *problem) {
		allocations := reserved.GetReservation().GetAllocations()
		rows, failed := gather(v, allocations[:min(pageSize, len(allocations))], v.Inventory.GetStock, func(a *inv.Allocation) *inv.GetStockRequest {
			return &inv.GetStockRequest{WarehouseId: a.GetWarehouseId(), Sku: a.GetSku()}
		})
		return &inv.ListStockResponse{Stocks: each(rows, (*inv.GetStockResponse).GetStock)}, failed
	})
}

func decideTicket(v *visit) {
	request, ticket, note := v.Get("request"), v.number("id"), v.Get("note")
	switch decision := v.Get("decision"); decision {
	case "approve":
		submit(v, decision, v.Reconciliation.ApproveTicket, &rec.ApproveTicketRequest{
			RequestId: request, TicketId: ticket, Note: note, SeenUpdateTime: timestamppb.New(time.UnixMicro(v.number("seen"))),
		})
	case "dismiss":
		submit(v, decision, v.Reconciliation.DismissTicket, &rec.DismissTicketRequest{RequestId: request, TicketId: ticket, Note: note})
	case "change":
		submit(v, decision, v.Reconciliation.ChangePlan, &rec.ChangePlanRequest{RequestId: request, TicketId: ticket, Note: note, Plan: choice[rec.Plan](v, "plan", rec.Plan_value)})
	default:
		v.refuse(&problem{Message: "decision: must be approve, dismiss or change"})
	}
}
