package follow

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/services/reporting/internal/books"
	"github.com/tallyport/tallyport/services/reporting/internal/store"
)

func TestASourceThatIsRestoredFromABackupIsReadAgain(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	backup := len(o.entries)
	o.on("01-26").sell("lost", "MUG", 1, "la")
	o.on("01-27").sell("lost-too", "MUG", 1, "la")
	ok(t, o.closeMonth("2025-01"))

	// The closing's ids go to entries that were recorded after it.
	o.set(func() { o.entries = o.entries[:backup] })
	o.on("01-28").sell("order-2", "MUG", 5, "la")

	o.want(january+" AND kind = 'sold'", "-30=-15000")
	o.want(february+" AND kind = 'sold'", "-5=-2500")
	o.on("01-28").sell("order-3", "MUG", 5, "la")
	o.on("01-28").sell("order-4", "MUG", 5, "la")
	o.wantSameAfterRebuild()

	o.charge("tr-1", "lost", 16000, 0)
	o.want("kind = 'charged'", "0=16000")

	o.set(func() { o.records = o.records[:len(o.records)-1] })
	o.charge("tr-1", "another", 8000, 0)

	o.want("kind = 'charged'", "0=8000")
}

func TestACopyIsBuiltAgainForAnotherCurrencyOrNewerRules(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	o.want("true", "170=85000")

	o = o.restart(books.Settings{Currency: "EUR", Zone: time.UTC})

	wantError(t, o.await(), "--reporting-currency is EUR for reporting and USD for the transfer service")
	_, err := o.Await(t.Context(), true)
	wantError(t, err, "its values are in USD")
	o.set(func() { o.currency = "EUR" })
	o.want("true", "170=0")

	o.exec("UPDATE progress SET rules_version = -1; UPDATE postings SET value = 1")
	o.want("true", "170=0")

	o.exec("UPDATE progress SET rules_version = rules_version + 1")
	wantError(t, o.await(), "a newer release")
}

func TestNoReaderSeesTheTablesThatARebuildHasEmptied(t *testing.T) {
	t.Parallel()
	o := newOffice(t).trade()
	o.catchUp()
	begin := func() pgx.Tx {
		tx, err := o.sql.BeginTx(t.Context(), pgx.TxOptions{IsoLevel: pgx.RepeatableRead})
		ok(t, err)
		return tx
	}

	reading := begin()
	o.rows("SELECT FROM progress")
	ok(t, o.Rebuild(t.Context()))

	wantError(t, o.await(), "waits for a report or an SQL session")
	_, err := o.Await(t.Context(), true)
	wantError(t, err, "it is rebuilding")
	if len(o.rows("SELECT FROM postings")) == 0 {
		t.Error("the postings went from under a report")
	}
	ok(t, reading.Rollback(t.Context()))

	o.catchUp()
	early := begin()
	o.rows("SELECT")
	ok(t, o.Rebuild(t.Context()))
	o.catchUp()

	progress, err := store.ReadProgress(t.Context(), early)
	ok(t, err)
	wantError(t, progress.RequireBuilt(), "it is rebuilding")
	ok(t, early.Rollback(context.Background()))
}
