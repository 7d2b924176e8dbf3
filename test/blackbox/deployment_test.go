package blackbox

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/pkg/server"
	"github.com/tallyport/tallyport/services/inventory"
	"github.com/tallyport/tallyport/services/skumapping"
	"github.com/tallyport/tallyport/test/internal/rig"
)

// node is a server inside the test's process, where the race detector can see it.
type node struct {
	*client.Client
	address, metricsURL string
	stop                func()
}

func startNode(t testing.TB, address string, others client.Addresses, services ...server.Opener) *node {
	t.Helper()
	if address == anyPort {
		// Nobody else may take it once the node is stopped, while others still call it there.
		address = keptAddress(t)
	}
	log := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	srv := must(server.Listen(t.Context(), server.Config{Listen: address, MetricsListen: "127.0.0.1:0"}, log))(t)
	ok(t, srv.Open(t.Context(), others, services...))
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	served := later(func() error { return srv.Serve(ctx) })
	n := &node{Client: connect(t, srv.Address()), address: srv.Address(), metricsURL: srv.MetricsURL()}
	n.stop = sync.OnceFunc(func() {
		cancel()
		if err := served(); err != nil {
			t.Error(err)
		}
		srv.Close()
	})
	t.Cleanup(n.stop)
	return n
}

// connect makes plain calls, so that a test which races orders has each of them reach the server apart.
func connect(t testing.TB, address string) *client.Client {
	c := must(client.New(address, client.WithCaller("test"), client.WithoutJoining()))(t)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

const anyPort = "127.0.0.1:0"

func opener[C any](open func(context.Context, C, server.Env) (server.Service, error), config C) server.Opener {
	return func(ctx context.Context, env server.Env) (server.Service, error) { return open(ctx, config, env) }
}

func startMapping(t testing.TB, address string, d rig.Deployment) *node {
	return startNode(t, address, client.Addresses{}, opener(skumapping.Open, skumapping.Config{DatabaseURL: d.DatabaseURL}))
}

// writersPatience keeps a writer waiting inside its transaction for as long as a test holds a lock,
// which is how races are forced. TestAHeld… are about what it does by default.
const writersPatience = 15 * time.Second

func startInventory(t testing.TB, address string, d rig.Deployment, mappingAddress string) *node {
	return startNode(t, address, client.Addresses{SKUMapping: mappingAddress},
		opener(inventory.Open, inventory.Config{DatabaseURL: d.DatabaseURL, RedisURL: d.RedisURL, RedisPrefix: d.Name, LockPatience: writersPatience}))
}

// ownStack is for a test that stops a server.
func ownStack(t *testing.T) *devstack.Stack {
	stack := must(devstack.Start(t.Context(), devstack.Config{Dir: t.TempDir()}))(t)
	t.Cleanup(func() { ok(t, stack.Stop()) })
	return stack
}

// database is a side door into a service's tables.
type database struct {
	t    testing.TB
	conn *pgx.Conn
}

func openDatabase(t testing.TB, url, schema string) database {
	conn := must(pgx.Connect(t.Context(), url+"&search_path="+schema))(t)
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	return database{t, conn}
}

func (d database) try(sql string, args ...any) error {
	return errOf(d.conn.Exec(d.t.Context(), sql, args...))
}

func (d database) exec(sql string, args ...any) {
	d.t.Helper()
	ok(d.t, d.try(sql, args...))
}

func (d database) count(sql string, args ...any) (n int) {
	d.t.Helper()
	ok(d.t, d.conn.QueryRow(d.t.Context(), sql, args...).Scan(&n))
	return n
}

// hold takes locks as a slow neighbour would, and returns how to let go of them.
func (d database) hold(sql string) func() {
	d.exec("BEGIN; " + sql)
	return func() { d.exec("COMMIT") }
}

// awaitBlocked returns once n transactions in this database wait for a lock. It leaves out the
// statements of a draft, which gives up at once.
func (d database) awaitBlocked(n int) {
	d.t.Helper()
	eventually(d.t, "transactions are blocked", func() bool {
		d.exec("SELECT pg_stat_clear_snapshot()")
		return d.count(`
			SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event_type = 'Lock' AND query !~ 'name: (InsertOrderKeys|ReserveIfCurrent)'`) == n
	})
}
