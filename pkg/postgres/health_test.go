package postgres

import (
	"errors"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/devstack"
)

func awaitDiagnosis(t *testing.T, pools Pools, want string) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		err := pools.Ping(t.Context())
		if Diagnose(err) == want && (err == nil) == (want == "") {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("a ping returns %v, want %q", err, want)
		}
	}
}

func TestAFullDiskFailsPingsUntilThereIsRoom(t *testing.T) {
	t.Parallel()
	ctx, cluster := t.Context(), devstack.NewCluster(t.TempDir())
	t.Cleanup(func() { ok(t, cluster.Kill()) })
	server, err := cluster.Postgres(ctx)
	ok(t, err)
	disk, err := cluster.Disk(ctx, server)
	if errors.Is(err, devstack.ErrNoDisk) {
		t.Skip(err)
	}
	ok(t, err)
	ok(t, server.Start(ctx))
	ok(t, server.UseDisk(ctx))
	ok(t, server.Exec(ctx, "ALTER SYSTEM SET autovacuum = off", "SELECT pg_reload_conf()")) // it could make a little room
	url, err := server.Database(ctx, "small")
	ok(t, err)
	pools := openNotes(t, url+"&connect_timeout=60", "notes", Sizes{Keyed: 1, Reports: 1})

	ok(t, disk.Fill())
	_, err = pools.Reports.Exec(ctx, "INSERT INTO notes VALUES (1)")
	if Code(err) != codeDiskFull {
		t.Fatalf("a write returned %v, want a full disk", err)
	}
	// However long ago a call last failed, the disk is still full.
	pools.database.writes.last.Load().at = time.Time{}
	if err := pools.Ping(ctx); Diagnose(err) != "its disk is full" {
		t.Fatalf("a ping returned %v, want a full disk", err)
	}

	ok(t, disk.Free())
	awaitDiagnosis(t, pools, "")
	var tables int
	ok(t, pools.Reports.QueryRow(ctx, "SELECT count(*) FROM pg_tables WHERE schemaname = 'notes'").Scan(&tables))
	if tables != 2 {
		t.Errorf("the schema has %d tables, want only notes and migrations", tables)
	}
}

func TestAReadOnlyDatabaseFailsPingsUntilItTakesWrites(t *testing.T) {
	t.Parallel()
	ctx, cluster := t.Context(), devstack.NewCluster(t.TempDir())
	t.Cleanup(func() { ok(t, cluster.Kill()) })
	server, err := cluster.Postgres(ctx)
	ok(t, err)
	ok(t, server.Start(ctx))
	direct, err := server.Database(ctx, "frozen")
	ok(t, err)
	pooler, err := cluster.PgBouncer(ctx, server)
	ok(t, err)
	replicas := []Pools{
		openNotes(t, direct+"&connect_timeout=60", "notes", Sizes{Keyed: 1, Reports: 1}),
		openNotes(t, pooler.Through(direct)+"&connect_timeout=60", "notes", Sizes{Keyed: 1, Reports: 1}),
	}

	// The setting reaches only new sessions, and they keep it when it is lifted.
	ok(t, server.Exec(ctx, "ALTER DATABASE frozen SET default_transaction_read_only = on",
		"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = 'frozen'"))
	for _, pools := range replicas {
		pools.Reports.Reset()
		awaitDiagnosis(t, pools, "it is read-only")
		_, err = pools.Reports.Exec(ctx, "SELECT FROM notes")
		ok(t, err)
	}

	ok(t, server.Exec(ctx, "ALTER DATABASE frozen RESET default_transaction_read_only"))
	for _, pools := range replicas {
		awaitDiagnosis(t, pools, "")
		_, err = pools.Reports.Exec(ctx, "INSERT INTO notes VALUES (1)")
		ok(t, err)
	}
}
