package order

import (
	"fmt"
	"slices"
	"time"
)

// EventType is a name of reconciliation's EventType.
type EventType string

const (
	Created   EventType = "order_created"
	Amended   EventType = "order_amended"
	Paid      EventType = "order_paid"
	Cancelled EventType = "order_cancelled"
	Refunded  EventType = "refunded"
)

// Event is a change, as reconciliation is told of it. Its JSON form is stored.
type Event struct {
	ID   string    `json:"id"`
	Type EventType `json:"type"`
	Time time.Time `json:"time"`
	Billed
	LineCount  int      `json:"line_count,omitzero"`
	RefundedBy Refunder `json:"refunded_by,omitzero"`
	BalanceDue bool     `json:"balance_due,omitzero"`
}

// Refunder is a name of reconciliation's Refunder.
type Refunder string

func (s Snapshot) refunder() Refunder {
	if s.PlatformRefunds {
		return "platform"
	}
	return "seller"
}

// reportable is false for an order that was over before the cut-over, that has no goods, or
// that has never been read whole.
func (s Snapshot) reportable() bool {
	return !s.Provisional && slices.ContainsFunc(s.Lines, func(line Line) bool { return line.Quantity > line.Before })
}

// amendmentID sorts by revision where it can, since that decides between two of the same second.
func (s Snapshot) amendmentID(line int, revision int64) string {
	if s.Itemised {
		return fmt.Sprintf("line/%d/%09d", line, revision)
	}
	return fmt.Sprint("line/", line, "/", revision)
}

// Events says what has changed between two merged snapshots. before is empty for a new order.
func Events(before, after Snapshot, revision int64) (events []Event) {
	if !before.reportable() {
		before = Snapshot{}
	}
	if !before.reportable() && !after.reportable() {
		return nil
	}
	was, isNew := before.bill(), !before.reportable()
	for i, line := range after.bill() {
		switch {
		case line.empty() && (i >= len(was) || was[i].empty()):
		case isNew:
			events = append(events, Event{ID: fmt.Sprint("line/", i), Type: Created, Time: after.Created, Billed: line})
		case i >= len(was) || line != was[i]:
			events = append(events, Event{ID: after.amendmentID(i, revision), Type: Amended, Time: after.Updated, Billed: line})
		}
	}
	for i := range events {
		if events[i].Type == Created {
			events[i].LineCount = len(events)
		}
	}
	moved := func(kind EventType, from, to int64) {
		if to > from {
			events = append(events, Event{ID: fmt.Sprint(kind, "/", to), Type: kind, Time: after.Updated, Billed: Billed{Amount: to - from, Currency: after.Currency}})
		}
	}
	moved(Paid, before.Received, after.Received)
	for i := range events {
		events[i].BalanceDue = after.BalanceDue
	}
	moved(Refunded, before.refunded(), after.refunded())
	if after.Cancelled && !before.Cancelled {
		events = append(events, Event{ID: string(Cancelled), Type: Cancelled, Time: after.Updated, RefundedBy: after.refunder()})
	}
	return events
}
