// Package wire gives reconciliation's values their public form, for answers and events alike.
package wire

import (
	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

var (
	Kinds         = enum.Map[finding.Kind, reconciliationv1.FindingKind]()
	FindingStates = enum.Map[finding.State, reconciliationv1.FindingState]()
	TicketStates  = enum.Map[remedy.TicketState, reconciliationv1.TicketState]()
	Plans         = enum.Map[remedy.Plan, reconciliationv1.Plan]()
	steps         = enum.Map[remedy.Step, reconciliationv1.Step]()
)

func Finding(f finding.Record) *reconciliationv1.Finding {
	return &reconciliationv1.Finding{
		Id: f.ID, Kind: Kinds.Proto(f.Kind), State: FindingStates.Proto(f.State), ChannelId: string(f.Channel), OrderId: string(f.Order),
		Sku: string(f.SKU), WarehouseId: string(f.Warehouse), Summary: f.Summary, Evidence: f.Evidence, Dismissal: f.Dismissal,
		CreateTime: stamp.Proto(f.CreateTime), UpdateTime: stamp.Proto(f.UpdateTime),
	}
}

func Ticket(t remedy.Ticket) *reconciliationv1.Ticket {
	message := &reconciliationv1.Ticket{
		Id: t.ID, State: TicketStates.Proto(t.State), Kind: Kinds.Proto(t.Kind), ChannelId: string(t.Channel), OrderId: string(t.Order),
		Summary: t.Summary, Notes: t.Notes, CreateTime: stamp.Proto(t.CreateTime), UpdateTime: stamp.Proto(t.UpdateTime),
	}
	if c := t.Compensation; c != nil {
		message.Compensation = &reconciliationv1.Compensation{
			Plan: Plans.Proto(c.Plan), Done: stepList(c.Done), ByHand: stepList(c.ByHand), Next: steps.Proto(c.Next()),
			GraceEndTime: stamp.Proto(c.GraceEnd), Refund: c.Refund.Proto(), Coupon: c.Coupon.Proto(),
		}
	}
	return message
}

func stepList(list []remedy.Step) (messages []reconciliationv1.Step) {
	for _, step := range list {
		messages = append(messages, steps.Proto(step))
	}
	return messages
}

func FindingEvent(f finding.Record) *reconciliationv1.Event {
	return &reconciliationv1.Event{Payload: &reconciliationv1.Event_FindingChanged{FindingChanged: Finding(f)}}
}

func TicketEvent(t remedy.Ticket) *reconciliationv1.Event {
	return &reconciliationv1.Event{Payload: &reconciliationv1.Event_TicketChanged{TicketChanged: Ticket(t)}}
}
