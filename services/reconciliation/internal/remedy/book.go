package remedy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// Command is something that has happened to orders or tickets, or that someone asks for.
type Command interface {
	// needs adds what must be loaded for it.
	needs(n *Needs)
	// apply decides it. After an error the book must not be saved.
	apply(b *Book) error
}

// Needs lists what a book is loaded with, beside the policy and each order's live ticket.
type Needs struct {
	Orders   []finding.OrderKey
	Tickets  []int64
	Requests []idempotency.Key
	// Waiting is set if many compensations may be opened.
	Waiting bool
}

// NeedsOf returns what some commands need.
func NeedsOf(commands []Command) (n Needs) {
	for _, c := range commands {
		c.needs(&n)
	}
	return n
}

func (n *Needs) addTicket(id int64, key finding.OrderKey) {
	n.Tickets = append(n.Tickets, id)
	if key.Order != "" {
		n.Orders = append(n.Orders, key)
	}
}

// Book is the part of the record that some commands need, under their locks.
type Book struct {
	Policy Policy
	// Now is the database's clock.
	Now      time.Time
	Marks    map[finding.ChannelID]order.Marks
	Orders   map[finding.OrderKey]*order.Order
	Requests map[idempotency.Key]idempotency.Record
	// Untried has the open findings that could call for a compensation, and have had none.
	Untried map[finding.OrderKey][]finding.Kind
	// Waiting is how many compensations wait for their turn.
	Waiting int
	// Spent is loaded, under the policy's lock, only where a refund may be booked.
	Spent *Spent

	tickets  map[int64]*loadedTicket
	byOrder  map[finding.OrderKey][]*Ticket
	verdicts map[finding.OrderKey]order.Verdict
	changes  Changes
}

// loadedTicket remembers how a ticket was, to tell whether it has changed.
type loadedTicket struct {
	*Ticket
	state      TicketState
	form       []byte
	updateTime time.Time
}

// Changes is what a book has to store.
type Changes struct {
	Orders []JudgedOrder
	// Raised are findings that have begun or changed, and Ended those whose cause has gone.
	Raised, Ended []finding.Finding
	Tickets       []ChangedTicket
	Opened        []*Ticket
	Payouts       []BookedPayout
	Requests      []idempotency.Record
	// Tripped means that the policy has changed: its breaker has tripped.
	Tripped bool
}

// JudgedOrder is an order and its verdict.
type JudgedOrder struct {
	*order.Order
	order.Verdict
	// Open means that more may have to be done about it.
	Open bool
}

// ChangedTicket is a ticket that was loaded. Even one that reads the same may have become ready.
type ChangedTicket struct {
	*Ticket
	// NewState is set if its state has changed.
	NewState bool
}

// IsNews reports whether the ticket has just come to need a person.
func (t ChangedTicket) IsNews() bool {
	return t.NewState && (t.State == NeedsApproval || t.State == NeedsAction)
}

// BookedPayout is a payout of an order. It is Capped if no person has allowed it.
type BookedPayout struct {
	Order finding.OrderKey
	Payout
	Capped bool
}

// NewBook returns an empty book.
func NewBook(p Policy, now time.Time) *Book {
	return &Book{
		Policy: p, Now: now, Marks: map[finding.ChannelID]order.Marks{}, Orders: map[finding.OrderKey]*order.Order{},
		Requests: map[idempotency.Key]idempotency.Record{}, Untried: map[finding.OrderKey][]finding.Kind{},
		tickets: map[int64]*loadedTicket{}, byOrder: map[finding.OrderKey][]*Ticket{}, verdicts: map[finding.OrderKey]order.Verdict{},
	}
}

// PutTicket loads a ticket, unless the book has it.
func (b *Book) PutTicket(t Ticket) {
	if b.tickets[t.ID] != nil {
		return
	}
	b.tickets[t.ID] = &loadedTicket{Ticket: &t, state: t.State, form: formOf(&t), updateTime: t.UpdateTime}
	if t.Compensation != nil {
		b.byOrder[t.OrderKey] = append(b.byOrder[t.OrderKey], &t)
	}
}

// Further says what else must be loaded, given the orders and their live tickets: the orders that
// may have untried findings, and the tickets whose refund an event could show to be paid.
func (b *Book) Further() (withFindings []finding.OrderKey, tickets []int64) {
	for key, o := range b.Orders {
		if slices.ContainsFunc(repairable, func(kind finding.Kind) bool { return o.Raised[kind] != "" }) {
			withFindings = append(withFindings, key)
		}
		for _, loss := range o.Losses {
			if loss.Refund != nil && loss.Refund.Money.Amount > 0 && loss.Refund.State != order.RefundPaid && b.tickets[loss.Ticket] == nil {
				tickets = append(tickets, loss.Ticket)
			}
		}
	}
	return withFindings, tickets
}

// MayBook reports whether one of the commands could book a refund, for which Spent is needed.
func (b *Book) MayBook(commands []Command) bool {
	return slices.ContainsFunc(commands, func(command Command) bool {
		c, advances := command.(*Advance)
		if !advances || b.tickets[c.Ticket] == nil || b.tickets[c.Ticket].Compensation == nil {
			return false
		}
		now := b.tickets[c.Ticket].Compensation
		return now.State == RefundDue || now.State == Cancelling || now.State == ResumingOrder
	})
}

// Apply decides a command.
func (b *Book) Apply(c Command) error { return c.apply(b) }

// Changes brings every order, its findings and its tickets in line with one another, and returns
// what must be stored.
func (b *Book) Changes() Changes {
	for key, o := range b.Orders {
		if _, settled := b.verdicts[key]; !settled {
			b.settle(key)
		}
		b.changes.Orders = append(b.changes.Orders, JudgedOrder{Order: o, Verdict: b.verdicts[key], Open: o.IsOpen(b.live(key) != nil)})
	}
	for _, t := range b.tickets {
		b.touch(t.Ticket)
		b.changes.Tickets = append(b.changes.Tickets, ChangedTicket{Ticket: t.Ticket, NewState: t.State != t.state})
	}
	slices.SortFunc(b.changes.Tickets, func(a, b ChangedTicket) int { return cmp.Compare(a.ID, b.ID) })
	return b.changes
}

// touch moves the update time of a ticket that has changed. One that has not keeps the time, which a
// pending approval may have seen.
func (b *Book) touch(t *Ticket) {
	loaded := b.tickets[t.ID]
	if !bytes.Equal(formOf(t), loaded.form) {
		t.UpdateTime = stamp.Latest(b.Now, loaded.updateTime.Add(time.Microsecond))
	}
}

func formOf(t *Ticket) []byte {
	form, err := json.Marshal(t)
	if err != nil {
		panic(err) // only a year beyond 9999 fails, and no request can bring one
	}
	return form
}

// ticket also checks the order, since a workflow may outlive the database that its ticket was in.
func (b *Book) ticket(id int64, key finding.OrderKey) (*Ticket, error) {
	if t := b.tickets[id]; t == nil || key.Order != "" && t.OrderKey != key {
		return nil, &apierr.NotFoundError{Kind: "ticket", ID: fmt.Sprint(id)}
	}
	return b.tickets[id].Ticket, nil
}

// live returns the ticket of an order's compensation, or nil.
func (b *Book) live(key finding.OrderKey) *Ticket {
	for _, t := range b.byOrder[key] {
		if t.Compensation.Live() {
			return t
		}
	}
	return nil
}

func (b *Book) tripBreaker() { b.Policy.BreakerTripped, b.changes.Tripped = true, true }
