package order

import (
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/sku"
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
	LineCount int `json:"line_count,omitzero"`
}

// Billed is a line of an order's bill: a listing, or else a charge.
type Billed struct {
	Listing   sku.Listing `json:"listing,omitzero"`
	Charge    string      `json:"charge,omitzero"`
	Quantity  int64       `json:"quantity,omitzero"`
	Amount    int64       `json:"amount,omitzero"`
	Currency  string      `json:"currency,omitzero"`
	NotOurs   bool        `json:"not_ours,omitzero"`
	PaysLater bool        `json:"pays_later,omitzero"`
}

// bill splits the order's total over its lines, so that they add up to what the buyer pays: a
// discount lowers each, and postage and tax are a charge. A line keeps its place for good.
func (s Snapshot) bill() []Billed {
	var goods int64
	for _, line := range s.Lines {
		goods += line.Amount
	}
	total := s.Total
	if total == 0 {
		total = goods
	}
	bill := []Billed{{Charge: "charges", Amount: total}, {Charge: "shipped before the cut-over", NotOurs: true}}
	for _, line := range s.Lines {
		amount := money.Share(line.Amount, min(total, goods), goods)
		before := money.Share(amount, line.Before, line.Quantity)
		bill[0].Amount, bill[1].Amount = bill[0].Amount-amount, bill[1].Amount+before
		bill = append(bill, Billed{Listing: line.Listing, Quantity: line.Quantity - line.Before, Amount: amount - before, NotOurs: line.PlatformFulfilled})
	}
	for i := range bill {
		if bill[i].empty() {
			bill[i] = Billed{Listing: bill[i].Listing, Charge: bill[i].Charge}
		} else {
			bill[i].Currency, bill[i].PaysLater = s.Currency, s.PaysLater
		}
	}
	return bill
}

func (b Billed) empty() bool { return b.Quantity == 0 && (b.Charge == "" || b.Amount == 0) }

// reportable is false for an order that was over before the cut-over, or that has no goods.
func (s Snapshot) reportable() bool {
	return slices.ContainsFunc(s.Lines, func(line Line) bool { return line.Quantity > line.Before })
}

// Events says what has changed between two merged snapshots. before is empty for a new order.
func Events(before, after Snapshot, revision int64) (events []Event) {
	if !before.reportable() {
		if before = (Snapshot{}); !after.reportable() {
			return nil
		}
	}
	was := before.bill()
	for i, line := range after.bill() {
		switch {
		case line.empty() && (i >= len(was) || was[i].empty()):
		case !before.reportable():
			events = append(events, Event{ID: fmt.Sprint("line/", i), Type: Created, Time: after.Created, Billed: line})
		case i >= len(was) || line != was[i]:
			events = append(events, Event{ID: fmt.Sprint("line/", i, "/", revision), Type: Amended, Time: after.Updated, Billed: line})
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
	moved(Refunded, before.Refunded, after.Refunded)
	if after.Cancelled && !before.Cancelled {
		events = append(events, Event{ID: string(Cancelled), Type: Cancelled, Time: after.Updated})
	}
	return events
}
