package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// markRounds is how often two clients look for their marks. One round shows a quiet pooler's
	// mode. A busy one could hand each its own server by chance, but not time after time.
	markRounds = 8
	// queuedAfter is how long a new connection waits for a server before it counts as queued.
	queuedAfter = 50 * time.Millisecond
	// pooledIdleTime leaves a client in the pooler's queue time to get the server before it gives up.
	pooledIdleTime = 2 * time.Second
)

var (
	errSharedSessions = errors.New("the pooler in front of it is in transaction or statement mode, in which session settings, " +
		"prepared statements and the migrations' lock are lost: set pool_mode = session for this database, or connect to PostgreSQL directly")
	errNoServer = errors.New("the login was accepted, and then nothing answered in time: a pooler does that " +
		"while it cannot reach PostgreSQL, or while its pool is full (raise its default_pool_size)")
)

// pooler is PgBouncer, or the like, in session mode. It may have fewer server connections than the
// replicas' pools would open, and keeps a client waiting until another leaves.
type pooler struct {
	// queued is how many of our connections wait for a server.
	queued atomic.Int32
}

// findPooler returns nil if config leads to PostgreSQL itself.
func findPooler(ctx context.Context, config *pgconn.Config) (*pooler, error) {
	p := new(pooler)
	config = config.Copy()
	config.ValidateConnect = p.awaitServer(config.ValidateConnect)
	first, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer first.Close(ctx)
	// At the login a pooler makes a process id up, since cancel requests must come to it.
	backend, err := queries.GetBackendPID(ctx, unprepared{first})
	if err != nil || uint32(backend) == first.PID() {
		return nil, err
	}
	second, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer second.Close(ctx)
	return p, requireOwnSessions(ctx, first, second)
}

// requireOwnSessions has each client mark its session, and then look for the mark. One client
// would not do: a pooler with nothing else to do gives it the same server every time.
func requireOwnSessions(ctx context.Context, clients ...*pgconn.PgConn) error {
	marks := make([]string, len(clients))
	for i, client := range clients {
		marks[i] = rand.Text()
		err := queries.MarkSession(ctx, unprepared{client}, marks[i])
		if err != nil {
			return err
		}
	}
	for range markRounds {
		for i, client := range clients {
			for range 2 { // or servers that take turns could keep in step with the clients
				mark, err := queries.GetSessionMark(ctx, unprepared{client})
				if err != nil {
					return err
				}
				if mark != marks[i] {
					return errSharedSessions
				}
			}
		}
	}
	return nil
}

// share has a pool give its servers back: when they are idle, and while a connection is queued for one.
func (p *pooler) share(config *pgxpool.Config) {
	config.ConnConfig.ValidateConnect = p.awaitServer(config.ConnConfig.ValidateConnect)
	config.MaxConnIdleTime = min(config.MaxConnIdleTime, pooledIdleTime)
	config.HealthCheckPeriod = min(config.HealthCheckPeriod, pooledIdleTime/4)
	config.AfterRelease = func(*pgx.Conn) (keep bool) { return p.queued.Load() == 0 }
	config.BeforeClose = spoilIfReadOnly
}

// spoilIfReadOnly keeps the pooler from lending a read-only session again, since that may stay so
// when the database no longer is. A pooler closes a server that is left inside a transaction.
func spoilIfReadOnly(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), silenceLimit)
	defer cancel()
	readOnly, _ := queries.IsReadOnly(ctx, unprepared{conn.PgConn()}) // the connection may be broken
	if readOnly {
		_, _ = conn.Exec(ctx, "BEGIN") // likewise
	}
}

// awaitServer makes the wait for a server part of connecting, and so subject to its timeout.
func (p *pooler) awaitServer(next pgconn.ValidateConnectFunc) pgconn.ValidateConnectFunc {
	return func(ctx context.Context, conn *pgconn.PgConn) error {
		queue := time.AfterFunc(queuedAfter, func() { p.queued.Add(1) })
		err := conn.Ping(ctx)
		prompt := queue.Stop()
		if !prompt {
			p.queued.Add(-1)
		}
		switch {
		case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
			return errNoServer
		case err != nil || next == nil:
			return err
		default:
			return next(ctx, conn)
		}
	}
}
