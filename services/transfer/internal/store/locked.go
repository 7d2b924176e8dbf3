package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// Begun is an attempt that has a plan and no outcome yet. A transfer has at most one.
type Begun struct {
	ID        transfer.AttemptID
	RequestID transfer.RequestID
	Step      transfer.Step
}

// view is a transfer as one transaction sees it.
type view struct {
	tx    pgx.Tx
	head  transfer.Head
	begun Begun
	now   time.Time
	// writes are sent together, before the commit.
	writes pgx.Batch
}

// locked runs change under the transfer's lock, and commits its writes.
func (s *Store) locked(ctx context.Context, id transfer.ID, change func(context.Context, *view) error) error {
	return postgres.Write(ctx, s.db.Keyed, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		postgres.Queue(&batch, queries.LockTransfer, string(id))
		v, err := load(ctx, tx, &batch, id)
		if err != nil {
			return err
		}
		err = change(ctx, v)
		if err != nil {
			return err
		}
		return tx.SendBatch(ctx, &v.writes).Close()
	})
}

func load(ctx context.Context, tx pgx.Tx, batch *pgx.Batch, id transfer.ID) (*view, error) {
	v := &view{tx: tx, head: transfer.Head{ID: id}}
	postgres.QueueRows(batch, queries.GetHead, id, func(h transfer.Head) { v.head = h })
	postgres.QueueRows(batch, queries.GetBegun, id, func(row sqlc.GetBegunRow) { v.begun = Begun(row) })
	postgres.QueueInto(batch, queries.GetClock, &v.now)
	return v, tx.SendBatch(ctx, batch).Close()
}

// whole adds the lines, which scans and timers do without.
func (v *view) whole(ctx context.Context) (transfer.Transfer, error) {
	lines, err := queries.GetLines(ctx, v.tx, v.head.ID)
	return transfer.Transfer{Head: v.head, Lines: lines}, postgres.IfNoRows(err, nil)
}

func (v *view) saveHead(head transfer.Head) {
	postgres.Queue(&v.writes, queries.SaveHead, sqlc.SaveHeadParams{ID: head.ID, Head: head})
}

// record adds an entry to the timeline.
func (v *view) record(entry transfer.Entry) {
	postgres.Queue(&v.writes, queries.AppendTimeline, sqlc.AppendTimelineParams{TransferID: v.head.ID, Entry: entry})
}

// Result is the answer to a request.
type Result struct {
	Transfer transfer.Transfer   `json:"transfer"`
	Scans    transfer.ScanResult `json:"scans,omitzero"`
	Replayed bool                `json:"-"`
	// Refusal is set in place of the others.
	Refusal *apierr.Told `json:"-"`
}

// replay answers a request whose id is taken. It is nil for a new one.
func (v *view) replay(ctx context.Context, r transfer.Request) (*Result, error) {
	record, err := loadRequest(ctx, v.tx, r.Key())
	if err != nil || record == nil {
		return nil, err
	}
	refusal := record.Admit(r.Hash)
	if refusal != nil {
		return &Result{Refusal: apierr.Tell(refusal)}, nil
	}
	result := &Result{Replayed: true}
	if record.Result == nil { // pruned: the current state stands in for it
		result.Transfer, err = v.whole(ctx)
		return result, err
	}
	err = json.Unmarshal(record.Result, result)
	if err != nil {
		return nil, fmt.Errorf("read the first result of request %q: %w", r.ID, err)
	}
	return result, nil
}

func (v *view) remember(r transfer.Request, result Result) error {
	encoded, err := json.Marshal(result)
	idempotency.QueueSave(&v.writes, []idempotency.Record{{Key: r.Key(), Hash: r.Hash, Result: encoded}})
	return err
}

// refuse keeps a refused request in the timeline, if there is a transfer or one is being made.
func (v *view) refuse(r transfer.Request, why error) *apierr.Told {
	entry := r.Entry(v.now, v.head.State)
	entry.Refusal = apierr.Tell(why)
	// A carrier's event that lost a race is only read again.
	_, fromCarrier := r.ID.CarrierEvent()
	overtaken := fromCarrier && entry.Refusal.Reason == commonv1.ErrorReason_ERROR_REASON_STALE_VERSION
	if !overtaken && (v.head.State != "" || r.Command.Step == transfer.Create) {
		v.record(entry)
	}
	return entry.Refusal
}
