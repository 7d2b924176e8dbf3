package store

import (
	"errors"
	"testing"
	"time"

	"github.com/tallyport/tallyport/pkg/postgres/postgrestest"
)

// The session's own limit is 20 s, which is too long for a test to outlast, so this sets a shorter one.
func TestASnapshotGoesByItsOwnLimitAndNotTheSessions(t *testing.T) {
	ctx := t.Context()
	s, err := Open(ctx, postgrestest.NewDatabase(t))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var hasLimit bool
	err = s.db.Reports.QueryRow(ctx, "UPDATE progress SET stage = 'following' RETURNING current_setting('transaction_timeout', true) IS NOT NULL").Scan(&hasLimit)
	if err != nil {
		t.Fatal(err)
	}
	if !hasLimit {
		t.Skip("a transaction has no limit before PostgreSQL 17")
	}

	outlasted := errors.New("the snapshot has outlasted its limit")
	err = s.Snapshot(ctx, 500*time.Millisecond, func(snapshot Snapshot) error {
		for range 100 {
			_, err := snapshot.tx.Exec(ctx, "SELECT pg_sleep(0.01)")
			if err != nil {
				return err
			}
		}
		return outlasted
	})

	if err == nil || errors.Is(err, outlasted) {
		t.Errorf("got %v, want PostgreSQL to end it", err)
	}
}
