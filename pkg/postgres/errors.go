package postgres

import (
	"errors"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	codeDiskFull = "53100"
	codeReadOnly = "25006"
)

var errStandby = errors.New("the server is a standby, and takes no writes")

// Unreachable reports whether err means that the connection or the server failed, as opposed to
// a statement. A commit in flight may have landed.
func Unreachable(err error) bool {
	if Unconnected(err) {
		return true
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		// Classes: connection, insufficient resources, operator intervention; and a demoted primary.
		class := failure.Code[:2]
		ended := failure.SeverityUnlocalized == "FATAL" || failure.SeverityUnlocalized == "PANIC"
		return ended || class == "08" || class == "53" || class == "57" || failure.Code == codeReadOnly
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// Unconnected reports whether err means that no connection could be made, if only for lack of time.
func Unconnected(err error) bool {
	_, failed := errors.AsType[*pgconn.ConnectError](err)
	return failed
}

// Diagnose says why the database is unavailable, in words fit for a caller. It is empty if err does not tell.
func Diagnose(err error) string {
	switch code := Code(err); {
	case code == codeDiskFull:
		return "its disk is full"
	case code == codeReadOnly, errors.Is(err, errStandby):
		return "it is read-only"
	case code == "53300", errors.Is(err, errNoServer):
		return "it has no connection to spare"
	default:
		return ""
	}
}

// Code is the SQLSTATE of err, or empty if PostgreSQL did not send it.
func Code(err error) string {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return ""
	}
	return failure.Code
}

// Collided reports whether a transaction failed because another one inserted the same key, or
// deadlocked with it. Nothing was stored.
func Collided(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == "23505" || failure.Code == "40P01")
}

// LockTimedOut reports whether a statement gave up waiting for a lock.
func LockTimedOut(err error) bool { return Code(err) == "55P03" }
