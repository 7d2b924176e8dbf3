// Package unreadable makes findings of the payment and refund events that were rejected, and knows their corrections.
package unreadable

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// MaxOpen is how many open findings a source gets for single events. One more stands for all others.
const MaxOpen = 100

// The names of a finding's evidence. They are stored, and a correction is known by them.
const (
	sourceKey    = "source"
	idKey        = "event id"
	typeKey      = "event type"
	referenceKey = "reference"
	timeKey      = "event time"
	textKey      = "text"
)

// Payment is what could be made out of a payment or refund event. Only its source, cause and text are sure to be there.
type Payment struct {
	Source    order.SourceID
	Order     finding.OrderKey
	ID        string
	Type      order.Type
	Reference string
	Time      time.Time

	Cause, Text string
}

// Finding is the same for each try at sending one event.
func (p Payment) Finding() finding.Finding {
	what := "payment"
	if p.Type == order.Refunded {
		what = "refund"
	}
	evidence := finding.Evidence{
		sourceKey: string(p.Source), idKey: p.ID, typeKey: string(p.Type), referenceKey: p.Reference, timeKey: moment(p.Time), textKey: p.Text,
	}
	maps.DeleteFunc(evidence, func(_, value string) bool { return value == "" })
	identity := cmp.Or(p.ID, fmt.Sprintf("%x", sha256.Sum256([]byte(p.Text))))
	return finding.Finding{
		Kind: finding.PaymentUnreadable, Subject: finding.Subject(string(p.Source), p.Order.Subject(), identity), OrderKey: p.Order,
		Summary: fmt.Sprintf("a %s event from %s could not be read: %s", what, p.Source, p.Cause), Evidence: evidence,
	}
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// Overflow stands for the events of a source that got no finding of their own.
func Overflow(source order.SourceID) finding.Finding {
	return finding.Finding{
		Kind: finding.PaymentUnreadable, Subject: string(source), Evidence: finding.Evidence{sourceKey: string(source)},
		Summary: fmt.Sprintf("more than %d payment or refund events from %s could not be read: correct those in its dead letters, and then dismiss this", MaxOpen, source),
	}
}

// Admit returns the findings to raise for a source's new ones, given the subjects of those that are open.
func Admit(source order.SourceID, open []string, fresh []finding.Finding) (admitted []finding.Finding, overflows bool) {
	known := map[string]bool{}
	for _, subject := range open {
		known[subject] = true
	}
	delete(known, Overflow(source).Subject)
	raised := map[string]bool{}
	for _, f := range fresh {
		switch {
		case raised[f.Subject]:
		case !known[f.Subject] && len(known) >= MaxOpen:
			overflows = true
		default:
			known[f.Subject], raised[f.Subject] = true, true
			admitted = append(admitted, f)
		}
	}
	return admitted, overflows
}

// IsCorrected reports whether one of some events is the one that a finding is about. Another payment of the same order is not.
func IsCorrected(f finding.Finding, events []order.Event) bool {
	return slices.ContainsFunc(events, func(e order.Event) bool { return corrects(e, f) })
}

func corrects(e order.Event, f finding.Finding) bool {
	switch {
	case !e.Type.MovesMoney():
		return false
	case f.Channel != "" && f.Channel != e.Order.Channel, f.Order != "" && f.Order != e.Order.Order:
		return false
	case f.Evidence[sourceKey] == string(e.Source) && f.Evidence[idKey] == e.ID:
		return true
	case f.Order == "" || f.Evidence[typeKey] != string(e.Type):
		return false
	case f.Evidence[referenceKey] != "":
		return f.Evidence[referenceKey] == ReferenceOf(e.Type, e.Payment, e.Refund)
	default:
		return f.Evidence[idKey] == "" && f.Evidence[timeKey] == moment(e.Time)
	}
}

// ReferenceOf picks the reference that is an event's own. A refund may also name its payment.
func ReferenceOf(kind order.Type, payment, refund string) string {
	if kind == order.Refunded {
		return refund
	}
	return payment
}
