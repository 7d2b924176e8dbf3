package remedy

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/money"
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
	History      []Entry       `json:"history,omitzero"`
	CreateTime   time.Time     `json:"-"`
	UpdateTime   time.Time     `json:"-"`
	// Delay says why its next step has not run although it may. It is tried again by itself.
	Delay string `json:"-"`
}

// Entry is one thing that has happened to a ticket.
type Entry struct {
	Time time.Time `json:"time"`
	Type EntryType `json:"type"`
	// Person is empty for what Tallyport has done by itself.
	Person caller.ID `json:"person,omitzero"`
	// Note is a person's, or the cause of a failure.
	Note   string                `json:"note,omitzero"`
	Step   Step                  `json:"step,omitzero"`
	Plan   Plan                  `json:"plan,omitzero"`
	Amount money.Money           `json:"amount,omitzero"`
	From   []finding.WarehouseID `json:"from,omitzero"`
	To     []finding.WarehouseID `json:"to,omitzero"`
}

// EntryType is what an entry records.
type EntryType string

const (
	EntryApproved       EntryType = "approved"
	EntryDismissed      EntryType = "dismissed"
	EntryPlanChanged    EntryType = "plan_changed"
	EntryStepDone       EntryType = "step_done"
	EntryStepByHand     EntryType = "step_by_hand"
	EntryStepFailed     EntryType = "step_failed"
	EntryRefundBooked   EntryType = "refund_booked"
	EntryRefundReported EntryType = "refund_reported"
	EntryMoved          EntryType = "moved"
	EntrySpared         EntryType = "spared"
	EntryWithdrawn      EntryType = "withdrawn"
)

// Steps returns the steps that have an entry of a type, each once.
func (t *Ticket) Steps(with EntryType) (steps []Step) {
	for _, e := range t.History {
		if e.Type == with && !slices.Contains(steps, e.Step) {
			steps = append(steps, e.Step)
		}
	}
	return steps
}

// last returns the latest entry of a type, or nil.
func (t *Ticket) last(of EntryType) *Entry {
	for i := range slices.Backward(t.History) {
		if t.History[i].Type == of {
			return &t.History[i]
		}
	}
	return nil
}

// Key is the idempotency key of a step. Those that give the buyer something depend on the order
// alone, so that not even a ticket that is opened again after a restore could give it twice.
func (t *Ticket) Key(step Step) string {
	number := t.ID
	switch step {
	case PayRefund:
		number = int64(t.Compensation.Payout.Number)
	case GiveCoupon:
		number = 0
	}
	return fmt.Sprintf("tallyport-%s-%.12x", step, sha256.Sum256(fmt.Appendf(nil, "%s\t%d", t.OrderKey.Subject(), number)))
}
