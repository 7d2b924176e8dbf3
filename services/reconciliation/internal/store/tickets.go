package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
)

func scanTicket(row pgx.CollectableRow) (t remedy.Ticket, err error) {
	var text []byte
	err = row.Scan(&t.ID, &text, &t.CreateTime, &t.UpdateTime, &t.Delay)
	return t, cmp.Or(err, json.Unmarshal(text, &t))
}

// columns are the ticket, and what its runs are started by.
func (c *change) columns(t *remedy.Ticket) []any {
	var takesTurn bool
	var readyTime pgtype.Timestamptz
	if compensation := t.Compensation; compensation.Live() {
		takesTurn = compensation.Next().TakesTurn()
		if from, ready := compensation.Ready(c.policy); ready {
			readyTime = postgres.Time(cmp.Or(from, c.now))
		}
	}
	return []any{t, t.Compensation.Live(), readyTime, takesTurn}
}

// queueOpen adds tickets, and gives those that were not there already their ids.
func (c *change) queueOpen(batch *pgx.Batch, tickets []*remedy.Ticket) {
	for _, t := range tickets {
		keep := func(stored remedy.Ticket) {
			*t = stored
			c.events = append(c.events, wire.TicketEvent(stored))
		}
		postgres.QueueSelect(batch, scanTicket, keep, queries.Get("open_ticket"), c.columns(t)...)
	}
}

func (s *Store) Ticket(ctx context.Context, id int64) (remedy.Ticket, error) {
	return postgres.One(ctx, s.db.Keyed, scanTicket, &apierr.NotFoundError{Kind: "ticket", ID: fmt.Sprint(id)}, queries.Get("get_ticket"), id)
}

func (s *Store) Tickets(ctx context.Context, p page.Page[int64], f Filter) (feed.Listed[remedy.Ticket], error) {
	return feed.List(ctx, s.db.Reports, scanTicket, queries.Get("list_tickets"), p.After, f.State, f.Channel, f.Order, p.Limit(), f.OpenOnly, f != Filter{})
}

// Live returns the tickets of the compensations that may still act, oldest first.
func (s *Store) Live(ctx context.Context) ([]remedy.Ticket, error) {
	return postgres.Select(ctx, s.db.Keyed, scanTicket, queries.Get("list_live"))
}

// TicketsOf returns every ticket that some orders have had.
func (s *Store) TicketsOf(ctx context.Context, orders []finding.OrderKey) ([]remedy.Ticket, error) {
	return postgres.Select(ctx, s.db.Keyed, scanTicket, queries.Get("list_of_subjects"), subjectsOf(orders))
}
