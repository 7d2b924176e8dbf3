package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
)

// Apply loads what the commands need, decides them in turn and stores the changes, all or none.
func (s *Store) Apply(ctx context.Context, commands ...remedy.Command) error {
	var changes remedy.Changes
	err := s.write(ctx, func(ctx context.Context, c *change) (err error) {
		changes, err = c.apply(ctx, new(pgx.Batch), commands)
		return err
	})
	if err == nil && changes.Tripped {
		return s.Review(ctx)
	}
	return err
}

// apply sends reads along with its own first statements.
func (c *change) apply(ctx context.Context, reads *pgx.Batch, commands []remedy.Command) (remedy.Changes, error) {
	book, err := c.load(ctx, reads, commands)
	if err != nil {
		return remedy.Changes{}, err
	}
	for _, command := range commands {
		err = book.Apply(command)
		if err != nil {
			return remedy.Changes{}, err
		}
	}
	changes := book.Changes()
	c.policy = book.Policy
	return changes, c.save(ctx, changes)
}

// load locks orders, then tickets, then perhaps the policy. An order's lock also guards its tickets.
func (c *change) load(ctx context.Context, batch *pgx.Batch, commands []remedy.Command) (*remedy.Book, error) {
	book := remedy.NewBook(c.policy, c.now)
	needs := remedy.NeedsOf(commands)
	var waiting int64
	queueLockOrders(batch, book, needs.Orders)
	queueLockTickets(batch, book, needs.Tickets)
	idempotency.QueueLoad(batch, needs.Requests, func(r idempotency.Record) { book.Requests[r.Key] = r })
	if needs.Waiting {
		postgres.QueueInto(batch, queries.CountWaiting, &waiting)
	}
	err := c.send(ctx, batch)
	if err != nil {
		return nil, err
	}
	book.Waiting = int(waiting)
	return book, c.loadFurther(ctx, book, commands)
}

// loadFurther loads what only the orders and their tickets can show to be needed.
func (c *change) loadFurther(ctx context.Context, book *remedy.Book, commands []remedy.Command) error {
	var batch pgx.Batch
	withFindings, tickets := book.Further()
	queueLockTickets(&batch, book, tickets)
	if len(withFindings) > 0 {
		postgres.QueueRows(&batch, queries.ListUntried, subjectsOf(withFindings), func(f finding.Finding) {
			book.Untried[f.OrderKey] = append(book.Untried[f.OrderKey], f.Kind)
		})
	}
	if !book.MayBook(commands) {
		return c.send(ctx, &batch)
	}

	var policy sqlc.LockPolicyRow
	postgres.QueueInto(&batch, queries.LockPolicy, &policy)
	var spent []sqlc.SumSpentRow
	postgres.QueueInto(&batch, queries.SumSpent, &spent)
	err := c.send(ctx, &batch)
	if err != nil {
		return err
	}
	book.Spent = toSpent(spent)
	book.Policy, err = toPolicy(policy)
	return err
}

func queueLockOrders(batch *pgx.Batch, book *remedy.Book, keys []finding.OrderKey) {
	if len(keys) == 0 {
		return
	}
	slices.SortFunc(keys, func(a, b finding.OrderKey) int {
		return cmp.Or(cmp.Compare(a.Channel, b.Channel), cmp.Compare(a.Order, b.Order))
	})
	keys = slices.Compact(keys)
	columns := columnsOf(keys)
	// Watermarks come first: all that they vouch for is then in the orders.
	queueMarks(batch, book.Marks)
	postgres.Queue(batch, queries.LockOrders, columns)
	queueOrders(batch, columns, func(o *order.Order) { book.Orders[o.Key] = o })
	postgres.QueueRows(batch, queries.ListLiveOfSubjects, subjectsOf(keys), func(row sqlc.ListLiveOfSubjectsRow) { book.PutTicket(toTicket(row)) })
}

func queueLockTickets(batch *pgx.Batch, book *remedy.Book, ids []int64) {
	if len(ids) > 0 {
		postgres.QueueRows(batch, queries.LockTickets, ids, func(row sqlc.LockTicketsRow) { book.PutTicket(toTicket(row)) })
	}
}

func (c *change) save(ctx context.Context, changes remedy.Changes) error {
	var batch pgx.Batch
	err := queueSaveOrders(&batch, changes.Orders)
	if err != nil {
		return err
	}
	err = c.queueFindings(&batch, changes.Ended, changes.Raised)
	if err != nil {
		return err
	}
	c.queueSaveTickets(&batch, changes.Tickets)
	c.queueOpenTickets(&batch, changes.Opened)
	queuePayouts(&batch, changes.Payouts)
	if changes.Tripped {
		policy, err := json.Marshal(c.policy)
		if err != nil {
			return err
		}
		postgres.Queue(&batch, queries.SavePolicy, policy)
	}
	idempotency.QueueSave(&batch, changes.Requests)
	return c.send(ctx, &batch)
}
