package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/inventory/internal/store/sqlc"
)

// Ids are drawn before the commit, so a lower one can appear after a higher. But it can only come from
// a transaction that was writing to the table when the higher one was seen. Once those have ended, the
// ids up to it are settled. Writers do nothing for this, and other open transactions do not matter.

const (
	firstSettlePause   = 2 * time.Millisecond
	longestSettlePause = 100 * time.Millisecond
	// maxSettleWait is for work that can be left to the next time.
	maxSettleWait = 2 * time.Second
)

// numbering is where a list's ids come from.
type numbering struct {
	// table is the one whose INSERT draws them.
	table  string
	lastID func(context.Context, sqlc.DBTX) (int64, error)
}

var (
	ledgerIDs = numbering{table: "ledger_rows", lastID: queries.GetLastLedgerRowID}
	orderIDs  = numbering{table: "order_keys", lastID: queries.GetLastReservationID}
)

// settledID returns the highest id so far, once no lower one can appear, even after a failover.
// It returns 0 if it cannot tell in time.
func (s *Store) settledID(ctx context.Context, ids numbering) (last int64, err error) {
	err = postgres.Confirmed(ctx, s.db.Reports, func(db postgres.Querier) (_ bool, err error) {
		last, err = ids.lastID(ctx, db)
		if err != nil {
			return false, err
		}
		return last > 0, ids.awaitWriters(ctx, db, maxSettleWait)
	})
	_, late := errors.AsType[*UnsettledError](err)
	if late {
		return 0, nil
	}
	return last, err
}

// awaitWriters returns when the transactions that may be holding ids now have ended.
func (n numbering) awaitWriters(ctx context.Context, db postgres.Querier, patience time.Duration) error {
	writers, err := queries.ListWriters(ctx, db, n.table)
	if err != nil {
		return err
	}
	deadline := time.Now().Add(patience)
	for pause := firstSettlePause; len(writers) > 0; pause = min(2*pause, longestSettlePause) {
		if time.Now().After(deadline) {
			return &UnsettledError{Table: n.table, PID: writers[0].PID}
		}
		time.Sleep(pause)
		current, err := queries.ListWriters(ctx, db, n.table)
		if err != nil {
			return err
		}
		writers = slices.DeleteFunc(writers, func(writer sqlc.ListWritersRow) bool { return !slices.Contains(current, writer) })
	}
	return nil
}

// UnsettledError reports a transaction that has written to a table and does not end.
type UnsettledError struct {
	Table string
	// PID is 0 for a prepared transaction.
	PID int32
}

func (e *UnsettledError) Error() string {
	return fmt.Sprintf("a database session (pid %d) has written to inventory's %s and not committed: repeat the call when it has ended", e.PID, e.Table)
}

func (e *UnsettledError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_LOCKED, apierr.Metadata{"kind": "table", "id": e.Table, "pid": strconv.Itoa(int(e.PID))}
}
