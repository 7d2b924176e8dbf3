package remedy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Method is the call that a decision came by.
type Method string

const (
	ApproveTicket Method = "ApproveTicket"
	DismissTicket Method = "DismissTicket"
	ChangePlan    Method = "ChangePlan"
)

// Decision is what a person asks for. Its JSON form is hashed.
type Decision struct {
	Note string `json:"note,omitzero"`
	Plan Plan   `json:"plan,omitzero"`
	// Refund is entered in place of an amount that is in doubt.
	Refund money.Money `json:"refund,omitzero"`
}

// Decide makes a person's decision, once for its request id.
type Decide struct {
	Ticket int64
	// Order is that of the ticket's compensation, if it has one.
	Order     finding.OrderKey
	RequestID string
	Person    caller.ID
	Method    Method
	Decision
	// Seen is the update time of the ticket that the person looked at, if they say.
	Seen time.Time

	// Result is the ticket as the decision left it.
	Result   Ticket
	Replayed bool
}

// firstResult keeps the update time too, since a later one would let a repeat's caller approve
// changes that it has not seen.
type firstResult struct {
	Ticket     Ticket    `json:"ticket"`
	UpdateTime time.Time `json:"update_time"`
}

func (c *Decide) key() idempotency.Key {
	return idempotency.Key{Target: fmt.Sprint(c.Ticket), RequestID: c.RequestID}
}

func (c *Decide) needs(n *Needs) {
	n.addTicket(c.Ticket, c.Order)
	n.Requests = append(n.Requests, c.key())
}

func (c *Decide) apply(b *Book) error {
	t, err := b.ticket(c.Ticket, c.Order)
	if err != nil {
		return err
	}
	hash, err := idempotency.HashOf(string(c.Method), c.Decision)
	if err != nil {
		return err
	}
	record, seen := b.Requests[c.key()]
	if seen {
		return c.replay(t, record, hash)
	}
	if err := c.decide(b, t); err != nil {
		return err
	}
	b.settle(c.Order)
	b.touch(t)
	c.Result, c.Replayed = *t, false
	record, err = idempotency.Remember(c.key(), hash, firstResult{Ticket: *t, UpdateTime: t.UpdateTime})
	b.changes.Requests = append(b.changes.Requests, record)
	return err
}

func (c *Decide) replay(t *Ticket, record idempotency.Record, hash idempotency.Hash) error {
	first, err := idempotency.Replay[firstResult](record, hash)
	c.Result, c.Replayed = *t, true
	if first != nil {
		c.Result = first.Ticket
		c.Result.ID, c.Result.CreateTime, c.Result.UpdateTime = t.ID, t.CreateTime, first.UpdateTime
	}
	return err
}

func (c *Decide) decide(b *Book, t *Ticket) error {
	switch {
	case !c.Seen.IsZero() && !c.Seen.Equal(t.UpdateTime):
		return &apierr.StaleError{Field: "seen_update_time", Seen: c.Seen.UTC().Format(time.RFC3339Nano), Current: t.UpdateTime.UTC().Format(time.RFC3339Nano)}
	case t.State.Closed():
		return t.refuse("it is closed")
	}
	entry := Entry{Type: entryTypes[c.Method], Person: c.Person, Note: c.Note, Plan: c.Plan, Amount: c.Refund}
	var err error
	switch {
	case !t.Compensation.Live():
		err = t.close(c.Method, c.Refund)
	case c.Method == ApproveTicket:
		err = b.casework(t).approve(c.Refund)
	case c.Method == DismissTicket:
		err = b.casework(t).dismiss()
	default:
		err = b.casework(t).changePlan(c.Plan)
	}
	if err == nil {
		b.record(t, entry)
	}
	return err
}

var entryTypes = map[Method]EntryType{ApproveTicket: EntryApproved, DismissTicket: EntryDismissed, ChangePlan: EntryPlanChanged}

// close gives the last word on a ticket that has nothing left to do.
func (t *Ticket) close(method Method, entered money.Money) error {
	switch {
	case method == ChangePlan:
		return t.refuse("it has no plan to change")
	case entered.Currency != "":
		return t.refuse("it has no refund to book")
	case method == ApproveTicket:
		t.State = TicketApproved
	default:
		t.State = TicketDismissed
	}
	return nil
}

// approve allows what the ticket said that approval would do.
func (k *casework) approve(entered money.Money) error {
	if err := k.checkEntered(entered); err != nil {
		return err
	}
	switch {
	case k.State == Replacing:
		k.ticket.State = TicketApproved
	case k.State == RefundFailed && k.unreported() != k.Payout.Refund:
		return k.ticket.refuse(fmt.Sprintf("part of its refund is reported, and another try would pay all of it: pay the other %s by hand, and report that", k.unreported()))
	case k.State == RefundFailed:
		k.setRefund(order.RefundBooked, "")
	case k.State == InDoubt, k.waitHasGrown():
		k.Consent = k.consentTo(refunds, k.proposal(), entered)
	case k.State.hasFailed():
	case k.Gate() != "" && k.book.Policy.mode(k.Gate()) != Off:
		k.Consent = k.consentTo(k.Gate(), k.proposal(), entered)
	default:
		return k.ticket.refuse("it waits for no approval")
	}
	k.fire(approved)
	return nil
}

func (k *casework) checkEntered(entered money.Money) error {
	owed := k.proposal().Owed
	switch {
	case entered.Currency == "" && k.State == InDoubt && owed.Doubt != "":
		return apierr.Invalid("refund", "is needed, since %s", owed.Doubt.Explain())
	case entered.Currency == "":
		return nil
	case k.Gate() != refunds && k.State != InDoubt:
		return apierr.Invalid("refund", "is not asked for: the ticket waits for no approval of one")
	case owed.Doubt == "" && entered.Amount == owed.Total.Amount && (entered.Amount == 0 || entered == owed.Total):
		return nil
	case owed.Doubt == "":
		return apierr.Invalid("refund", "may be entered only where the amount is in doubt, and this plan's is %s", money.Format(owed.Total.Amount, entered.Currency))
	}
	if err := k.order.CheckRefund(entered); err != nil {
		return apierr.Invalid("refund", "%v", err)
	}
	return nil
}

func (k *casework) consentTo(level Level, p Proposal, entered money.Money) Consent {
	return Consent{
		Level: level, Units: totalOf(p.Taking.Holds), MaxRefund: max(p.Owed.Total.Amount, entered.Amount), MaxCoupon: p.Coupon.Amount,
		Entered: entered, Reported: k.refundsReported(), Expected: k.Expected,
	}
}

func (k *casework) dismiss() error {
	step := k.State.UnderWay()
	if !k.fire(dismissed) {
		return k.ticket.refuse(fmt.Sprintf("the step %s is under way; look at it again", words(step)))
	}
	k.Plan = Dismissed
	return nil
}

// changePlan chooses a plan, and approves what its proposal says.
func (k *casework) changePlan(plan Plan) error {
	open := k.openPlans()
	switch {
	case k.Payout.State != "":
		return k.ticket.refuse("its refund is booked")
	case len(open) == 0:
		return k.ticket.refuse("it has no plan to change")
	case !slices.Contains(open, plan):
		return k.ticket.refuse("no whole line of the order would be left to ship")
	}
	k.Plan, k.Consent = plan, k.consentTo(refunds, k.proposalOf(plan), money.Money{})
	switch {
	case k.State == FreezeFailed: // it may have happened, so it is left for a person to check
		k.record(Entry{Type: EntryStepByHand, Step: FreezeOrder})
		k.fire(replanned)
	case !plan.replaces():
		k.fire(replanned)
	}
	return nil
}

func (t *Ticket) refuse(why string) error { return &TicketError{ID: t.ID, State: t.State, Why: why} }

// TicketError reports a decision that comes too late, or that the ticket does not ask for.
type TicketError struct {
	ID    int64
	State TicketState
	Why   string
}

func (e *TicketError) state() string { return strings.ToUpper(string(e.State)) }

func (e *TicketError) Error() string {
	return fmt.Sprintf("ticket %d is %s: %s", e.ID, e.state(), e.Why)
}

func (e *TicketError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION, apierr.Metadata{"state": e.state()}
}
