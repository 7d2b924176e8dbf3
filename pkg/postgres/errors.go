package postgres

import (
	"errors"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
)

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
