package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/wire"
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
func (c *change) apply(ctx context.Context, reads *pgx.Batch, commands []remedy.Command) (changes remedy.Changes, err error) {
	book, err := c.load(ctx, reads, commands)
	if err != nil {
		return changes, err
	}
	for _, command := range commands {
		if err := book.Apply(command); err != nil {
			return changes, err
		}
	}
	changes = book.Changes()
	return changes, c.save(ctx, book, changes)
}

func keyColumns(keys []finding.OrderKey) []any {
	return []any{
		postgres.Column(keys, func(k *finding.OrderKey) string { return string(k.Channel) }),
		postgres.Column(keys, func(k *finding.OrderKey) string { return string(k.Order) }),
	}
}

func subjectsOf(keys []finding.OrderKey) []string {
	return postgres.Column(keys, (*finding.OrderKey).Subject)
}

// load locks orders, then tickets, then perhaps the policy. An order's lock also guards its tickets.
func (c *change) load(ctx context.Context, batch *pgx.Batch, commands []remedy.Command) (*remedy.Book, error) {
	book, needs := remedy.NewBook(c.policy, c.now), remedy.NeedsOf(commands)
	queueOrders(batch, book, needs.Orders)
	if len(needs.Tickets) > 0 {
		postgres.QueueSelect(batch, scanTicket, book.PutTicket, queries.Get("lock_tickets"), needs.Tickets)
	}
	idempotency.QueueLoad(batch, needs.Requests, func(r idempotency.Record) { book.Requests[r.Key] = r })
	if needs.Waiting {
		batch.Queue(queries.Get("count_waiting")).QueryRow(func(row pgx.Row) error { return row.Scan(&book.Waiting) })
	}
	if err := c.send(ctx, batch); err != nil {
		return nil, err
	}

	var further pgx.Batch
	withFindings, tickets := book.Further()
	if len(tickets) > 0 {
		postgres.QueueSelect(&further, scanTicket, book.PutTicket, queries.Get("lock_tickets"), tickets)
	}
	if len(withFindings) > 0 {
		keep := func(f finding.Finding) { book.Untried[f.OrderKey] = append(book.Untried[f.OrderKey], f.Kind) }
		postgres.QueueSelect(&further, pgx.RowTo[finding.Finding], keep, queries.Get("list_untried"), subjectsOf(withFindings))
	}
	if book.MayBook(commands) {
		queueSpent(&further, book)
	}
	return book, c.send(ctx, &further)
}

func queueOrders(batch *pgx.Batch, book *remedy.Book, keys []finding.OrderKey) {
	if len(keys) == 0 {
		return
	}
	slices.SortFunc(keys, func(a, b finding.OrderKey) int {
		return cmp.Or(cmp.Compare(a.Channel, b.Channel), cmp.Compare(a.Order, b.Order))
	})
	keys = slices.Compact(keys)
	columns := keyColumns(keys)
	// Watermarks come first: all that they vouch for is then in the orders.
	queueMarks(batch, book.Marks)
	batch.Queue(queries.Get("lock_orders"), columns...)
	postgres.QueueSelect(batch, scanOrder, func(o *order.Order) { book.Orders[o.Key] = o }, queries.Get("get_orders"), columns...)
	postgres.QueueSelect(batch, scanTicket, book.PutTicket, queries.Get("list_live_of_subjects"), subjectsOf(keys))
}

func scanOrder(row pgx.CollectableRow) (*order.Order, error) {
	o := new(order.Order)
	var text []byte
	err := row.Scan(&o.Key.Channel, &o.Key.Order, &text)
	return o, cmp.Or(err, json.Unmarshal(text, o))
}

func queueSpent(batch *pgx.Batch, book *remedy.Book) {
	postgres.QueueSelect(batch, scanPolicy, func(p remedy.Policy) { book.Policy = p }, queries.Get("lock_policy"))
	book.Spent = &remedy.Spent{Amounts: map[string]int64{}}
	batch.Queue(queries.Get("sum_spent")).Query(func(rows pgx.Rows) error {
		var sum money.Money
		_, err := pgx.ForEachRow(rows, []any{&sum.Currency, &sum.Amount, &book.Spent.Orders}, func() error {
			book.Spent.Amounts[sum.Currency] = sum.Amount
			return nil
		})
		return err
	})
}

func (c *change) save(ctx context.Context, book *remedy.Book, changes remedy.Changes) error {
	var batch pgx.Batch
	if err := queueJudged(&batch, changes.Orders); err != nil {
		return err
	}
	c.queueEnd(&batch, changes.Ended)
	c.queueRaise(&batch, changes.Raised)
	c.policy = book.Policy
	for _, t := range changes.Tickets {
		batch.Queue(queries.Get("save_ticket"), append(c.columns(t.Ticket), t.ID, t.IsNews(), t.UpdateTime)...)
		if t.NewState {
			c.events = append(c.events, wire.TicketEvent(*t.Ticket))
		}
	}
	c.queueOpen(&batch, changes.Opened)
	for _, p := range changes.Payouts {
		for isCoupon, payout := range map[bool]money.Money{false: p.Refund, true: p.Coupon} {
			if payout.Amount > 0 {
				batch.Queue(queries.Get("book_payout"), p.Order.Channel, p.Order.Order, isCoupon, p.Number, payout.Amount, payout.Currency, p.Capped)
			}
		}
	}
	if changes.Tripped {
		batch.Queue(queries.Get("save_policy"), book.Policy)
	}
	idempotency.QueueSave(&batch, changes.Requests)
	return c.send(ctx, &batch)
}

func queueJudged(batch *pgx.Batch, orders []remedy.JudgedOrder) error {
	if len(orders) == 0 {
		return nil
	}
	documents := make([][]byte, len(orders))
	for i, o := range orders {
		var err error
		documents[i], err = json.Marshal(o.Order)
		if err != nil {
			return err
		}
	}
	due := func(stream order.Stream) []pgtype.Timestamptz {
		return postgres.Column(orders, func(o *remedy.JudgedOrder) pgtype.Timestamptz { return postgres.Time(o.Due[stream]) })
	}
	keys := postgres.Column(orders, func(o *remedy.JudgedOrder) finding.OrderKey { return o.Key })
	refunded := postgres.Column(orders, func(o *remedy.JudgedOrder) int64 { return o.Refunded })
	open := postgres.Column(orders, func(o *remedy.JudgedOrder) bool { return o.Open })
	paysOut := postgres.Column(orders, func(o *remedy.JudgedOrder) bool { return o.PaysOut() })
	batch.Queue(queries.Get("save_orders"), append(keyColumns(keys), documents, refunded, due(order.Orders), due(order.Payments), due(order.Stock), open, paysOut)...)
	return nil
}
