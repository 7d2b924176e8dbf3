package remedy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// TicketState is what a ticket wants of a person.
type TicketState string

const (
	InProgress      TicketState = "in_progress"
	NeedsApproval   TicketState = "needs_approval"
	NeedsAction     TicketState = "needs_action"
	NeedsReview     TicketState = "needs_review"
	TicketApproved  TicketState = "approved"
	TicketDismissed TicketState = "dismissed"
)

// Closed reports whether a person has had the last word.
func (s TicketState) Closed() bool { return s == TicketApproved || s == TicketDismissed }

// Ticket is something for a person to allow, do or look over.
type Ticket struct {
	ID   int64        `json:"-"`
	Kind finding.Kind `json:"kind"`
	// Subject tells it from the others of its kind that are not closed.
	Subject string `json:"subject"`
	finding.OrderKey
	// Row is the one whose gate an approved repair rewrites.
	Row finding.RowKey `json:"row,omitzero"`
	// Minute is the one that the model found unusual. A verdict on the ticket labels it.
	Minute       time.Time     `json:"minute,omitzero"`
	State        TicketState   `json:"state"`
	Summary      string        `json:"summary"`
	Compensation *Compensation `json:"compensation,omitzero"`
	Notes        []string      `json:"notes,omitzero"`
	CreateTime   time.Time     `json:"-"`
	UpdateTime   time.Time     `json:"-"`
}

// Compensate opens the ticket of a compensation.
func Compensate(c Compensation, p Policy) Ticket {
	t := Ticket{Kind: c.Cause, Subject: c.Order.Subject(), OrderKey: c.Order, Compensation: &c}
	t.Update(p)
	return t
}

// Update brings a compensation's ticket in line with it.
func (t *Ticket) Update(p Policy) {
	c := t.Compensation
	if c == nil || t.State.Closed() {
		return
	}
	// A freeze is needless once the order is cancelled or let go.
	byHand := slices.DeleteFunc(slices.Clone(c.ByHand), func(s Step) bool {
		return s == FreezeOrder && (c.Did(CancelOrder) || !slices.Contains(c.steps(), s))
	})
	var now string
	switch next := c.Next(); {
	case c.Trouble != "":
		t.State, now = NeedsAction, c.Trouble+"; approve to try again"
	case c.gate() != "" && p.mode(c.gate()) == Off:
		t.State, now = NeedsAction, fmt.Sprintf("the policy has %s off, so %s is not taken", c.gate(), next)
	case next != "" && !c.allowed(p):
		t.State, now = NeedsApproval, fmt.Sprintf("%s needs approval", next)
	case c.Live():
		t.State, now = InProgress, fmt.Sprintf("the plan is %s", c.Plan)
	case c.Plan == Dismissed:
		t.State, now = TicketDismissed, "dismissed"
	case c.Plan == Exchange || c.Plan == LateShipment:
		t.State, now = NeedsAction, fmt.Sprintf("its stock is released: place a new order for the %s", c.Plan)
	case len(byHand) > 0:
		t.State, now = NeedsAction, fmt.Sprintf("the plan is %s", c.Plan)
	default:
		t.State, now = NeedsReview, fmt.Sprintf("the plan %s is done", c.Plan)
	}
	if len(byHand) > 0 {
		now += fmt.Sprintf("; do by hand: %s", byHand)
	}
	if c.Refund.Amount > 0 {
		now += "; the refund is " + c.Refund.String()
	}
	t.Summary = c.Why + "; " + strings.ReplaceAll(now, "_", " ")
}

// Approve allows what the ticket waits for, or closes it as right.
func (t *Ticket) Approve(p Policy) error {
	switch c := t.Compensation; {
	case t.State.Closed():
		return &TicketError{Ticket: *t, Why: "it is closed"}
	case c == nil || !c.Live():
		t.State = TicketApproved
	case c.Trouble != "":
		c.Trouble = ""
	case c.gate() != "" && p.mode(c.gate()) != Off:
		c.Approved = append(c.Approved, c.gate())
	default:
		return &TicketError{Ticket: *t, Why: "it waits for no approval"}
	}
	t.Update(p)
	return nil
}

// Dismiss stops a compensation, or closes the ticket as a false alarm.
func (t *Ticket) Dismiss(p Policy) error {
	switch c := t.Compensation; {
	case t.State.Closed():
		return &TicketError{Ticket: *t, Why: "it is closed"}
	case c == nil || !c.Live():
		t.State = TicketDismissed
	case c.Begun == ReleaseStock:
		return &TicketError{Ticket: *t, Why: "its stock is being released; look at it again"}
	case c.Booked && c.Trouble == "":
		return &TicketError{Ticket: *t, Why: "its refund is booked, and is being paid"}
	default:
		c.Plan = Dismissed
		c.giveUp()
	}
	t.Update(p)
	return nil
}

// ChangePlan chooses what the buyer gets, up to the refund.
func (t *Ticket) ChangePlan(plan Plan, p Policy) error {
	switch c := t.Compensation; {
	case t.State.Closed() || c == nil || !c.changeable():
		return &TicketError{Ticket: *t, Why: "it has no plan to change"}
	case c.Booked:
		return &TicketError{Ticket: *t, Why: "its refund is booked"}
	default:
		c.Plan, c.Approved = plan, append(c.Approved, freezes, refunds)
		c.giveUp()
	}
	t.Update(p)
	return nil
}

// TicketError reports a decision that comes too late, or that the ticket does not ask for.
type TicketError struct {
	Ticket Ticket
	Why    string
}

func (e *TicketError) state() string { return strings.ToUpper(string(e.Ticket.State)) }

func (e *TicketError) Error() string {
	return fmt.Sprintf("ticket %d is %s: %s", e.Ticket.ID, e.state(), e.Why)
}

func (e *TicketError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION, apierr.Metadata{"state": e.state()}
}
