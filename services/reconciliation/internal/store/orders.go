package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
)

const (
	// maxDue is how many overdue orders one transaction judges.
	maxDue = 3000
	// maxAtOnce is how many orders one transaction of a pass over many of them locks.
	maxAtOnce = 200
)

func queueOrders(batch *pgx.Batch, keys keyColumns, use func(*order.Order)) {
	postgres.QueueRows(batch, queries.GetOrders, keys, func(row sqlc.GetOrdersRow) {
		row.Joined.Key = keyOf(row.ChannelID, row.OrderID)
		use(&row.Joined)
	})
}

func queueSaveOrders(batch *pgx.Batch, orders []remedy.JudgedOrder) error {
	if len(orders) == 0 {
		return nil
	}
	joined, err := documents(postgres.Column(orders, func(o *remedy.JudgedOrder) *order.Order { return o.Order }))
	if err != nil {
		return err
	}
	due := func(stream order.Stream) []time.Time {
		return postgres.Column(orders, func(o *remedy.JudgedOrder) time.Time { return o.Due[stream] })
	}
	postgres.Queue(batch, queries.SaveOrders, sqlc.SaveOrdersParams{
		ChannelIDs:  postgres.Column(orders, func(o *remedy.JudgedOrder) string { return string(o.Key.Channel) }),
		OrderIDs:    postgres.Column(orders, func(o *remedy.JudgedOrder) string { return string(o.Key.Order) }),
		Joined:      joined,
		Refunded:    postgres.Column(orders, func(o *remedy.JudgedOrder) int64 { return o.Refunded }),
		Open:        postgres.Column(orders, func(o *remedy.JudgedOrder) bool { return o.Open }),
		PaysOut:     postgres.Column(orders, func(o *remedy.JudgedOrder) bool { return o.PaysOut() }),
		DueOrders:   due(order.Orders),
		DuePayments: due(order.Payments),
		DueStock:    due(order.Stock),
	})
	return nil
}

// JudgeDue judges some of the orders whose deadline a watermark has passed, and returns how many.
func (s *Store) JudgeDue(ctx context.Context) (int, error) {
	var lookUp, list pgx.Batch
	marks := map[finding.ChannelID]order.Marks{}
	queueMarks(&lookUp, marks)
	err := s.db.Keyed.SendBatch(ctx, &lookUp).Close()
	if err != nil {
		return 0, err
	}
	var due []remedy.Command
	for channel, m := range marks {
		params := sqlc.ListDueParams{
			ChannelID: string(channel), OrdersWatermark: m[order.Orders].Watermark,
			PaymentsWatermark: m[order.Payments].Watermark, StockWatermark: m[order.Stock].Watermark,
		}
		postgres.QueueRows(&list, queries.ListDue, params, func(row sqlc.ListDueRow) {
			due = append(due, remedy.Review{Order: keyOf(row.ChannelID, row.OrderID)})
		})
	}
	err = s.db.Keyed.SendBatch(ctx, &list).Close()
	if err != nil || len(due) == 0 {
		return 0, err
	}
	return len(due), s.Apply(ctx, due[:min(len(due), maxDue)]...)
}

// Review applies the policy as it is now to every live compensation, and to the findings that could call for one.
func (s *Store) Review(ctx context.Context) error {
	rows, err := queries.ListToReview(ctx, s.db.Reports)
	if err != nil {
		return err
	}
	return s.ApplyInParts(ctx, postgres.Convert(rows, func(row sqlc.ListToReviewRow) remedy.Command {
		return remedy.Review{Order: keyOf(row.ChannelID, row.OrderID)}
	}))
}

// ApplyInParts is Apply for commands that are too many for one transaction, and do not depend on one another.
func (s *Store) ApplyInParts(ctx context.Context, commands []remedy.Command) (err error) {
	for part := range slices.Chunk(commands, maxAtOnce) {
		err = errors.Join(err, s.Apply(ctx, part...))
	}
	return err
}

// Order reads an order, which is empty if nothing is known of it, and its channel's watermarks.
func (s *Store) Order(ctx context.Context, key finding.OrderKey) (*order.Order, order.Marks, error) {
	var reads pgx.Batch
	found, marks := &order.Order{Key: key}, map[finding.ChannelID]order.Marks{}
	queueMarks(&reads, marks)
	queueOrders(&reads, columnsOf([]finding.OrderKey{key}), func(o *order.Order) { found = o })
	err := s.db.Keyed.SendBatch(ctx, &reads).Close()
	return found, marks[key.Channel], err
}
