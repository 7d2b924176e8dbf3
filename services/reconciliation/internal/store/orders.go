package store

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
)

const (
	// maxDue is how many overdue orders one transaction judges.
	maxDue = 3000
	// maxAtOnce is how many orders one transaction of a pass over many of them locks.
	maxAtOnce = 200
)

func reviewsOf(keys []finding.OrderKey) []remedy.Command {
	return postgres.Column(keys, func(key *finding.OrderKey) remedy.Command { return remedy.Review{Order: *key} })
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
	return len(due), s.Apply(ctx, reviewsOf(due[:min(len(due), maxDue)])...)
}

// Review applies the policy as it is now to every live compensation, and to the findings that could call for one.
func (s *Store) Review(ctx context.Context) error {
	keys, err := postgres.Select(ctx, s.db.Reports, pgx.RowToStructByPos[finding.OrderKey], queries.Get("list_to_review"))
	return errors.Join(err, s.ApplyInParts(ctx, reviewsOf(keys)))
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
	postgres.QueueSelect(&reads, scanOrder, func(o *order.Order) { found = o }, queries.Get("get_orders"), keyColumns([]finding.OrderKey{key})...)
	err := s.db.Keyed.SendBatch(ctx, &reads).Close()
	return found, marks[key.Channel], err
}
