package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/remedy"
	"github.com/tallyport/tallyport/services/reconciliation/internal/statement"
)

// maxMatched is how many orders one transaction holds against the statements.
const maxMatched = 500

// MatchStatements brings the findings up to date for each order whose payouts or statements have changed so far.
func (s *Store) MatchStatements(ctx context.Context) error {
	last, err := postgres.One(ctx, s.db.Keyed, pgx.RowTo[int64], nil, queries.Get("get_last_unmatched"))
	for more := last > 0; more && err == nil; {
		err = s.write(ctx, func(ctx context.Context, c *change) (err error) {
			more, err = c.matchSome(ctx, last)
			return err
		})
		if err == nil {
			err = ctx.Err() // a write ignores it
		}
	}
	return err
}

// Differences counts the findings about statements whose cause lasts.
func (s *Store) Differences(ctx context.Context) (int32, error) {
	return postgres.One(ctx, s.db.Reports, pgx.RowTo[int32], nil, queries.Get("count_differences"))
}

func (c *change) matchSome(ctx context.Context, last int64) (more bool, err error) {
	coverage, err := lockStatements(ctx, c)
	if err != nil {
		return false, err
	}
	keys, err := postgres.Select(ctx, c, pgx.RowToStructByPos[finding.OrderKey], queries.Get("take_unmatched"), last, maxMatched)
	if err != nil || len(keys) == 0 || len(coverage) == 0 {
		return len(keys) > 0, err
	}
	sides, err := c.loadSides(ctx, keys)
	if err != nil {
		return false, err
	}
	var raised, ended []finding.Finding
	for _, key := range keys {
		found, absent := coverage.Match(key, sides[key].stated, sides[key].Payouts())
		raised, ended = append(raised, found...), append(ended, absent...)
	}
	var batch pgx.Batch
	c.queueEnd(&batch, ended)
	c.queueRaise(&batch, raised)
	return true, c.send(ctx, &batch)
}

// bothSides is an order on the statements and on record.
type bothSides struct {
	stated []statement.Stated
	statement.Record
}

// loadSides takes no lock: an order that changes meanwhile is left to be matched again.
func (c *change) loadSides(ctx context.Context, keys []finding.OrderKey) (map[finding.OrderKey]*bothSides, error) {
	type stated struct {
		finding.OrderKey
		statement.Stated
	}
	type coupon struct {
		finding.OrderKey
		money.Money
		Time time.Time
	}
	sides := map[finding.OrderKey]*bothSides{}
	for _, key := range keys {
		sides[key] = &bothSides{Record: statement.Record{Order: &order.Order{Key: key}}}
	}
	var batch pgx.Batch
	columns := keyColumns(keys)
	postgres.QueueSelect(&batch, pgx.RowToStructByPos[stated], func(s stated) {
		sides[s.OrderKey].stated = append(sides[s.OrderKey].stated, s.Stated)
	}, queries.Get("sum_stated"), columns...)
	postgres.QueueSelect(&batch, scanOrder, func(o *order.Order) { sides[o.Key].Order = o }, queries.Get("get_orders"), columns...)
	postgres.QueueSelect(&batch, pgx.RowToStructByPos[coupon], func(booked coupon) {
		sides[booked.OrderKey].Coupon, sides[booked.OrderKey].CouponTime = booked.Money, booked.Time
	}, queries.Get("get_coupons"), columns...)
	postgres.QueueSelect(&batch, scanBareTicket, func(t remedy.Ticket) {
		if its := sides[t.OrderKey]; its != nil { // a stock row's subject can read like an order's
			its.Tickets = append(its.Tickets, t)
		}
	}, queries.Get("get_tickets_of_subjects"), subjectsOf(keys))
	return sides, c.send(ctx, &batch)
}

func scanBareTicket(row pgx.CollectableRow) (t remedy.Ticket, err error) {
	var id int64
	err = row.Scan(&id, &t)
	t.ID = id
	return t, err
}
