// Package postgres opens, migrates and queries a service's database.
package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// writeTimeout outlasts the session's transaction_timeout, so it only ends a dead connection.
	writeTimeout     = 30 * time.Second
	longWriteTimeout = 10 * time.Minute
)

// Snapshot runs read on one consistent view of the database, taking no row locks.
func Snapshot(ctx context.Context, pool *pgxpool.Pool, read func(pgx.Tx) error) error {
	return transact(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, read)
}

// LongSnapshot is Snapshot without the session's bound on a transaction's age.
func LongSnapshot(ctx context.Context, pool *pgxpool.Pool, read func(pgx.Tx) error) error {
	return Snapshot(ctx, pool, func(tx pgx.Tx) error {
		err := queries.LiftTimeout(ctx, tx)
		if err != nil {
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
		err := queries.LiftTimeout(ctx, tx)
		if err != nil {
			return err
		}
		return change(ctx, tx)
	})
}

// Detach returns the context for a writing transaction: bounded, but deaf to the caller.
func Detach(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
}
