package store

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// readAll follows the ledger in pages, as far as until.
func (s *Store) readAll(t *testing.T, until int64, size int) (all []stock.Entry) {
	t.Helper()
	var last stock.Entry
	for {
		part, err := s.ReadLedger(t.Context(), LedgerRange{After: last.ID, Until: until, Size: size})
		check(t, err)
		if !part.AfterRecordTime.Equal(last.RecordTime) {
			t.Fatalf("entry %d was recorded at %v, and is now said to be of %v", last.ID, last.RecordTime, part.AfterRecordTime)
		}
		all = append(all, part.Entries...)
		if len(part.Entries) < size {
			return all
		}
		last = all[len(all)-1]
	}
}

// openSession runs sql in a transaction, and leaves that open.
func (s *Store) openSession(t *testing.T, sql string) pgx.Tx {
	t.Helper()
	tx, err := s.db.Reports.Begin(t.Context())
	check(t, err)
	t.Cleanup(func() { _ = tx.Rollback(context.Background()) }) // it may have been committed
	_, err = tx.Exec(t.Context(), "SET LOCAL idle_in_transaction_session_timeout = 0;"+sql)
	check(t, err)
	return tx
}

const oneCup = `
	INSERT INTO ledger_rows (pile, sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, channel_id, caller, request_id, reason, occurred_at, record_time)
	VALUES (0, 'CUP', 1, 'east', 'outside', 'east', 'free', 'adjusted', '', '', '', '', now(), now())`

func skusOf(entries []stock.Entry) []sku.Master {
	return postgres.Convert(entries, func(e stock.Entry) sku.Master { return e.SKU })
}

func TestAReaderGetsEveryEntryOnceWhateverItsPages(t *testing.T) {
	s := newStore(t)
	s.exec(t, oneCup+";"+oneCup+"; ALTER TABLE ledger_rows ALTER COLUMN id SET INCREMENT BY 1") // as an earlier release numbered them
	s.exec(t, oneCup+";"+oneCup+"; ALTER TABLE ledger_rows ALTER COLUMN id SET INCREMENT BY 100")
	trade(t, s)
	s.commit(t.Context(), t, reserve(orderKey("shop", "y"), sku.Item{SKU: "A", Quantity: 1}), reserve(orderKey("shop", "z"), sku.Item{SKU: "A", Quantity: 1}))
	all := s.allEntries(t, Filter{}, 1000)

	for _, size := range []int{3, 37, 1000} {
		got := s.readAll(t, 0, size)
		if !slices.Equal(got, all) {
			t.Errorf("pages of %d gave %d entries, want %d", size, len(got), len(all))
		}
	}
	got := s.readAll(t, all[50].ID, 37) // which is inside a shared row
	if !slices.Equal(got, all[:51]) {
		t.Errorf("got %d entries up to the 51st", len(got))
	}
	head := all[len(all)-1].ID
	for _, after := range []int64{50, head + 1} {
		part, err := s.ReadLedger(t.Context(), LedgerRange{After: after, Size: 1})
		check(t, err)
		if part.Head != head || !part.AfterRecordTime.IsZero() {
			t.Errorf("after %d, which is no entry, got %+v", after, part)
		}
	}
}

// pausing calls pause before its nth query for many rows.
type pausing struct {
	postgres.Querier
	n     int
	pause func()
}

func (p *pausing) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	p.n--
	if p.n == 0 {
		p.pause()
	}
	return p.Querier.Query(ctx, sql, args...)
}

func TestAReaderPassesNoEntryThatIsYetToCommit(t *testing.T) {
	s, ctx, everything := newStore(t), t.Context(), LedgerRange{Size: 10}
	slow := s.openSession(t, oneCup)
	s.commit(ctx, t, adjust("east", "MUG", 1))

	_, err := readLedger(ctx, s.db.Reports, everything, 0)
	unsettled, refused := errors.AsType[*UnsettledError](err)
	if !refused || uint32(unsettled.PID) != slow.Conn().PgConn().PID() {
		t.Errorf("a reader that cannot wait got %v", err)
	}

	// While the reader waits, a second writer draws an id and stalls, and a third overtakes it.
	var slower pgx.Tx
	db := &pausing{Querier: s.db.Reports, n: 2, pause: func() {
		slower = s.openSession(t, oneCup)
		s.commit(ctx, t, adjust("east", "JUG", 1))
		check(t, slow.Commit(ctx))
	}}
	first, err := readLedger(ctx, db, everything, maxReaderWait)
	check(t, err)
	check(t, slower.Commit(ctx))
	second, err := s.ReadLedger(ctx, LedgerRange{After: first.Head, Size: 10})
	check(t, err)

	if !slices.Equal(skusOf(first.Entries), []sku.Master{"CUP", "MUG"}) || !slices.Equal(skusOf(second.Entries), []sku.Master{"CUP", "JUG"}) {
		t.Errorf("it read %v, and then %v", skusOf(first.Entries), skusOf(second.Entries))
	}
}

func TestAReaderWaitsForNoOtherTransaction(t *testing.T) {
	s := newStore(t)
	s.openSession(t, "SELECT count(*) FROM ledger; INSERT INTO stock (warehouse_id, sku) VALUES ('west', 'CUP')")
	s.commit(t.Context(), t, adjust("east", "MUG", 1))

	part, err := readLedger(t.Context(), s.db.Reports, LedgerRange{Size: 10}, 0)
	check(t, err)
	if len(part.Entries) != 1 {
		t.Errorf("got %+v", part)
	}

	// With nothing new to read, it need not wait for a writer either.
	s.openSession(t, oneCup)
	_, err = readLedger(t.Context(), s.db.Reports, LedgerRange{After: part.Head, Size: 10}, 0)
	check(t, err)
}
