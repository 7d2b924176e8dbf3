package postgres

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// calmTime is how long no write must have been refused before the database counts as well again.
// A disk that is nearly full takes some writes and refuses others.
const calmTime = 2 * time.Second

// trialWrite takes 4 MB where the schema's tables are, and gives them back. It has to be a new
// table, since an old one may have room in its pages.
const trialWrite = "BEGIN; CREATE UNLOGGED TABLE %s AS SELECT ''::name AS filler, generate_series(1, 40000); ROLLBACK"

// writeWatch remembers that the database refused a write. A full disk still answers every ping.
type writeWatch struct {
	// last is nil while writes work.
	last atomic.Pointer[refusedWrite]
	// trying is held during a trial write.
	trying sync.Mutex
}

type refusedWrite struct {
	cause *pgconn.PgError
	at    time.Time
}

func (r *refusedWrite) err() error {
	return fmt.Errorf("PostgreSQL takes no writes, as %s: %w", Diagnose(r.cause), r.cause)
}

// onError sees the errors of every connection, whether a call or a background job met them.
func (w *writeWatch) onError(next pgconn.PgErrorHandler) pgconn.PgErrorHandler {
	return func(conn *pgconn.PgConn, failure *pgconn.PgError) (keep bool) {
		if failure.Code == codeDiskFull || failure.Code == codeReadOnly {
			w.last.Store(&refusedWrite{cause: failure, at: time.Now()})
		}
		return next(conn, failure)
	}
}

// Ping fails while the database does not answer through pool, and from a write that it refuses
// until it takes one again. It tries that write itself, since a service that is not ready gets no calls.
func (d *Database) Ping(ctx context.Context, pool *pgxpool.Pool) error {
	var err error
	if d.writes.last.Load() == nil {
		err = queries.MayWrite(ctx, pool)
	} else {
		err = d.retryWrites(ctx)
	}
	refused := d.writes.last.Load()
	if refused != nil && (err == nil || Code(err) == refused.cause.Code) {
		return refused.err()
	}
	return err
}

// retryWrites forgets the last refusal if it is old enough, and a trial write meets no other.
func (d *Database) retryWrites(ctx context.Context) error {
	alone := d.writes.trying.TryLock()
	if !alone {
		return nil
	}
	defer d.writes.trying.Unlock()
	refused := d.writes.last.Load()
	if refused == nil {
		return nil
	}
	err := d.tryWrite(ctx)
	if Unreachable(err) || ctx.Err() != nil {
		return err
	}
	// Any other failure, such as a ban on new tables, must not keep the service down for good.
	if refused.cause.Code == codeReadOnly {
		for _, pool := range d.pools {
			pool.Reset() // a session that began read-only may stay so
		}
	}
	if time.Since(refused.at) >= calmTime {
		d.writes.last.CompareAndSwap(refused, nil)
	}
	return nil
}

// tryWrite uses a new connection, which has the database's settings as they are now.
func (d *Database) tryWrite(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, d.configure(nil).ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	table := pgx.Identifier{d.schema, "trial_" + rand.Text()}
	_, err = conn.Exec(ctx, fmt.Sprintf(trialWrite, table.Sanitize()))
	return err
}
