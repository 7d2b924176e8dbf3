// Package blackbox tests Tallyport through its API and its command line, on real servers. Tests
// reach into PostgreSQL or Redis only to play a fault, a slow neighbour or the passing of time.
// Those that fill the machine by themselves are not parallel, so that they starve no other.
package blackbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"go.uber.org/goleak"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/test/internal/rig"
)

var (
	// sharedStack serves every test that does not stop a server. Each has its own database.
	sharedStack *devstack.Stack
	buildBinary func() (string, error)
)

func TestMain(m *testing.M) {
	code, err := runTests(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runTests(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "tallyport-test")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	buildBinary = sync.OnceValues(func() (string, error) { return rig.Build(context.Background(), dir) })
	if sharedStack, err = devstack.Start(context.Background(), devstack.Config{Dir: dir, Temporal: true}); err != nil {
		return 0, err
	}
	if err := lighten(context.Background(), sharedStack.Postgres); err != nil {
		return 0, errors.Join(err, sharedStack.Stop())
	}
	code := m.Run()
	return code, errors.Join(sharedStack.Stop(), goleak.Find())
}

// lighten spares the shared server work that no test of it can see. It is never stopped, so it need
// not fsync. Its hundreds of databases are each used for seconds, so they need no vacuum, which would
// visit every one each minute. And it hashes its password once, where PostgreSQL allows that (from 16):
// the usual 4,096 times for each connection are slow under the race detector.
func lighten(ctx context.Context, server *devstack.Postgres) error {
	conn, err := pgx.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, setting := range []string{"fsync", "full_page_writes", "autovacuum"} {
		if _, err := conn.Exec(ctx, "ALTER SYSTEM SET "+setting+" = off"); err != nil {
			return err
		}
	}
	_, err = conn.Exec(ctx, `SELECT pg_reload_conf();
		SELECT set_config(name, '1', false) FROM pg_settings WHERE name = 'scram_iterations';
		ALTER ROLE CURRENT_USER PASSWORD $1`, pgx.QueryExecModeSimpleProtocol, conn.Config().Password)
	return err
}
