package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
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
}

type StatementLine struct {
	finding.OrderKey
	Coupon bool
	money.Money
}

// SetStatement replaces any under the same id.
func (s *Store) SetStatement(ctx context.Context, statement Statement) error {
	return postgres.Write(ctx, s.db.Reports, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		var other string
		batch.Queue(queries.Get("lock_statements"))
		batch.Queue(queries.Get("delete_statement"), statement.ID)
		postgres.QueueSelect(&batch, pgx.RowTo[string], func(id string) { other = id }, queries.Get("get_overlapping"), statement.Start, statement.End)
		if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
		if other != "" {
			return apierr.Invalid("start_time", "and end_time overlap the statement %q, whose lines would count twice: use its id to replace it", other)
		}
		lines := statement.Lines
		_, err := tx.Exec(ctx, queries.Get("insert_statement"), statement.ID, statement.Start, statement.End,
			postgres.Column(lines, func(l *StatementLine) string { return string(l.Channel) }),
			postgres.Column(lines, func(l *StatementLine) string { return string(l.Order) }),
			postgres.Column(lines, func(l *StatementLine) bool { return l.Coupon }),
			postgres.Column(lines, func(l *StatementLine) int64 { return l.Amount }),
			postgres.Column(lines, func(l *StatementLine) string { return l.Currency }))
		return err
	})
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
	return len(found), s.Census(ctx, finding.StatementMismatch, found, nil)
}
