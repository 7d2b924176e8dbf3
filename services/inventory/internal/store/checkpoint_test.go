package store

import (
	"fmt"
	"testing"
)

// receipts books some more units of MUG, one entry each.
func receipts(units int) string {
	return fmt.Sprintf(`
		INSERT INTO ledger_rows (pile, sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, channel_id,
		                         caller, request_id, reason, occurred_at, record_time, shared_quantities)
		SELECT 0, 'MUG', 100, 'east', 'outside', 'east', 'free', 'adjusted', '', '', '', '', now(), now(), array_fill(1, '{100}')
		FROM generate_series(1, %d / 100);
		INSERT INTO stock (warehouse_id, sku, physical) VALUES ('east', 'MUG', %[1]d)
		ON CONFLICT (warehouse_id, sku) DO UPDATE SET physical = stock.physical + excluded.physical`, units)
}

func (s *Store) wantAudit(t *testing.T, full bool, entries, fromCheckpoint, differences int64) {
	t.Helper()
	a, err := s.Audit(t.Context(), full)
	check(t, err)
	check(t, s.MoveCheckpoint(t.Context(), a))
	if a.Entries != entries || a.CheckpointEntries != fromCheckpoint || a.DifferenceCount != differences {
		t.Errorf("%d entries, %d of them from the checkpoint, and the differences %v", a.Entries, a.CheckpointEntries, a.Differences)
	}
}

func TestAnAuditStartsWhereAVerifiedOneEnded(t *testing.T) {
	const step = minCheckpointStep
	s := newStore(t)
	s.exec(t, receipts(step))
	s.wantAudit(t, false, step, 0, 0)
	s.commit(t.Context(), t, adjust("east", "MUG", -5))
	s.wantAudit(t, false, step+1, step, 0)
	s.exec(t, receipts(step))
	s.wantAudit(t, false, 2*step+1, step, 0)
	s.wantAudit(t, false, 2*step+1, 2*step+1, 0)

	// A wrong checkpoint is no difference, and is replaced.
	s.exec(t, "UPDATE checkpoint_balances SET quantity = 0")
	s.wantAudit(t, false, 2*step+1, 0, 0)
	s.wantAudit(t, false, 2*step+1, 2*step+1, 0)

	// A wrong balance is one, and nothing is taken for verified until it is mended.
	s.exec(t, "UPDATE stock SET physical = physical + 1")
	s.wantAudit(t, false, 2*step+1, 0, 1)
	s.exec(t, "UPDATE stock SET physical = physical - 1")
	s.wantAudit(t, false, 2*step+1, 0, 0)
}

func TestDamageToOldEntriesIsFoundAndStaysFound(t *testing.T) {
	const damage = "ALTER TABLE ledger_rows DISABLE TRIGGER append_only; UPDATE ledger_rows SET shared_quantities[1] = 2 WHERE id = 100"
	for name, c := range map[string]struct {
		full bool
		age  string
	}{"on request": {true, "0"}, "after a month": {false, "31 days"}} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			s.exec(t, receipts(minCheckpointStep))
			s.wantAudit(t, false, minCheckpointStep, 0, 0)
			s.exec(t, damage+"; UPDATE checkpoint SET full_read_time = now() - interval '"+c.age+"'")

			s.wantAudit(t, c.full, minCheckpointStep, 0, 1)
			s.wantAudit(t, false, minCheckpointStep, 0, 1)
		})
	}
}

func TestACheckpointPassesNoEntryThatIsYetToCommit(t *testing.T) {
	s := newStore(t)
	slow, err := s.db.Reports.Begin(t.Context())
	check(t, err)
	_, err = slow.Exec(t.Context(), `
		SET LOCAL idle_in_transaction_session_timeout = 0;
		INSERT INTO stock (warehouse_id, sku, physical) VALUES ('east', 'CUP', 1);
		INSERT INTO ledger_rows (pile, sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, channel_id, caller, request_id, reason, occurred_at, record_time)
		VALUES (0, 'CUP', 1, 'east', 'outside', 'east', 'free', 'adjusted', '', '', '', '', now(), now())`)
	check(t, err)
	s.exec(t, receipts(minCheckpointStep))
	s.wantAudit(t, false, minCheckpointStep, 0, 0)

	var last int64
	check(t, s.db.Reports.QueryRow(t.Context(), "SELECT last_row_id FROM checkpoint").Scan(&last))
	check(t, slow.Commit(t.Context()))
	if last != 0 {
		t.Errorf("the checkpoint is at %d, past an entry that it lacks", last)
	}
}
