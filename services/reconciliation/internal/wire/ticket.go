package wire

import (
	"cmp"
	"fmt"
	"strings"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

var (
	TicketStates       = enum.Map[remedy.TicketState, reconciliationv1.TicketState]()
	Plans              = enum.Map[remedy.Plan, reconciliationv1.Plan]()
	compensationStates = enum.Map[remedy.State, reconciliationv1.CompensationState]()
	steps              = enum.Map[remedy.Step, reconciliationv1.Step]()
	levels             = enum.Map[remedy.Level, reconciliationv1.Level]()
	entryTypes         = enum.Map[remedy.EntryType, reconciliationv1.EntryType]()
)

func Ticket(t remedy.Ticket) *reconciliationv1.Ticket {
	message := &reconciliationv1.Ticket{
		Id: t.ID, State: TicketStates.Proto(t.State), Kind: Kinds.Proto(t.Kind), ChannelId: string(t.Channel), OrderId: string(t.Order),
		Summary: t.Summary, CreateTime: stamp.Proto(t.CreateTime), UpdateTime: stamp.Proto(t.UpdateTime),
	}
	for _, e := range t.History {
		message.History = append(message.History, entry(e))
		if e.Person != "" {
			message.Notes = append(message.Notes, note(e))
		}
	}
	if t.Compensation != nil {
		message.Compensation = compensation(t)
	}
	if t.Delay != "" {
		message.Summary += "; it is delayed, and will be tried again: " + t.Delay
	}
	return message
}

func TicketEvent(t remedy.Ticket) *reconciliationv1.Event {
	return &reconciliationv1.Event{Payload: &reconciliationv1.Event_TicketChanged{TicketChanged: Ticket(t)}}
}

func compensation(t remedy.Ticket) *reconciliationv1.Compensation {
	c := t.Compensation
	message := &reconciliationv1.Compensation{
		State: compensationStates.Proto(c.State), Plan: Plans.Proto(c.Plan), Next: steps.Proto(c.Next()), Gate: levels.Proto(c.Gate()),
		Done: stepList(t.Steps(remedy.EntryStepDone)), ByHand: stepList(t.Steps(remedy.EntryStepByHand)), LastError: cmp.Or(c.LastError, t.Delay),
		GraceEndTime: stamp.Proto(c.GraceEnd), ExpectedTime: stamp.Proto(c.Expected), Missing: units(c.Missing),
		Refund: c.Payout.Refund.Proto(), Coupon: c.Payout.Coupon.Proto(),
	}
	if c.Payout.Refund.Amount > 0 {
		message.RefundState, message.Owed = RefundStates.Proto(c.Payout.State), Owed(c.Payout.Owed)
	}
	for i, p := range c.Proposals {
		if i == 0 {
			message.Proposal = proposal(p)
		} else {
			message.Alternatives = append(message.Alternatives, proposal(p))
		}
	}
	return message
}

func proposal(p remedy.Proposal) *reconciliationv1.Proposal {
	return &reconciliationv1.Proposal{
		Plan: Plans.Proto(p.Plan), Steps: stepList(p.Steps), Release: units(p.Taking.Holds), RemoveLines: Lines(p.Taking.Lines),
		Refund: Owed(p.Owed), Coupon: p.Coupon.Proto(),
	}
}

func units(holds []remedy.Hold) []*reconciliationv1.Units {
	return postgres.Column(remedy.ByRow(holds), func(h *remedy.Hold) *reconciliationv1.Units {
		return &reconciliationv1.Units{WarehouseId: string(h.Warehouse), Sku: string(h.SKU), Quantity: h.Units}
	})
}

func Lines(lines []order.Line) []*reconciliationv1.Line {
	return postgres.Column(lines, func(l *order.Line) *reconciliationv1.Line {
		return &reconciliationv1.Line{Sku: string(l.SKU), ListingSku: string(l.Listing), Quantity: l.Quantity}
	})
}

func stepList(list []remedy.Step) []reconciliationv1.Step {
	return postgres.Column(list, func(step *remedy.Step) reconciliationv1.Step { return steps.Proto(*step) })
}

func entry(e remedy.Entry) *reconciliationv1.HistoryEntry {
	return &reconciliationv1.HistoryEntry{
		Time: stamp.Proto(e.Time), Type: entryTypes.Proto(e.Type), Person: string(e.Person), Note: e.Note, Step: steps.Proto(e.Step), Plan: Plans.Proto(e.Plan),
		Amount: e.Amount.Proto(), FromWarehouseIds: postgres.Texts(e.From), ToWarehouseIds: postgres.Texts(e.To),
	}
}

// note words a person's decision.
func note(e remedy.Entry) string {
	what := string(e.Type)
	if e.Type == remedy.EntryPlanChanged {
		what = "chose " + string(e.Plan)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", e.Person, what, e.Note), ": ")
}
