package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/money"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/statement"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store/sqlc"
)

// Statement reads one statement.
func (s *Store) Statement(ctx context.Context, id string) (stored statement.Statement, err error) {
	err = postgres.Snapshot(ctx, s.db.Reports, func(tx pgx.Tx) error {
		stored, err = getStatement(ctx, tx, id, &apierr.NotFoundError{Kind: "statement", ID: id})
		return err
	})
	return stored, err
}

func getStatement(ctx context.Context, tx pgx.Tx, id string, missing error) (statement.Statement, error) {
	row, err := queries.GetStatement(ctx, tx, id)
	if err != nil {
		return statement.Statement{}, postgres.IfNoRows(err, missing)
	}
	lines, err := queries.GetStatementLines(ctx, tx, id)
	return statement.Statement{Scope: toScope(sqlc.ListStatementsRow(row)), Lines: postgres.Convert(lines, toLine), Revision: row.Revision}, err
}

func toScope(row sqlc.ListStatementsRow) statement.Scope {
	channels := postgres.Convert(row.ChannelIDs, func(id string) finding.ChannelID { return finding.ChannelID(id) })
	return statement.Scope{ID: row.ID, Start: row.StartTime, End: row.EndTime, Channels: channels, RefundsOnly: row.RefundsOnly}
}

func toLine(row sqlc.GetStatementLinesRow) statement.Line {
	return statement.Line{
		OrderKey: keyOf(row.ChannelID, row.OrderID), Coupon: row.Coupon, Money: money.Money{Amount: row.Amount, Currency: row.Currency},
		PlatformFulfilled: row.PlatformFulfilled,
	}
}

// lockStatements returns what they all cover.
func lockStatements(ctx context.Context, tx pgx.Tx) (statement.Coverage, error) {
	err := queries.LockStatements(ctx, tx)
	if err != nil {
		return nil, err
	}
	rows, err := queries.ListStatements(ctx, tx)
	return postgres.Convert(rows, toScope), err
}

// EditStatement stores what edit makes of a statement, which is empty if it is new.
func (s *Store) EditStatement(ctx context.Context, id, seen string, edit func(statement.Statement) (statement.Statement, error)) (revision etag.Revision, err error) {
	err = postgres.Write(ctx, s.db.Reports, func(ctx context.Context, tx pgx.Tx) error {
		others, err := lockStatements(ctx, tx)
		if err != nil {
			return err
		}
		current, err := getStatement(ctx, tx, id, nil)
		if err != nil {
			return err
		}
		revision = current.Revision
		next, err := edit(current)
		if err != nil || next.Same(current) {
			return err
		}
		err = revision.Check(seen)
		if err != nil {
			return err
		}
		err = next.CheckApart(others)
		if err != nil {
			return err
		}
		revision++
		next.Revision = revision
		return replaceStatement(ctx, tx, next)
	})
	return revision, err
}

// replaceStatement leaves the orders that it bears on, before and after, to be matched.
func replaceStatement(ctx context.Context, tx pgx.Tx, s statement.Statement) error {
	var batch pgx.Batch
	unmatch := sqlc.UnmatchStatementParams{ID: s.ID, Reach: statement.Reach}
	postgres.Queue(&batch, queries.UnmatchStatement, unmatch)
	postgres.Queue(&batch, queries.DeleteStatement, s.ID)
	postgres.Queue(&batch, queries.InsertStatement, sqlc.InsertStatementParams{
		ID: s.ID, StartTime: s.Start, EndTime: s.End, ChannelIDs: postgres.Texts(s.Channels), RefundsOnly: s.RefundsOnly, Revision: s.Revision,
	})
	postgres.Queue(&batch, queries.InsertStatementLines, sqlc.InsertStatementLinesParams{
		StatementID:       s.ID,
		ChannelIDs:        postgres.Column(s.Lines, func(l *statement.Line) string { return string(l.Channel) }),
		OrderIDs:          postgres.Column(s.Lines, func(l *statement.Line) string { return string(l.Order) }),
		Coupons:           postgres.Column(s.Lines, func(l *statement.Line) bool { return l.Coupon }),
		Amounts:           postgres.Column(s.Lines, func(l *statement.Line) int64 { return l.Amount }),
		Currencies:        postgres.Column(s.Lines, func(l *statement.Line) string { return l.Currency }),
		PlatformFulfilled: postgres.Column(s.Lines, func(l *statement.Line) bool { return l.PlatformFulfilled }),
	})
	postgres.Queue(&batch, queries.UnmatchStatement, unmatch)
	return tx.SendBatch(ctx, &batch).Close()
}
