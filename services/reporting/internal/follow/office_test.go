package follow

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/devstack"
	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

var sharedServer *devstack.Postgres

func TestMain(m *testing.M) {
	code, err := runTests(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runTests(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "follow")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	stack, err := devstack.Start(context.Background(), devstack.Config{Dir: dir})
	if err != nil {
		return 0, err
	}
	sharedServer = stack.Postgres
	code := m.Run()
	return code, stack.Stop()
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got the error %v, and want one with %q", err, part)
	}
}

// office is one replica of reporting, on a database of the test's own.
type office struct {
	*Follower
	*script
	t    *testing.T
	url  string
	sql  *pgx.Conn
	stop func()
}

func newOffice(t *testing.T) *office {
	t.Helper()
	url, err := sharedServer.Database(t.Context(), "t"+strings.ToLower(rand.Text()))
	ok(t, err)
	sql, err := pgx.Connect(t.Context(), url)
	ok(t, err)
	t.Cleanup(func() { _ = sql.Close(context.Background()) })
	o := &office{script: &script{}, t: t, url: url, sql: sql}
	o.exec("SET search_path = reporting; SET timezone = 'UTC'")
	return o.replica(books.Settings{Currency: "USD", Zone: time.UTC})
}

func (o *office) replica(settings books.Settings) *office {
	o.t.Helper()
	db, err := store.Open(o.t.Context(), o.url)
	ok(o.t, err)
	other := *o
	other.Follower = New(Config{Log: slog.New(slog.NewTextHandler(o.t.Output(), nil)), Store: db, Sources: Sources{o.script, o.script}, Settings: settings})
	ctx, cancel := context.WithCancel(o.t.Context())
	var running sync.WaitGroup
	running.Go(func() { other.Run(ctx) })
	other.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		db.Close()
	})
	o.t.Cleanup(other.stop)
	return &other
}

func (o *office) restart(settings books.Settings) *office {
	o.stop()
	return o.replica(settings)
}

func (o *office) exec(sql string) {
	o.t.Helper()
	_, err := o.sql.Exec(o.t.Context(), sql)
	ok(o.t, err)
}

// rows gives the text of each row that a query finds.
func (o *office) rows(sql string) []string {
	o.t.Helper()
	rows, err := o.sql.Query(o.t.Context(), "SELECT found::text FROM ("+sql+") AS found ORDER BY 1")
	ok(o.t, err)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	ok(o.t, err)
	return texts
}

func (o *office) await() error {
	_, err := o.Await(o.t.Context(), false)
	return err
}

// catchUp outlasts the bound on one wait, which a slow machine may reach.
func (o *office) catchUp() books.Progress {
	o.t.Helper()
	const attempts = 10
	for range attempts {
		began := time.Now()
		progress, err := o.Await(o.t.Context(), false)
		_, isBehind := errors.AsType[*books.BehindError](err)
		if !isBehind || time.Since(began) < longestWait {
			ok(o.t, err)
			return progress
		}
	}
	o.t.Fatal("the copy does not catch up")
	return books.Progress{}
}

func (o *office) month(name string) books.Month {
	month, err := books.ParseMonth(name)
	ok(o.t, err)
	return month
}

func (o *office) closeMonth(name string) error {
	_, err := o.CloseMonth(o.t.Context(), o.month(name))
	return err
}

func (o *office) reopenMonth(name string) error {
	_, err := o.ReopenMonth(o.t.Context(), o.month(name))
	return err
}

// want compares "units=value" of the postings that meet a condition.
func (o *office) want(condition, want string) {
	o.t.Helper()
	o.catchUp()
	got := o.rows("SELECT coalesce(sum(units), 0) || '=' || coalesce(sum(value), 0) FROM postings WHERE " + condition)[0]
	if got != "("+want+")" {
		o.t.Errorf("%s: got %s, want %s", condition, got, want)
	}
}

// dump is all that reports are made from.
func (o *office) dump() map[string][]string {
	o.t.Helper()
	o.catchUp()
	tables := map[string][]string{"progress": o.rows("SELECT closed_until, time_zone, ledger_id, cost_sequence, entry_count FROM progress")}
	for _, table := range []string{"entries", "postings", "lines", "charges", "allocations", "prices", "opening_costs", "stale_skus", "stale_documents"} {
		tables[table] = o.rows("SELECT * FROM " + table)
	}
	return tables
}

func (o *office) wantSameAfterRebuild() {
	o.t.Helper()
	running, created := o.dump(), o.created()
	ok(o.t, o.Rebuild(o.t.Context()))
	difference := cmp.Diff(running, o.dump())
	if difference != "" {
		o.t.Errorf("a rebuild differs from the running copy:\n%s", difference)
	}
	if o.created() == created {
		o.t.Error("nothing was rebuilt")
	}
}

// created changes with each rebuild.
func (o *office) created() string { return o.rows("SELECT create_time FROM progress")[0] }
