package postgres

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/tallyport/tallyport/pkg/devstack"
)

// These have the shapes that sqlc gives to :exec, :execrows, :many and :one.

func addNote(ctx context.Context, db Querier, n int) error {
	_, err := db.Exec(ctx, "INSERT INTO notes VALUES ($1)", n)
	return err
}

func removeNotesBelow(ctx context.Context, db Querier, n int) (int64, error) {
	tag, err := db.Exec(ctx, "DELETE FROM notes WHERE n < $1", n)
	return tag.RowsAffected(), err
}

func listNotesAbove(ctx context.Context, db Querier, n int) ([]int, error) {
	rows, err := db.Query(ctx, "SELECT n FROM notes WHERE n > $1 ORDER BY n", n)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowTo[int])
}

func getFirstNote(ctx context.Context, db Querier) (n int, err error) {
	err = db.QueryRow(ctx, "SELECT n FROM notes ORDER BY n LIMIT 1").Scan(&n)
	return n, err
}

func TestStatements(t *testing.T) {
	t.Parallel()
	cluster := devstack.NewCluster(t.TempDir())
	t.Cleanup(func() { ok(t, cluster.Kill()) })
	server, err := cluster.Postgres(t.Context())
	ok(t, err)
	ok(t, server.Start(t.Context()))
	pool := openNotes(t, server.URL("postgres"), "statements", Sizes{Keyed: 1, Reports: 1}).Reports

	t.Run("a missing row fails its batch", func(t *testing.T) { missingRowFails(t, pool) })
	t.Run("each in a batch runs once, in order, and gets its own result", func(t *testing.T) { batchRunsInOrder(t, pool) })
	t.Run("a time is read in UTC, and NULL as zero", func(t *testing.T) { timesAreRead(t, pool) })
}

func missingRowFails(t *testing.T, pool *pgxpool.Pool) {
	var batch pgx.Batch
	QueueInto(&batch, getFirstNote, new(int))

	err := pool.SendBatch(t.Context(), &batch).Close()

	if !errors.Is(err, pgx.ErrNoRows) {
		t.Errorf("the batch ends with %v", err)
	}
}

func batchRunsInOrder(t *testing.T, pool *pgxpool.Pool) {
	var (
		batch   pgx.Batch
		listed  []int
		removed int64
		first   int
	)
	for _, n := range []int{10, 20, 30} {
		Queue(&batch, addNote, n)
	}
	QueueRows(&batch, listNotesAbove, 10, func(n int) { listed = append(listed, n) })
	QueueResult(&batch, removeNotesBelow, 30, func(rows int64) { removed = rows })
	QueueInto(&batch, getFirstNote, &first)

	ok(t, pool.SendBatch(t.Context(), &batch).Close())

	if !slices.Equal(listed, []int{20, 30}) || removed != 2 || first != 30 {
		t.Errorf("it listed %v, removed %d and left %d", listed, removed, first)
	}
}

func timesAreRead(t *testing.T, pool *pgxpool.Pool) {
	const echo = "SELECT nullif($1::timestamptz, '0001-01-01Z'), $1 IS NULL"
	noon := time.Date(2026, 1, 2, 12, 0, 0, 0, time.FixedZone("Shanghai", 8*60*60))
	for _, sent := range []time.Time{noon, {}} {
		read, sentNull := time.Now(), false
		ok(t, pool.QueryRow(t.Context(), echo, sent).Scan(&read, &sentNull))
		if !read.Equal(sent) || read.Location() != time.UTC || sentNull {
			t.Errorf("%s comes back as %s, and was sent as NULL: %t", sent, read, sentNull)
		}
	}
	err := pool.QueryRow(t.Context(), "SELECT 'infinity'::timestamptz").Scan(new(time.Time))
	if err == nil {
		t.Error("infinity is read as a time")
	}
}
