// Package postgres opens, migrates and queries a service's database.
package postgres

import (
	"context"
	"errors"
	"io"
	"net"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

var queries = MustLoadQueries(sqlFiles)

// Snapshot runs read on one consistent view of the database, taking no row locks.
func Snapshot(ctx context.Context, pool *pgxpool.Pool, read func(pgx.Tx) error) error {
	return transact(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, read)
}

// LongSnapshot is Snapshot without the session's bound on a transaction's age.
func LongSnapshot(ctx context.Context, pool *pgxpool.Pool, read func(pgx.Tx) error) error {
	return Snapshot(ctx, pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, queries.Get("lift_timeout")); err != nil {
			return err
		}
		return read(tx)
	})
}

// Write runs change in a transaction that the caller's leaving does not cancel: a commit that is
// cancelled while it waits for a standby reports success for a write that the standby lacks.
func Write(ctx context.Context, pool *pgxpool.Pool, change func(context.Context, pgx.Tx) error) error {
	ctx, cancel := Detach(ctx)
	defer cancel()
	return transact(ctx, pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		return change(ctx, tx)
	})
}

// LongWrite is Write for the rare change that must go through a whole table at once.
func LongWrite(ctx context.Context, pool *pgxpool.Pool, change func(context.Context, pgx.Tx) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longWriteTimeout)
	defer cancel()
	return transact(ctx, pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, queries.Get("lift_timeout")); err != nil {
			return err
		}
		return change(ctx, tx)
	})
}

const longWriteTimeout = 10 * time.Minute

// writeTimeout outlasts the session's transaction_timeout, so it only ends a dead connection.
const writeTimeout = 30 * time.Second

// Detach returns the context for a writing transaction: bounded, but deaf to the caller.
func Detach(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
}

// Unreachable reports whether err means that the connection or the server failed, as opposed to
// a statement. A commit in flight may have landed.
func Unreachable(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		// Classes: connection, insufficient resources, operator intervention; and a demoted primary.
		class := failure.Code[:2]
		return failure.SeverityUnlocalized == "FATAL" || class == "08" || class == "53" || class == "57" || failure.Code == "25006"
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// Collided reports whether a transaction failed because another one inserted the same key, or
// deadlocked with it. Nothing was stored.
func Collided(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == "23505" || failure.Code == "40P01")
}
