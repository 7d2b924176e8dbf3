package store

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// bookingLag is how long after its booking a payout may still be on the next statement.
const bookingLag = 10 * time.Minute

// Statement is the finance system's list of a period's refunds and coupons.
type Statement struct {
	ID         string
	Start, End time.Time
	Lines      []StatementLine
	Revision   etag.Revision
}

// same reports whether two statements have the same period and, in any order, the same lines.
func (s Statement) same(other Statement) bool {
	return s.Start.Equal(other.Start) && s.End.Equal(other.End) && maps.Equal(s.tally(), other.tally())
}

func (s Statement) tally() map[StatementLine]int {
	counts := map[StatementLine]int{}
	for _, line := range s.Lines {
		counts[line]++
	}
	return counts
}

type StatementLine struct {
	finding.OrderKey
	Coupon bool
	money.Money
}

// Statement reads one statement.
func (s *Store) Statement(ctx context.Context, id string) (statement Statement, err error) {
	err = postgres.Snapshot(ctx, s.db.Reports, func(tx pgx.Tx) error {
		statement, err = getStatement(ctx, tx, id, &apierr.NotFoundError{Kind: "statement", ID: id})
		return err
	})
	return statement, err
}

func getStatement(ctx context.Context, tx pgx.Tx, id string, missing error) (Statement, error) {
	statement, err := postgres.One(ctx, tx, func(row pgx.CollectableRow) (s Statement, err error) {
		err = row.Scan(&s.ID, &s.Start, &s.End, &s.Revision)
		return s, err
	}, missing, queries.Get("get_statement"), id)
	if err != nil {
		return statement, err
	}
	statement.Lines, err = postgres.Select(ctx, tx, pgx.RowToStructByPos[StatementLine], queries.Get("get_statement_lines"), id)
	return statement, err
}

// EditStatement stores what edit makes of a statement, which is empty if it is new.
func (s *Store) EditStatement(ctx context.Context, id, seen string, edit func(Statement) (Statement, error)) (revision etag.Revision, err error) {
	err = postgres.Write(ctx, s.db.Reports, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, queries.Get("lock_statements"))
		if err != nil {
			return err
		}
		current, err := getStatement(ctx, tx, id, nil)
		if err != nil {
			return err
		}
		revision = current.Revision
		next, err := edit(current)
		if err != nil || next.same(current) {
			return err
		}
		if err := revision.Check(seen); err != nil {
			return err
		}
		revision++
		next.Revision = revision
		return replaceStatement(ctx, tx, next)
	})
	return revision, err
}

func replaceStatement(ctx context.Context, tx pgx.Tx, statement Statement) error {
	_, err := tx.Exec(ctx, queries.Get("delete_statement"), statement.ID)
	if err != nil {
		return err
	}
	other, err := postgres.One(ctx, tx, pgx.RowTo[string], nil, queries.Get("get_overlapping"), statement.Start, statement.End)
	if err != nil {
		return err
	}
	if other != "" {
		return apierr.Invalid("start_time", "and end_time overlap the statement %q, whose lines would count twice: use its id to replace it", other)
	}
	lines := statement.Lines
	_, err = tx.Exec(ctx, queries.Get("insert_statement"), statement.ID, statement.Start, statement.End,
		postgres.Column(lines, func(l *StatementLine) string { return string(l.Channel) }),
		postgres.Column(lines, func(l *StatementLine) string { return string(l.Order) }),
		postgres.Column(lines, func(l *StatementLine) bool { return l.Coupon }),
		postgres.Column(lines, func(l *StatementLine) int64 { return l.Amount }),
		postgres.Column(lines, func(l *StatementLine) string { return l.Currency }),
		statement.Revision)
	return err
}

// MatchStatements makes a finding of each difference, and returns how many there are.
func (s *Store) MatchStatements(ctx context.Context) (int, error) {
	found, err := postgres.Select(ctx, s.db.Reports, func(row pgx.CollectableRow) (f finding.Finding, err error) {
		var coupon bool
		var stated, known money.Money
		var statements string
		err = row.Scan(&f.Channel, &f.Order, &coupon, &stated.Amount, &known.Amount, &stated.Currency, &known.Currency, &statements)
		what := map[bool]string{false: "refunds", true: "coupons"}[coupon]
		f.Subject, f.Summary = finding.Subject(f.OrderKey.Subject(), what), fmt.Sprintf("its %s come to %s on the statements, and to %s on record", what, stated, known)
		f.Evidence = finding.Evidence{"statements": statements}
		return f, err
	}, queries.Get("match_statements"), bookingLag)
	if err != nil {
		return 0, err
	}
	return len(found), s.ReplaceFindings(ctx, finding.StatementMismatch, found, nil)
}
