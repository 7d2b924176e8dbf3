package postgres

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/devstack"
)

const (
	patience = time.Minute
	waiting  = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pair is a primary and its standby, and a pool that knows both.
type pair struct {
	primary, standby *devstack.Postgres
	pool             *pgxpool.Pool
}

// eitherWay runs a test on a pair that is reached directly, and on one with a PgBouncer before each server.
func eitherWay(t *testing.T, test func(*testing.T, pair)) {
	t.Parallel()
	t.Run("direct", func(t *testing.T) { test(t, startPair(t, false)) })
	t.Run("pooled", func(t *testing.T) { test(t, startPair(t, true)) })
}

func startPair(t *testing.T, pooled bool) (p pair) {
	t.Parallel()
	ctx, cluster := t.Context(), devstack.NewCluster(t.TempDir())
	t.Cleanup(func() { ok(t, cluster.Kill()) })
	var err error
	for _, server := range []**devstack.Postgres{&p.primary, &p.standby} {
		*server, err = cluster.Postgres(ctx)
		ok(t, err)
	}
	ok(t, p.primary.Start(ctx))
	ok(t, p.primary.Exec(ctx, "CREATE TABLE notes (n integer)", "ALTER ROLE CURRENT_USER SET client_min_messages = error"))
	ok(t, p.standby.Follow(ctx, p.primary, p.primary.Address()))
	var hosts []string
	for _, server := range []*devstack.Postgres{p.primary, p.standby} {
		host := server.Address()
		if pooled {
			pooler, err := cluster.PgBouncer(ctx, server)
			ok(t, err)
			host = pooler.Address()
		}
		hosts = append(hosts, host)
	}
	db, err := Open(ctx, cluster.PostgresURL("postgres", hosts...)+"&connect_timeout=600", "public")
	ok(t, err)
	t.Cleanup(db.Close)
	p.pool, err = db.Pool(ctx, 10, nil)
	ok(t, err)
	return p
}

func TestNothingIsAnsweredThatNoStandbyHas(t *testing.T) { eitherWay(t, answerNothingUnconfirmed) }

func answerNothingUnconfirmed(t *testing.T, p pair) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	defer cancel()
	refusal := errors.New("refused")
	read := func(db Querier) error { return db.QueryRow(ctx, "SELECT n FROM notes").Scan(new(int)) }
	readers := map[string]func() error{
		"a snapshot": func() error { return Snapshot(ctx, p.pool, func(tx pgx.Tx) error { return read(tx) }) },
		"a replay":   func() error { return Write(ctx, p.pool, func(_ context.Context, tx pgx.Tx) error { return read(tx) }) },
		"a refusal":  func() error { return Write(ctx, p.pool, func(context.Context, pgx.Tx) error { return refusal }) },
		"a pipeline that stores nothing": func() error {
			return Pipeline(ctx, p.pool, func(conn *pgxpool.Conn) error {
				_, err := conn.Exec(ctx, "BEGIN; SELECT FROM notes")
				return err
			})
		},
		"a confirmed read": func() error { return Confirmed(ctx, p.pool, func(db Querier) (bool, error) { return true, read(db) }) },
	}
	// The connections are made beforehand, so that it is not their own wait that is seen.
	var conns []*pgxpool.Conn
	for range 1 + len(readers) {
		conn, err := p.pool.Acquire(ctx)
		ok(t, err)
		conns = append(conns, conn)
	}
	for _, conn := range conns {
		conn.Release()
	}
	ok(t, p.primary.RequireStandby(ctx))
	ok(t, p.primary.Await(ctx, "SELECT EXISTS (SELECT FROM pg_stat_replication WHERE sync_state = 'quorum')"))
	ok(t, p.standby.Kill())

	results, started := make(chan error, 2+len(readers)), 0
	wantWait := func(name string, call func() error) {
		started++
		watch, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			results <- call()
			stop()
		}()
		if err := p.primary.Await(watch, fmt.Sprintf("SELECT count(*) = %d%s", started, waiting)); err != nil {
			t.Fatalf("%s did not wait for a standby: %v", name, err)
		}
	}
	wantWait("a write", func() error {
		_, err := p.pool.Exec(ctx, "INSERT INTO notes VALUES (1)")
		return err
	})
	ok(t, p.primary.Exec(ctx, "SELECT pg_cancel_backend(pid)"+waiting))
	if err := <-results; !Unreachable(err) {
		t.Fatalf("a commit whose wait was cancelled returned %v, want an unknown outcome", err)
	}
	ok(t, p.primary.Await(ctx, "SELECT EXISTS (SELECT FROM notes)")) // the warning comes before the commit shows
	started = 0
	for name, call := range readers {
		wantWait(name, call)
	}
	wantWait("a new connection", func() error { return read(p.pool) })

	ok(t, p.standby.Start(ctx))
	for range started {
		if err := <-results; !errors.Is(err, refusal) {
			ok(t, err)
		}
	}
}

func TestCallsLeaveAPrimaryThatHasGoneSilent(t *testing.T) { eitherWay(t, leaveSilentPrimary) }

func leaveSilentPrimary(t *testing.T, p pair) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	defer cancel()
	held, err := p.pool.Acquire(ctx)
	ok(t, err)
	defer held.Release()
	rows, err := held.Query(ctx, `SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)::integer
		UNION ALL SELECT pid FROM pg_stat_activity WHERE application_name = 'tallyport public'`)
	ok(t, err)
	pids, err := pgx.CollectRows(rows, pgx.RowTo[int])
	ok(t, err)
	for _, pid := range pids {
		_ = syscall.Kill(pid, syscall.SIGSTOP)   // a backend may have just ended
		defer syscall.Kill(pid, syscall.SIGCONT) //nolint:errcheck // likewise
	}

	ok(t, p.standby.Exec(ctx, "SELECT pg_promote()"))

	if err := held.Ping(ctx); !Unreachable(err) || ctx.Err() != nil {
		t.Fatalf("a call on the old primary returned %v, want it ended long before its deadline", err)
	}
	_, err = p.pool.Exec(ctx, "INSERT INTO notes VALUES (1)")
	ok(t, err)
}

func TestAStandbyIsNotReadFrom(t *testing.T) {
	p := startPair(t, false)
	db, err := Open(t.Context(), p.standby.URL("postgres"), "public")
	ok(t, err)
	defer db.Close()

	_, err = db.Pool(t.Context(), 1, nil)

	if !errors.Is(err, errStandby) || !Unreachable(err) {
		t.Fatalf("got %v, want the standby refused", err)
	}
}
