package postgres

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"github.com/tallyport/tallyport/pkg/devstack"
)

var notes = fstest.MapFS{"migrations/001_notes.sql": {Data: []byte("-- +goose Up\nCREATE TABLE notes (n integer);")}}

// bouncers starts PgBouncers before one server.
type bouncers struct {
	cluster *devstack.Cluster
	server  *devstack.Postgres
}

func TestPgBouncer(t *testing.T) {
	t.Parallel()
	b := bouncers{cluster: devstack.NewCluster(t.TempDir())}
	t.Cleanup(func() { ok(t, b.cluster.Kill()) })
	var err error
	b.server, err = b.cluster.Postgres(t.Context())
	ok(t, err)
	ok(t, b.server.Start(t.Context()))

	t.Run("shared sessions are refused before anything is stored", b.refusesSharedSessions)
	t.Run("each pool has its own settings", b.keepsSettings)
	t.Run("a cancelled statement stops, and frees its locks", b.cancels)
	t.Run("replicas share fewer servers than they would open", b.sharesServers)
	t.Run("a full pool is named", b.namesFullPool)
}

func (b bouncers) url(t *testing.T, settings ...string) string {
	pooler, err := b.cluster.PgBouncer(t.Context(), b.server, settings...)
	ok(t, err)
	t.Cleanup(func() { ok(t, pooler.Kill()) })
	return pooler.Through(b.server.URL("postgres")) + "&connect_timeout=60"
}

func openNotes(t *testing.T, url, schema string, sizes Sizes) Pools {
	pools, err := OpenPools(t.Context(), url, schema, sizes, notes)
	ok(t, err)
	t.Cleanup(pools.Close)
	return pools
}

func (b bouncers) refusesSharedSessions(t *testing.T) {
	const transaction = "pool_mode = transaction"
	for name, settings := range map[string][]string{
		"idle":                   {transaction},
		"one server":             {transaction, "default_pool_size = 1"},
		"two servers in turn":    {transaction, "default_pool_size = 2", "server_round_robin = 1"},
		"reset after each use":   {transaction, "server_reset_query_always = 1"},
		"statement mode":         {"pool_mode = statement"},
		"statements, one server": {"pool_mode = statement", "default_pool_size = 1"},
	} {
		t.Run(name, func(t *testing.T) {
			url := b.url(t, settings...)
			refused := func() error {
				pools, err := OpenPools(t.Context(), url+"&pool_max_conns=1", "refused", Sizes{}, notes)
				if err == nil {
					pools.Close()
				}
				if !errors.Is(err, errSharedSessions) {
					t.Errorf("got %v, want the mode refused", err)
				}
				return nil
			}
			ok(t, refused())
			// Replicas that start together keep the pooler busy, and leave it with several servers.
			var starting errgroup.Group
			for range 4 {
				starting.Go(refused)
			}
			ok(t, starting.Wait())
			ok(t, refused())
		})
	}
	ok(t, b.server.Exec(t.Context(), "CREATE SCHEMA refused")) // so nobody else has
}

func (b bouncers) keepsSettings(t *testing.T) {
	pools := openNotes(t, b.url(t), "kept", Sizes{Keyed: 1, Reports: 1})
	const settings = `SELECT concat_ws(' / ', count(*), current_setting('search_path'), current_setting('application_name'),
		current_setting('idle_in_transaction_session_timeout'), current_setting('enable_seqscan')) FROM notes`
	for range 3 { // each time, they get servers that others had
		for pool, scans := range map[*pgxpool.Pool]string{pools.Keyed: "off", pools.Reports: "on"} {
			var got string
			ok(t, pool.QueryRow(t.Context(), settings).Scan(&got))
			if want := "0 / kept, public / tallyport kept / 5s / " + scans; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			pool.Reset()
		}
	}
}

func (b bouncers) cancels(t *testing.T) {
	pools := openNotes(t, b.url(t), "cancelled", Sizes{Keyed: 1, Reports: 1})
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	var sleeping errgroup.Group
	sleeping.Go(func() error {
		return LongSnapshot(ctx, pools.Reports, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, "SELECT pg_advisory_lock(7), pg_sleep(3600)")
			return err
		})
	})
	const locked = "EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = 7)"
	ok(t, b.server.Await(t.Context(), "SELECT "+locked))

	leave()

	ok(t, b.server.Await(t.Context(), "SELECT NOT "+locked))
	if err := sleeping.Wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
	ok(t, pools.Reports.Ping(t.Context()))
}

func (b bouncers) sharesServers(t *testing.T) {
	const servers, callers = 3, 4
	url := b.url(t, "default_pool_size = 3")
	// The first replica is left with every server, idle. The second must get some to start at all.
	first := openNotes(t, url, "shared", Sizes{Keyed: callers, Reports: 1})
	release := occupy(t, first.Keyed, servers)
	release()
	second := openNotes(t, url, "shared", Sizes{Keyed: callers, Reports: 1})

	// No caller stops before all have been served, so no server is ever idle for long.
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var serving, calling errgroup.Group
	served := make(chan struct{})
	for _, replica := range []Pools{first, second} {
		write := func() error {
			_, err := replica.Keyed.Exec(ctx, "INSERT INTO notes SELECT 1 FROM pg_sleep(0.01)")
			return err
		}
		for range callers {
			serving.Go(func() error {
				err := write()
				calling.Go(func() error { return repeatUntil(served, write) })
				return err
			})
		}
	}
	err := serving.Wait()
	close(served)
	ok(t, errors.Join(err, calling.Wait()))
}

func repeatUntil(stop <-chan struct{}, step func() error) error {
	for {
		select {
		case <-stop:
			return nil
		default:
		}
		err := step()
		if err != nil {
			return err
		}
	}
}

// occupy holds some connections of a pool.
func occupy(t *testing.T, pool *pgxpool.Pool, count int) (release func()) {
	var conns []*pgxpool.Conn
	for range count {
		conn, err := pool.Acquire(t.Context())
		ok(t, err)
		conns = append(conns, conn)
	}
	return func() {
		for _, conn := range conns {
			conn.Release()
		}
	}
}

func (b bouncers) namesFullPool(t *testing.T) {
	url := b.url(t, "default_pool_size = 2")
	db, err := Open(t.Context(), url, "public")
	ok(t, err)
	defer db.Close()
	pool, err := db.Pool(t.Context(), 2, nil)
	ok(t, err)
	defer occupy(t, pool, 2)()

	_, err = Open(t.Context(), strings.Replace(url, "connect_timeout=60", "connect_timeout=2", 1), "public")

	if !errors.Is(err, errNoServer) || !Unreachable(err) {
		t.Errorf("got %v, want the full pool named", err)
	}
}
