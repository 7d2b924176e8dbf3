package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
	"github.com/tallyport/tallyport/services/reconciliation/internal/statement"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
)

// maxMatched is how many orders one transaction holds against the statements.
const maxMatched = 500

// MatchStatements brings the findings up to date for each order whose payouts or statements have changed so far.
func (s *Store) MatchStatements(ctx context.Context) error {
	last, err := queries.GetLastUnmatched(ctx, s.db.Keyed)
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
	return queries.CountDifferences(ctx, s.db.Reports)
}

func (c *change) matchSome(ctx context.Context, last int64) (more bool, err error) {
	coverage, err := lockStatements(ctx, c)
	if err != nil {
		return false, err
	}
	taken, err := queries.TakeUnmatched(ctx, c, sqlc.TakeUnmatchedParams{Last: last, MaxRows: maxMatched})
	keys := postgres.Convert(taken, func(row sqlc.TakeUnmatchedRow) finding.OrderKey { return keyOf(row.ChannelID, row.OrderID) })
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
	return true, c.saveFindings(ctx, ended, raised)
}

// bothSides is an order on the statements and on record.
type bothSides struct {
	stated []statement.Stated
	statement.Record
}

// loadSides takes no lock: an order that changes meanwhile is left to be matched again.
func (c *change) loadSides(ctx context.Context, keys []finding.OrderKey) (map[finding.OrderKey]*bothSides, error) {
	sides := map[finding.OrderKey]*bothSides{}
	for _, key := range keys {
		sides[key] = &bothSides{Record: statement.Record{Order: &order.Order{Key: key}}}
	}
	var batch pgx.Batch
	columns := columnsOf(keys)
	postgres.QueueRows(&batch, queries.SumStated, columns, func(row sqlc.SumStatedRow) {
		its := sides[keyOf(row.ChannelID, row.OrderID)]
		sum := money.Money{Amount: row.Amount, Currency: row.Currency}
		its.stated = append(its.stated, statement.Stated{Statement: row.StatementID, Coupon: row.Coupon, Money: sum, PlatformFulfilled: row.PlatformFulfilled})
	})
	queueOrders(&batch, columns, func(o *order.Order) { sides[o.Key].Order = o })
	postgres.QueueRows(&batch, queries.GetCoupons, columns, func(row sqlc.GetCouponsRow) {
		its := sides[keyOf(row.ChannelID, row.OrderID)]
		its.Coupon, its.CouponTime = money.Money{Amount: row.Amount, Currency: row.Currency}, row.Time
	})
	postgres.QueueRows(&batch, queries.ListOfSubjects, subjectsOf(keys), func(row sqlc.ListOfSubjectsRow) {
		its := sides[row.Ticket.OrderKey]
		if its != nil { // a stock row's subject can read like an order's
			its.Tickets = append(its.Tickets, toTicket(row))
		}
	})
	return sides, c.send(ctx, &batch)
}
