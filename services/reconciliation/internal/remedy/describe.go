package remedy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// maxNamed is how many stock rows a summary names.
const maxNamed = 5

func words[T ~string](name T) string { return strings.ReplaceAll(string(name), "_", " ") }

func list[T ~string](names []T) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}

// describe gives a compensation's ticket its state, unless a person has closed it, and its summary.
func (t *Ticket) describe(p Policy) {
	c := t.Compensation
	state, now := t.standing(p)
	if !t.State.Closed() {
		t.State = state
	}
	parts := []string{c.Reason}
	if move := t.last(EntryMoved); move != nil {
		parts = append(parts, fmt.Sprintf("the order was moved from %s to %s", list(move.From), list(move.To)))
	}
	if t.last(EntryWithdrawn) != nil {
		parts = append(parts, "the order was cancelled by someone else")
	}
	parts = append(parts, now)
	if c.Payout.Refund.Amount > 0 {
		parts = append(parts, fmt.Sprintf("the refund of %s %s", c.Payout.Refund, refundWords[c.Payout.State]))
	}
	if byHand := t.ByHand(); len(byHand) > 0 {
		parts = append(parts, "do by hand: "+words(list(byHand)))
	}
	if slices.Contains(t.ByHand(), RemoveLines) {
		parts = append(parts, "the lines to remove are "+nameLines(c.Taking.Lines))
	}
	t.Summary = strings.Join(parts, "; ")
}

func nameLines(lines []order.Line) string {
	names := make([]string, len(lines))
	for i, line := range lines {
		names[i] = line.String()
	}
	return list(names)
}

var refundWords = map[order.RefundState]string{
	order.RefundBooked: "is booked, and not paid yet",
	order.RefundPaid:   "is paid",
	order.RefundFailed: "has failed, and is not known to be paid",
	order.RefundByHand: "is not paid yet: report it once it is",
}

// standing is what the ticket wants of a person, and why.
func (t *Ticket) standing(p Policy) (TicketState, string) {
	c := t.Compensation
	switch {
	case c.State.hasFailed():
		return NeedsAction, fmt.Sprintf("%s failed: %s; approve to try again", words(c.Next()), c.LastError)
	case c.State == InDoubt && c.proposal().Owed.Doubt != "":
		return NeedsAction, "no refund was booked, since " + c.proposal().Owed.Doubt.Explain() + "; approve with the amount to refund"
	case c.State == InDoubt:
		return NeedsAction, "the record now proves the refund; approval will " + c.explain()
	case c.State == Replacing:
		return NeedsAction, fmt.Sprintf("its stock is released: place a new order for the %s", words(c.Plan))
	case c.waitHasGrown():
		return NeedsAction, c.explainWait() + "; approve to go on waiting, or change the plan"
	case c.Gate() != "" && p.mode(c.Gate()) == Off && !c.waitsForStock():
		return NeedsAction, fmt.Sprintf("the policy has %s off, so %s is not taken", c.Gate(), words(c.Next()))
	case !c.isAllowed(p) && c.Gate() == freezes:
		return NeedsApproval, "approval will freeze the order; the plan is then to " + c.explain()
	case !c.isAllowed(p) && p.mode(c.Gate()) != Off:
		return NeedsApproval, "approval will " + c.explain()
	case c.Live() && len(c.Proposals) > 0:
		return InProgress, "the plan is to " + c.explain()
	case c.Live():
		return InProgress, fmt.Sprintf("the step %s is under way", words(c.Next()))
	case c.Plan == Dismissed:
		return TicketDismissed, "dismissed"
	case len(t.ByHand()) > 0:
		return NeedsAction, fmt.Sprintf("the plan is %s", words(c.Plan))
	default:
		return NeedsReview, fmt.Sprintf("the plan %s is done", words(c.Plan))
	}
}

// explain words all that the current proposal will do.
func (c *Compensation) explain() string {
	p := c.proposal()
	var deeds []string
	for _, step := range p.Steps {
		switch step {
		case ReleaseStock:
			deeds = append(deeds, "release "+c.nameTaking())
		case CancelOrder:
			deeds = append(deeds, "cancel the order")
		case RemoveLines:
			deeds = append(deeds, "take those units off the order and let the rest ship")
		case PayRefund:
			deeds = append(deeds, c.explainRefund())
		case GiveCoupon:
			deeds = append(deeds, "give a coupon of "+p.Coupon.String())
		}
	}
	switch {
	case p.Plan == LateShipment && !c.HoldsStock():
		deeds = append(deeds, "leave a new order for the late shipment to a person")
	case p.Plan == LateShipment && !c.Expected.IsZero():
		deeds = append(deeds, "keep the order frozen for a late shipment: its goods are due by "+date(c.Expected))
	case p.Plan == LateShipment:
		deeds = append(deeds, "keep the order frozen for a late shipment")
	case p.Plan == Exchange:
		deeds = append(deeds, "leave the exchange to a person")
	case p.Plan != Release && !slices.Contains(p.Steps, PayRefund):
		deeds = append(deeds, "refund nothing, since nothing is owed")
	}
	return strings.Join(deeds, ", ")
}

func (c *Compensation) explainWait() string {
	if c.Expected.IsZero() {
		return fmt.Sprintf("its goods were due by %s, and are no longer expected", date(c.Consent.Expected))
	}
	return fmt.Sprintf("its goods were due by %s, and are now due by %s", date(c.Consent.Expected), date(c.Expected))
}

func date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func (c *Compensation) explainRefund() string {
	owed := c.proposal().Owed
	switch {
	case owed.Doubt != "" && c.Consent.Entered.Currency != "":
		return fmt.Sprintf("refund the %s that a person has entered", c.Consent.Entered)
	case owed.Doubt != "":
		return "refund only an amount that a person enters, since " + owed.Doubt.Explain()
	case owed.Explain() != "":
		return fmt.Sprintf("refund %s (%s)", owed.Total, owed.Explain())
	default:
		return "refund " + owed.Total.String()
	}
}

func (c *Compensation) nameTaking() string {
	holds := c.proposal().Taking.Holds
	if !c.HoldsStock() {
		holds = c.Taking.Holds
	}
	holds = ByRow(holds)
	var names []string
	for _, h := range holds[:min(len(holds), maxNamed)] {
		names = append(names, fmt.Sprintf("%d x %s in %s", h.Units, h.SKU, h.Warehouse))
	}
	switch {
	case len(holds) == 0:
		return "its stock"
	case len(holds) > maxNamed:
		names = append(names, fmt.Sprintf("%d more units", unitsOf(holds[maxNamed:])))
	}
	return strings.Join(names, " and ")
}

// ByHand returns the steps that a person has yet to take.
func (t *Ticket) ByHand() []Step {
	c, steps := t.Compensation, t.Steps(EntryStepByHand)
	// A freeze is needless once the order is cancelled or let go.
	freezeIsOver := t.hasTried(CancelOrder) || t.hasTried(UnfreezeOrder) || c.Plan == Fulfil || c.Plan == Dismissed || c.Plan == Release
	return slices.DeleteFunc(steps, func(step Step) bool {
		return step == FreezeOrder && freezeIsOver || step == PayRefund && c.Payout.State == order.RefundPaid
	})
}
