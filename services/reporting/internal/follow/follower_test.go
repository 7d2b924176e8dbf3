package follow

import (
	"context"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

func (o *office) lastError() string {
	progress, err := o.Store.Progress(o.t.Context())
	ok(o.t, err)
	return progress.LastError
}

func TestAWaitThatFailsNamesItsCause(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	o.catchUp()

	o.set(func() { o.beforeRead = func() error { return errUnreachable } })

	wantError(t, o.await(), "inventory cannot be reached")
	if o.lastError() != "inventory cannot be reached" {
		t.Errorf("the last error is %q", o.lastError())
	}
	_, err := o.Await(t.Context(), true)
	ok(t, err)

	o.set(func() { o.beforeRead = nil })
	o.catchUp()
	if o.lastError() != "" {
		t.Errorf("the last error is still %q", o.lastError())
	}

	o.set(func() { o.entries = append(o.entries, &inventoryv1.LedgerEntry{Id: 99, Cause: 999}) })
	wantError(t, o.await(), "ledger entry 99 is of a kind that this release does not know")
}

func TestAWaitForARebuildEndsInTimeToSayHowFarThatIs(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.on("01-01").sellOneEach("MUG", 1, 10, "la")
	o.catchUp()
	o.stop()
	o.exec("UPDATE progress SET stage = 'condemned'; DELETE FROM leases")
	stalled, resume := make(chan struct{}), make(chan struct{})
	defer close(resume)
	reads := 0
	o.pageSize = func() int { return 4 }
	o.beforeRead = func() error {
		reads++
		if reads == 2 {
			close(stalled)
			<-resume
		}
		return nil
	}
	o = o.replica(o.Settings)
	<-stalled
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()

	_, err := o.Await(ctx, false)

	wantError(t, err, "it is rebuilding, 40% read")
}

func TestAReplicaThatWasPausedStoresNothingTwice(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	paused := o.replica(o.Settings)
	before := paused.catchUp()
	o.on("01-26").sell("order-2", "MUG", 5, "la")
	portion, err := paused.Sources.fetch(t.Context(), before, paused.Settings, fullPage)
	ok(t, err)
	o.want("kind = 'sold'", "-35=-17500")

	_, err = (&job{Follower: paused.Follower, goal: portion.Head}).take(t.Context(), before, portion)

	wantError(t, err, errOvertaken.Error())
	o.wantSameAfterRebuild()
}

func TestASessionThatDiesInTheMiddleOfItsWorkLeavesNoWrongFigure(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	ok(t, o.closeMonth("2025-01"))
	// The gaps between the deaths grow, so that the work ends.
	o.exec(`
		CREATE SEQUENCE writes;
		CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS $$
		BEGIN
			PERFORM pg_terminate_backend(pg_backend_pid()) FROM sqrt(nextval('reporting.writes')) AS root WHERE root = floor(root);
			RETURN NULL;
		END $$;
		CREATE TRIGGER die AFTER INSERT OR DELETE ON postings EXECUTE FUNCTION die();
		CREATE TRIGGER die AFTER INSERT OR DELETE ON lines EXECUTE FUNCTION die()`)
	persist := func() {
		const maxDeaths = 50
		deaths := 0
		for ; o.await() != nil && deaths < maxDeaths; deaths++ {
			isFollowing := len(o.rows("SELECT FROM progress WHERE NOT rebuilding")) > 0
			if isFollowing {
				o.wantNone(faults)
			}
		}
		if deaths == 0 {
			t.Error("no session has died")
		}
	}

	o.charge("tr-1", "freight", 16000, 0)
	o.on("01-28").sell("order-2", "MUG", 5, "la")
	persist()

	o.want(february+" AND kind = 'sold'", "-5=-9500")
	running := o.dump()
	ok(t, o.Rebuild(t.Context()))
	persist()

	difference := cmp.Diff(running, o.dump())
	if difference != "" {
		t.Errorf("the rebuild differs:\n%s", difference)
	}
}

func TestAHotSKUIsReplayedInPartsAndANewSaleOnlyFromItsLastCheckpoint(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.on("01-01").buy("po-1", "HOT", 1_000_000, 100, "la")
	o.on("01-02").sellOneEach("HOT", 1, batchEntries+500, "la")
	o.on("01-03").move("HOT", 1, "la.shipped", "la.free", "returned", "order-7")
	o.catchUp()

	o.charge("po-1", "freight", 1_000_000, 0)

	o.want("kind = 'sold'", "-10500=-1060500")
	o.want("kind = 'returned'", "1=101")
	if len(o.rows("SELECT FROM pg_stats WHERE tablename = 'postings'")) == 0 {
		t.Error("the tables have not been analysed")
	}

	o.stop()
	o.on("01-04").sell("new", "HOT", 1, "la")
	db, err := store.Open(t.Context(), o.url)
	ok(t, err)
	defer db.Close()
	ok(t, db.Change(t.Context(), func(ctx context.Context, tx *store.Tx) error {
		portion, err := o.Sources.fetch(ctx, tx.Progress, o.Settings, fullPage)
		ok(t, err)
		ok(t, tx.AddEntries(ctx, portion.Entries[:1]))
		wantReplayed(ctx, t, tx, 0)
		ok(t, tx.AddEntries(ctx, portion.Entries[1:]))
		wantReplayed(ctx, t, tx, 101)
		return nil
	}))
}

func wantReplayed(ctx context.Context, t *testing.T, tx *store.Tx, atMost int) {
	t.Helper()
	histories, err := tx.StaleHistories(ctx, "", batchEntries)
	ok(t, err)
	replayed := 0
	for _, h := range histories {
		replayed += len(h.Entries)
	}
	if replayed > atMost || atMost > 0 && replayed == 0 {
		t.Errorf("%d entries are replayed, and should be up to %d", replayed, atMost)
	}
}

func TestMoreEntriesOfOneMomentThanABatchHoldsAreValued(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.on("01-01").buy("po-1", "HOT", 1_000_000, 100, "la")
	o.on("01-02")
	for range batchEntries + 1 {
		o.move("HOT", 1, "la.free", "la.outside", "adjusted", "")
	}

	o.want("kind = 'adjusted'", "-10001=-1000100")
}
