package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
)

// maxWaiting is how many compensations may wait for their turn. Any more wait for a person.
const maxWaiting = 5000

// maxAtOnce is how many tickets or orders one transaction of a pass over all of them locks.
const maxAtOnce = 200

func scanTicket(row pgx.CollectableRow) (t remedy.Ticket, err error) {
	var text []byte
	err = row.Scan(&t.ID, &text, &t.CreateTime, &t.UpdateTime)
	return t, cmp.Or(err, json.Unmarshal(text, &t))
}

func noTicket(id int64) error { return &apierr.NotFoundError{Kind: "ticket", ID: fmt.Sprint(id)} }

// columns are the ticket, and what the sagas are driven by.
func (c *change) columns(t remedy.Ticket) []any {
	var live, queued bool
	var readyTime pgtype.Timestamptz
	if comp := t.Compensation; comp != nil && !t.State.Closed() {
		live, queued = comp.Live(), comp.Next().Queued()
		if from, ready := comp.Ready(c.policy); ready {
			readyTime = postgres.Time(cmp.Or(from, c.now))
		}
	}
	return []any{t, live, readyTime, queued}
}

// queueOpen adds tickets, and hands opened those that were not there already.
func (c *change) queueOpen(batch *pgx.Batch, tickets []remedy.Ticket, opened ...func(remedy.Ticket)) {
	for _, t := range tickets {
		postgres.QueueSelect(batch, scanTicket, func(t remedy.Ticket) {
			c.events = append(c.events, wire.TicketEvent(t))
			for _, tell := range opened {
				tell(t)
			}
		}, queries.Get("open_ticket"), c.columns(t)...)
	}
}

// compensate opens the tickets of compensations, and returns those that were not there already.
func (c *change) compensate(ctx context.Context, compensations []remedy.Compensation) (opened []remedy.Ticket, err error) {
	waiting, err := postgres.One(ctx, c, pgx.RowTo[int], nil, queries.Get("count_waiting"))
	if err != nil {
		return nil, err
	}
	tickets := make([]remedy.Ticket, len(compensations))
	for i, compensation := range compensations {
		compensation.Overflow = waiting+i >= maxWaiting
		tickets[i] = remedy.Compensate(compensation, c.policy)
	}
	var batch pgx.Batch
	c.queueOpen(&batch, tickets, func(t remedy.Ticket) { opened = append(opened, t) })
	err = c.send(ctx, &batch)
	return opened, err
}

// remedyAll starts the compensations that orders' findings call for, and calls off those whose
// finding has ended before they began.
func (j *join) remedyAll(ctx context.Context, raised, ended []finding.Finding) error {
	var compensations []remedy.Compensation
	for _, f := range raised {
		if c, called := remedy.For(f, j.orders[f.OrderKey], j.policy); called {
			compensations = append(compensations, c)
		}
	}
	var subjects []string
	for _, f := range ended {
		if f.Kind == finding.CancelledButReserved || f.Kind == finding.PaidAfterExpiry {
			subjects = append(subjects, f.Subject)
		}
	}
	if len(subjects) > 0 {
		tickets, err := postgres.Select(ctx, j, scanTicket, queries.Get("list_of_subjects"), subjects)
		for _, t := range tickets {
			if err == nil && t.Compensation != nil && j.orders[t.OrderKey].Raised[t.Kind] == "" {
				_, err = j.edit(ctx, t.ID, func(t *remedy.Ticket) error { t.Compensation.CallOff(); return nil })
			}
		}
		if err != nil {
			return err
		}
	}
	if len(compensations) == 0 {
		return nil
	}
	_, err := j.compensate(ctx, compensations)
	return err
}

// heed stops the compensations of orders that have been cancelled, without waiting for their next step.
func (j *join) heed(ctx context.Context, subjects []string) error {
	if len(subjects) == 0 {
		return nil
	}
	tickets, err := postgres.Select(ctx, j, scanTicket, queries.Get("list_of_subjects"), subjects)
	for _, t := range tickets {
		if err == nil && t.Compensation != nil && t.Compensation.Live() {
			_, err = j.edit(ctx, t.ID, func(t *remedy.Ticket) error {
				t.Compensation.Heed(j.orders[t.OrderKey])
				t.Compensation.Mark(j.orders[t.OrderKey])
				return nil
			})
		}
	}
	return err
}

// edit changes a ticket under its lock.
func (c *change) edit(ctx context.Context, id int64, edit func(*remedy.Ticket) error) (remedy.Ticket, error) {
	t, err := postgres.One(ctx, c, scanTicket, noTicket(id), queries.Get("lock_ticket"), id)
	if err != nil {
		return t, err
	}
	before := t.State
	if err := edit(&t); err != nil {
		return t, err
	}
	t.Update(c.policy)
	news := t.State != before && (t.State == remedy.NeedsApproval || t.State == remedy.NeedsAction)
	t.UpdateTime, err = postgres.One(ctx, c, pgx.RowTo[time.Time], nil, queries.Get("save_ticket"), append(c.columns(t), id, news)...)
	if t.State != before {
		c.events = append(c.events, wire.TicketEvent(t))
	}
	return t, err
}

// steer changes a compensation's ticket under its order's lock too, and brings the order in line.
func (c *change) steer(ctx context.Context, id int64, key finding.OrderKey, edit func(*remedy.Ticket, *order.Order) error) (t remedy.Ticket, err error) {
	j, err := c.lockOrders(ctx, new(pgx.Batch), []finding.OrderKey{key})
	if err != nil {
		return t, err
	}
	o := j.orders[key]
	before, wasLive := *o, false
	t, err = c.edit(ctx, id, func(t *remedy.Ticket) error {
		wasLive = t.Compensation.Live()
		return edit(t, o)
	})
	if err != nil || (!wasLive && !t.Compensation.Live()) { // the order may have a later one
		return t, err
	}
	if t.Compensation.Mark(o); o.Compensated != before.Compensated || o.Booking != before.Booking || o.Closing != before.Closing {
		err = j.save(ctx)
	}
	if err == nil && !t.Compensation.Live() {
		err = j.remedyStanding(ctx)
	}
	return t, err
}

// editAny is steer or edit, whichever the ticket needs.
func (c *change) editAny(ctx context.Context, id int64, edit func(*remedy.Ticket) error) (remedy.Ticket, error) {
	switch t, err := postgres.One(ctx, c, scanTicket, noTicket(id), queries.Get("get_ticket"), id); {
	case err != nil:
		return t, err
	case t.Compensation == nil:
		return c.edit(ctx, id, edit)
	default:
		return c.steer(ctx, id, t.OrderKey, func(t *remedy.Ticket, _ *order.Order) error { return edit(t) })
	}
}

// EditTicket changes a ticket under its lock.
func (s *Store) EditTicket(ctx context.Context, id int64, edit func(*remedy.Ticket) error) error {
	return s.write(ctx, func(ctx context.Context, c *change) error {
		_, err := c.editAny(ctx, id, edit)
		return err
	})
}

// decided is a decision's first result. A repeat answers with that update time too, since a later
// one would let its caller approve changes that it has not seen.
type decided struct {
	Ticket     remedy.Ticket `json:"ticket"`
	UpdateTime time.Time     `json:"update_time"`
}

// Decide makes a person's decision once, under its request's key and hash.
func (s *Store) Decide(ctx context.Context, id int64, request idempotency.Record, decide func(*remedy.Ticket, remedy.Policy) error) (t remedy.Ticket, replayed bool, err error) {
	err = s.write(ctx, func(ctx context.Context, c *change) (err error) {
		var first *idempotency.Record
		t, err = c.editAny(ctx, id, func(t *remedy.Ticket) error {
			var batch pgx.Batch
			idempotency.QueueLoad(&batch, []idempotency.Key{request.Key}, func(r idempotency.Record) { first = &r })
			switch err := c.send(ctx, &batch); {
			case err != nil:
				return err
			case first != nil:
				return first.Admit(request.Hash)
			default:
				return decide(t, c.policy)
			}
		})
		if replayed = first != nil; err != nil || (replayed && first.Result == nil) {
			return err
		}
		if replayed {
			result := decided{Ticket: remedy.Ticket{ID: t.ID, CreateTime: t.CreateTime}}
			err = json.Unmarshal(first.Result, &result)
			t = result.Ticket
			t.UpdateTime = result.UpdateTime
			return err
		}
		var batch pgx.Batch
		request.Result, err = json.Marshal(decided{Ticket: t, UpdateTime: t.UpdateTime})
		idempotency.QueueSave(&batch, []idempotency.Record{request})
		return cmp.Or(err, c.send(ctx, &batch))
	})
	return t, replayed, err
}

// Reconsider applies the policy to every live compensation.
func (s *Store) Reconsider(ctx context.Context) error {
	live, err := s.Live(ctx)
	for tickets := range slices.Chunk(live, maxAtOnce) {
		err = cmp.Or(err, s.write(ctx, func(ctx context.Context, c *change) (err error) {
			for _, t := range tickets {
				if _, err = c.edit(ctx, t.ID, func(*remedy.Ticket) error { return nil }); err != nil {
					break
				}
			}
			return err
		}))
	}
	return err
}

func (s *Store) Ticket(ctx context.Context, id int64) (remedy.Ticket, error) {
	return postgres.One(ctx, s.db.Keyed, scanTicket, noTicket(id), queries.Get("get_ticket"), id)
}

func (s *Store) Tickets(ctx context.Context, p page.Page[int64], f Filter) (feed.Listed[remedy.Ticket], error) {
	return feed.List(ctx, s.db.Reports, scanTicket, queries.Get("list_tickets"), p.After, f.State, f.Channel, f.Order, p.Limit(), f.OpenOnly)
}

// Live returns the tickets of the compensations that may still act, oldest first.
func (s *Store) Live(ctx context.Context) ([]remedy.Ticket, error) {
	return postgres.Select(ctx, s.db.Keyed, scanTicket, queries.Get("list_live"))
}

// TicketsOf returns every ticket that some orders have had.
func (s *Store) TicketsOf(ctx context.Context, orders []finding.OrderKey) ([]remedy.Ticket, error) {
	return postgres.Select(ctx, s.db.Keyed, scanTicket, queries.Get("list_of_subjects"), postgres.Column(orders, (*finding.OrderKey).Subject))
}
