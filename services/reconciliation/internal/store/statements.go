package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/etag"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/reconciliation/internal/statement"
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
	stored, err := postgres.One(ctx, tx, func(row pgx.CollectableRow) (s statement.Statement, err error) {
		err = row.Scan(&s.ID, &s.Start, &s.End, &s.Channels, &s.RefundsOnly, &s.Revision)
		return s, err
	}, missing, queries.Get("get_statement"), id)
	if err != nil {
		return stored, err
	}
	stored.Lines, err = postgres.Select(ctx, tx, pgx.RowToStructByPos[statement.Line], queries.Get("get_statement_lines"), id)
	return stored, err
}

// lockStatements returns what they all cover.
func lockStatements(ctx context.Context, tx pgx.Tx) (statement.Coverage, error) {
	_, err := tx.Exec(ctx, queries.Get("lock_statements"))
	if err != nil {
		return nil, err
	}
	return postgres.Select(ctx, tx, pgx.RowToStructByPos[statement.Scope], queries.Get("list_scopes"))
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
		if err := revision.Check(seen); err != nil {
			return err
		}
		if err := next.CheckApart(others); err != nil {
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
	batch.Queue(queries.Get("unmatch_statement"), s.ID, statement.Reach)
	batch.Queue(queries.Get("delete_statement"), s.ID)
	batch.Queue(queries.Get("insert_statement"), s.ID, s.Start, s.End, postgres.Texts(s.Channels), s.RefundsOnly, s.Revision,
		postgres.Column(s.Lines, func(l *statement.Line) string { return string(l.Channel) }),
		postgres.Column(s.Lines, func(l *statement.Line) string { return string(l.Order) }),
		postgres.Column(s.Lines, func(l *statement.Line) bool { return l.Coupon }),
		postgres.Column(s.Lines, func(l *statement.Line) int64 { return l.Amount }),
		postgres.Column(s.Lines, func(l *statement.Line) string { return l.Currency }))
	batch.Queue(queries.Get("unmatch_statement"), s.ID, statement.Reach)
	return tx.SendBatch(ctx, &batch).Close()
}
