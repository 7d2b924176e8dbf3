package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// maxDue is how many overdue orders one transaction judges.
const maxDue = 3000

// join is some orders under their locks.
type join struct {
	*change
	orders map[finding.OrderKey]*order.Order
	marks  map[finding.ChannelID]order.Marks
}

func keyColumns(keys []finding.OrderKey) []any {
	return []any{
		postgres.Column(keys, func(k *finding.OrderKey) string { return string(k.Channel) }),
		postgres.Column(keys, func(k *finding.OrderKey) string { return string(k.Order) }),
	}
}

// lockOrders sends batch along with the statements that lock and read the orders.
func (c *change) lockOrders(ctx context.Context, batch *pgx.Batch, keys []finding.OrderKey) (*join, error) {
	j := &join{change: c, orders: make(map[finding.OrderKey]*order.Order, len(keys)), marks: map[finding.ChannelID]order.Marks{}}
	if len(keys) == 0 {
		return j, c.send(ctx, batch)
	}
	slices.SortFunc(keys, func(a, b finding.OrderKey) int {
		return cmp.Or(cmp.Compare(a.Channel, b.Channel), cmp.Compare(a.Order, b.Order))
	})
	columns := keyColumns(slices.Compact(keys))
	// Watermarks come first: all that they vouch for is then in the orders.
	queueMarks(batch, j.marks)
	batch.Queue(queries.Get("lock_orders"), columns...)
	postgres.QueueSelect(batch, func(row pgx.CollectableRow) (*order.Order, error) {
		o := new(order.Order)
		var text []byte
		err := row.Scan(&o.Key.Channel, &o.Key.Order, &text)
		return o, cmp.Or(err, json.Unmarshal(text, o))
	}, func(o *order.Order) { j.orders[o.Key] = o }, queries.Get("get_orders"), columns...)
	return j, c.send(ctx, batch)
}

// save judges the orders, and stores them with the findings that have begun, changed or ended.
func (j *join) save(ctx context.Context) error {
	var (
		keys          []finding.OrderKey
		documents     [][]byte
		verdicts      []order.Verdict
		raised, ended []finding.Finding
	)
	for key, o := range j.orders {
		verdict, before := o.Judge(j.marks[key.Channel], j.policy.PaymentWindow), o.Raised
		o.Raised = nil
		if len(verdict.Findings) > 0 {
			o.Raised = map[finding.Kind]string{}
		}
		for _, f := range verdict.Findings {
			if o.Raised[f.Kind] = f.Summary; before[f.Kind] != f.Summary {
				raised = append(raised, f)
			}
		}
		for kind := range before {
			if o.Raised[kind] == "" {
				ended = append(ended, finding.Finding{Kind: kind, Subject: key.Subject()})
			}
		}
		document, err := json.Marshal(o)
		if err != nil {
			return err
		}
		keys, documents, verdicts = append(keys, key), append(documents, document), append(verdicts, verdict)
	}
	if len(keys) == 0 {
		return nil
	}
	due := func(stream order.Stream) []pgtype.Timestamptz {
		return postgres.Column(verdicts, func(v *order.Verdict) pgtype.Timestamptz { return postgres.Time(v.Due[stream]) })
	}
	var batch pgx.Batch
	batch.Queue(queries.Get("save_orders"), append(keyColumns(keys), documents, postgres.Column(verdicts, func(v *order.Verdict) int64 { return v.Refunded }),
		due(order.Orders), due(order.Payments), due(order.Stock))...)
	j.queueEnd(&batch, ended)
	j.queueRaise(&batch, raised)
	if err := j.send(ctx, &batch); err != nil {
		return err
	}
	return j.remedyAll(ctx, raised, ended)
}

// JudgeDue judges some of the orders whose deadline a watermark has passed, and returns how many.
func (s *Store) JudgeDue(ctx context.Context) (int, error) {
	var lookUp, list pgx.Batch
	marks := map[finding.ChannelID]order.Marks{}
	queueMarks(&lookUp, marks)
	if err := s.db.Keyed.SendBatch(ctx, &lookUp).Close(); err != nil {
		return 0, err
	}
	var due []finding.OrderKey
	for channel, m := range marks {
		postgres.QueueSelect(&list, pgx.RowToStructByPos[finding.OrderKey], func(key finding.OrderKey) { due = append(due, key) }, queries.Get("list_due"),
			channel, m[order.Orders].Watermark, m[order.Payments].Watermark, m[order.Stock].Watermark)
	}
	if err := s.db.Keyed.SendBatch(ctx, &list).Close(); err != nil || len(due) == 0 {
		return 0, err
	}
	return len(due), s.write(ctx, func(ctx context.Context, c *change) error {
		j, err := c.lockOrders(ctx, new(pgx.Batch), due[:min(len(due), maxDue)])
		if err != nil {
			return err
		}
		return j.save(ctx)
	})
}
