package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
)

// ticketRow is what each statement that reads tickets returns.
type ticketRow = struct {
	ID                     int64
	Ticket                 remedy.Ticket
	CreateTime, UpdateTime time.Time
	Delay                  string
}

func toTicket[R ~ticketRow](r R) remedy.Ticket {
	row := ticketRow(r)
	t := row.Ticket
	t.ID, t.CreateTime, t.UpdateTime, t.Delay = row.ID, row.CreateTime, row.UpdateTime, row.Delay
	return t
}

// nextRun is what a ticket's runs are started by. It is zero unless the ticket has a live compensation.
type nextRun struct {
	takesTurn bool
	// readyTime is zero while the next step needs a person.
	readyTime time.Time
}

func (c *change) nextRunOf(t *remedy.Ticket) (next nextRun) {
	if !t.Compensation.Live() {
		return next
	}
	next.takesTurn = t.Compensation.Next().TakesTurn()
	from, ready := t.Compensation.Ready(c.policy)
	if ready {
		next.readyTime = cmp.Or(from, c.now)
	}
	return next
}

// queueOpenTickets adds tickets, and gives those that were not there already their ids.
func (c *change) queueOpenTickets(batch *pgx.Batch, tickets []*remedy.Ticket) {
	for _, t := range tickets {
		next := c.nextRunOf(t)
		params := sqlc.OpenTicketParams{
			Ticket: *t, Subject: t.Subject, Kind: string(t.Kind),
			Live: t.Compensation.Live(), ReadyTime: next.readyTime, TakesTurn: next.takesTurn,
		}
		postgres.QueueRows(batch, queries.OpenTicket, params, func(row sqlc.OpenTicketRow) {
			*t = toTicket(row)
			c.events = append(c.events, wire.TicketEvent(*t))
		})
	}
}

func (c *change) queueSaveTickets(batch *pgx.Batch, tickets []remedy.ChangedTicket) {
	for _, t := range tickets {
		next := c.nextRunOf(t.Ticket)
		params := sqlc.SaveTicketParams{
			ID: t.ID, Ticket: *t.Ticket, UpdateTime: t.UpdateTime, IsNews: t.IsNews(),
			Live: t.Compensation.Live(), ReadyTime: next.readyTime, TakesTurn: next.takesTurn,
		}
		if t.Compensation != nil {
			params.CompensationState = string(t.Compensation.State)
		}
		postgres.Queue(batch, queries.SaveTicket, params)
		if t.NewState {
			c.events = append(c.events, wire.TicketEvent(*t.Ticket))
		}
	}
}

func (s *Store) Ticket(ctx context.Context, id int64) (remedy.Ticket, error) {
	row, err := queries.GetTicket(ctx, s.db.Keyed, id)
	return toTicket(row), postgres.IfNoRows(err, &apierr.NotFoundError{Kind: "ticket", ID: fmt.Sprint(id)})
}

func (s *Store) Tickets(ctx context.Context, p page.Page[int64], f Filter) (feed.Listed[remedy.Ticket], error) {
	params := sqlc.ListTicketsParams{
		Filtered: f != Filter{}, State: f.State, ChannelID: string(f.Channel), OrderID: string(f.Order), OpenOnly: f.OpenOnly,
		After: p.After, MaxRows: int64(p.Limit()),
	}
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListTickets, params, toTicket)
}

// Live returns the tickets of the compensations that may still act, oldest first.
func (s *Store) Live(ctx context.Context) ([]remedy.Ticket, error) {
	rows, err := queries.ListLive(ctx, s.db.Keyed)
	return postgres.Convert(rows, toTicket), err
}

// TicketsOf returns every ticket that some orders have had.
func (s *Store) TicketsOf(ctx context.Context, orders []finding.OrderKey) ([]remedy.Ticket, error) {
	rows, err := queries.ListOfSubjects(ctx, s.db.Keyed, subjectsOf(orders))
	return postgres.Convert(rows, toTicket), err
}
