package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/postgres/internal/sqlc"
)

// A commit that waits for a synchronous standby is hidden only while it waits. If its backend is
// cancelled or terminated, or the server restarts, everyone sees it, and a failover can still undo
// it. So whatever answers from what it saw first waits for a commit of its own. On a server with no
// such standby that writes nothing.
const confirm = sqlc.Confirm + ";"

// QueueCommit ends a transaction that has only read, once a standby has all that it saw.
func QueueCommit(batch *pgx.Batch) {
	batch.Queue(confirm)
	batch.Queue("COMMIT")
}

// Confirmed runs read outside a transaction and, if it found something, waits until a standby has that.
func Confirmed(ctx context.Context, pool *pgxpool.Pool, read func(Querier) (found bool, err error)) error {
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		found, err := read(conn)
		if found && err == nil {
			_, err = conn.Exec(ctx, confirm)
		}
		return err
	})
}

// transact runs work in a transaction, and returns once a standby has all that it saw or wrote.
func transact(ctx context.Context, pool *pgxpool.Pool, options pgx.TxOptions, work func(pgx.Tx) error) error {
	options.CommitQuery = confirm + "COMMIT"
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		err := pgx.BeginTxFunc(ctx, conn, options, work)
		if err != nil && !conn.Conn().IsClosed() { // a refusal is an answer too
			if _, unconfirmed := conn.Exec(ctx, confirm); unconfirmed != nil {
				return unconfirmed
			}
		}
		return err
	})
}

// failUnconfirmed turns a commit whose wait for a standby was cancelled into a lost connection.
// PostgreSQL only warns, and then reports success.
func failUnconfirmed(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.Routine == "SyncRepWaitForLSN" {
		_ = conn.Close(context.Background()) // the statement fails either way
	}
}
