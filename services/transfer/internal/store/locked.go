package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// Begun is an attempt that has a plan and no outcome yet. A transfer has at most one.
type Begun struct {
	ID        AttemptID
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
		batch.Queue(queries.Get("lock_transfer"), id)
		v, err := load(ctx, tx, &batch, id)
		if err != nil {
			return err
		}
		if err := change(ctx, v); err != nil {
			return err
		}
		return tx.SendBatch(ctx, &v.writes).Close()
	})
}

func load(ctx context.Context, tx pgx.Tx, batch *pgx.Batch, id transfer.ID) (*view, error) {
	v := &view{tx: tx, head: transfer.Head{ID: id}}
	postgres.QueueSelect(batch, pgx.RowTo[transfer.Head], func(h transfer.Head) { v.head = h }, queries.Get("get_head"), id)
	postgres.QueueSelect(batch, pgx.RowToStructByPos[Begun], func(b Begun) { v.begun = b }, queries.Get("get_begun"), id)
	batch.Queue(queries.Get("get_clock")).QueryRow(func(row pgx.Row) error { return row.Scan(postgres.ScanTime(&v.now)) })
	return v, tx.SendBatch(ctx, batch).Close()
}

// whole adds the lines, which scans and timers do without.
func (v *view) whole(ctx context.Context) (transfer.Transfer, error) {
	lines, err := postgres.One(ctx, v.tx, pgx.RowTo[[]transfer.Line], nil, queries.Get("get_lines"), v.head.ID)
	return transfer.Transfer{Head: v.head, Lines: lines}, err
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
	var batch pgx.Batch
	var record *idempotency.Record
	idempotency.QueueLoad(&batch, []idempotency.Key{r.Key()}, func(found idempotency.Record) { record = &found })
	err := v.tx.SendBatch(ctx, &batch).Close()
	if err != nil || record == nil {
		return nil, err
	}
	if refusal := record.Admit(r.Hash); refusal != nil {
		return &Result{Refusal: apierr.Tell(refusal)}, nil
	}
	result := &Result{Replayed: true}
	if record.Result == nil { // pruned: the current state stands in for it
		result.Transfer, err = v.whole(ctx)
	} else if err = json.Unmarshal(record.Result, result); err != nil {
		err = fmt.Errorf("read the first result of request %q: %w", r.ID, err)
	}
	return result, err
}

func (v *view) remember(r transfer.Request, result Result) error {
	encoded, err := json.Marshal(result)
	idempotency.QueueSave(&v.writes, []idempotency.Record{{Key: r.Key(), Hash: r.Hash, Result: encoded}})
	return err
}

// refuse keeps a refused request in the timeline, if there is a transfer or one is being made.
func (v *view) refuse(r transfer.Request, why error) *apierr.Told {
	entry := r.Entry(v.now, v.head.State)
	if entry.Refusal = apierr.Tell(why); v.head.State != "" || r.Command.Step == transfer.Create {
		v.writes.Queue(queries.Get("append_timeline"), r.Transfer, entry)
	}
	return entry.Refusal
}
