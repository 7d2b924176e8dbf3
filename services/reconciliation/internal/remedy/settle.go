package remedy

import (
	"slices"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// maxWaiting is how many compensations may wait for their turn. Any more wait for a person.
const maxWaiting = 5000

// repairable are the findings about one order that can call for a compensation.
var repairable = []finding.Kind{finding.CancelledButReserved, finding.PaidAfterExpiry}

// settle lets an order's compensation follow its record, judges the order, and starts or calls off
// a compensation by its findings.
func (b *Book) settle(key finding.OrderKey) {
	o := b.Orders[key]
	if o == nil {
		return
	}
	for _, t := range b.byOrder[key] {
		b.casework(t).settle()
	}
	b.judge(o)

	if t := b.live(key); t != nil && slices.Contains(repairable, t.Kind) && o.Raised[t.Kind] == "" && !t.hasTried(CancelOrder) {
		k := b.casework(t)
		k.letGo(calledOff)
		k.settle()
	}
	for _, kind := range b.Untried[key] {
		if c := b.calledFor(o, kind); c != nil && b.live(key) == nil {
			b.open(key, kind, c)
		}
	}
	for _, t := range b.byOrder[key] {
		t.describe(b.Policy)
	}
}

// judge notes the findings that have begun, changed or ended.
func (b *Book) judge(o *order.Order) {
	verdict, before := o.Judge(b.Marks[o.Key.Channel], b.Policy.PaymentWindow), o.Raised
	b.verdicts[o.Key], o.Raised = verdict, nil
	if len(verdict.Findings) > 0 {
		o.Raised = map[finding.Kind]string{}
	}
	for _, f := range verdict.Findings {
		o.Raised[f.Kind] = f.Summary
		if before[f.Kind] != f.Summary {
			b.changes.Raised = append(b.changes.Raised, f)
		}
		if before[f.Kind] == "" && slices.Contains(repairable, f.Kind) {
			b.Untried[o.Key] = append(b.Untried[o.Key], f.Kind)
		}
	}
	for kind := range before {
		if o.Raised[kind] == "" {
			b.changes.Ended = append(b.changes.Ended, finding.Finding{Kind: kind, Subject: o.Key.Subject()})
		}
	}
}

// calledFor returns the compensation that one of an order's findings calls for, if any.
func (b *Book) calledFor(o *order.Order, kind finding.Kind) *Compensation {
	switch {
	case o.Raised[kind] == "" || o.Reservation == nil:
		return nil
	case kind == finding.CancelledButReserved && b.Policy.Repair != Off:
		return &Compensation{State: Unwanted, Plan: Release, Reason: o.Raised[kind]}
	case kind == finding.PaidAfterExpiry && o.Reservation.TooLate && b.Policy.Refund != Off && len(o.Losses) == 0 && !isWithdrawn(o, kind):
		return &Compensation{State: Released, Plan: Refund, Reason: o.Raised[kind]}
	default:
		return nil
	}
}

func (b *Book) open(key finding.OrderKey, cause finding.Kind, c *Compensation) *Ticket {
	c.Overflow = b.Waiting >= maxWaiting
	b.Waiting++
	t := &Ticket{Kind: cause, Subject: key.Subject(), OrderKey: key, Compensation: c}
	b.byOrder[key] = append(b.byOrder[key], t)
	b.changes.Opened = append(b.changes.Opened, t)
	b.casework(t).settle()
	return t
}
