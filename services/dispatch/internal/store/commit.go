package store

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/protobuf/proto"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
	"github.com/tallyport/tallyport/services/dispatch/internal/wire"
)

// Commit locks the jobs' sites, applies the jobs in turn and stores the changes, in two round
// trips. It is deaf to ctx ending. After an error the batch may or may not be stored.
func (s *Store) Commit(ctx context.Context, jobs []task.Job) (results []task.Result, err error) {
	// Two sites' locks do not exclude each other, so both may insert one task id. The second try sees the winner.
	for range 2 {
		if results, err = s.commit(ctx, jobs); !postgres.Collided(err) {
			break
		}
	}
	return results, err
}

func (s *Store) commit(ctx context.Context, jobs []task.Job) ([]task.Result, error) {
	ctx, cancel := postgres.Detach(ctx)
	defer cancel()
	results := make([]task.Result, len(jobs))
	return results, postgres.Pipeline(ctx, s.db.Keyed, func(conn *pgxpool.Conn) error {
		board := task.NewBoard()
		if err := conn.SendBatch(ctx, load(board, task.Plan(jobs))).Close(); err != nil {
			return err
		}
		for i, job := range jobs {
			results[i] = board.Apply(job)
		}
		batch, err := save(board)
		if err != nil || batch.Len() == 0 {
			return err
		}
		batch.Queue("COMMIT")
		return conn.SendBatch(ctx, batch).Close()
	})
}

// load reads in statements after the one that locks: one that waited sees the past.
func load(board *task.Board, needs task.Needs) *pgx.Batch {
	batch := new(pgx.Batch)
	batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	tasks := postgres.Texts(needs.Tasks)
	postgres.QueueSelect(batch, scanSite, board.PutSite, queries.Get("lock_sites"), postgres.Texts(needs.Sites))
	postgres.QueueSelect(batch, scanTask, func(t Numbered) { board.Tasks[t.ID] = t.Task }, queries.Get("get_tasks"), tasks)
	postgres.QueueSelect(batch, scanRider, board.PutRider, queries.Get("get_riders"),
		postgres.Column(needs.Riders, func(k *task.RiderKey) string { return string(k.Site) }),
		postgres.Column(needs.Riders, func(k *task.RiderKey) string { return string(k.ID) }), tasks)
	if len(needs.Shifts) > 0 {
		postgres.QueueSelect(batch, scanRider, board.PutRider, queries.Get("get_shifts"), postgres.Texts(needs.Shifts))
	}
	idempotency.QueueLoad(batch, needs.Requests, func(r idempotency.Record) { board.Requests[r.Key] = r })
	batch.Queue(queries.Get("get_clock")).QueryRow(func(row pgx.Row) error { return row.Scan(postgres.ScanTime(&board.Now)) })
	return batch
}

func save(board *task.Board) (*pgx.Batch, error) {
	batch, changes := new(pgx.Batch), board.Changes()
	if tasks := changes.Created; len(tasks) > 0 {
		batch.Queue(queries.Get("insert_tasks"), append(changingColumns(tasks),
			postgres.Column(tasks, func(t *task.Task) string { return string(t.Site) }),
			postgres.Column(tasks, func(t *task.Task) string { return t.Order }),
			postgres.Column(tasks, func(t *task.Task) string { return t.Reservation.Channel }),
			postgres.Column(tasks, func(t *task.Task) string { return t.Reservation.Order }),
			postgres.Column(tasks, func(t *task.Task) string { return t.Description }),
			postgres.Column(tasks, func(t *task.Task) string { return string(t.Warehouse) }),
			board.Now)...)
	}
	if len(changes.Updated) > 0 {
		batch.Queue(queries.Get("update_tasks"), changingColumns(changes.Updated)...)
	}
	if riders := changes.Riders; len(riders) > 0 {
		batch.Queue(queries.Get("update_riders"),
			postgres.Column(riders, func(r *task.Rider) string { return string(r.Site) }),
			postgres.Column(riders, func(r *task.Rider) string { return string(r.ID) }),
			postgres.Column(riders, func(r *task.Rider) int32 { return r.OpenTasks }),
			postgres.Column(riders, func(r *task.Rider) int64 { return r.LastPush }),
			postgres.Column(riders, func(r *task.Rider) pgtype.Timestamptz { return postgres.Time(r.AssignTime) }))
	}
	if history := changes.History; len(history) > 0 {
		batch.Queue(queries.Get("append_history"),
			postgres.Column(history, func(c *task.Change) string { return string(c.Task.ID) }),
			postgres.Column(history, func(c *task.Change) string { return string(c.Entry.RequestID) }),
			postgres.Column(history, func(c *task.Change) int32 { return int32(c.Entry.Refusal.Proto().GetReason()) }),
			postgres.Column(history, func(c *task.Change) *task.Entry { return &c.Entry }))
	}
	if err := queuePushes(batch, changes.Pushes); err != nil {
		return nil, err
	}
	idempotency.QueueSave(batch, changes.Requests)
	var events []*dispatchv1.Event
	for _, change := range changes.History {
		if change.Entry.Refusal == nil {
			events = append(events, wire.Event(change))
		}
	}
	return batch, feed.QueueAppend(batch, events...)
}

func changingColumns(tasks []task.Task) []any {
	return []any{
		postgres.Column(tasks, func(t *task.Task) string { return string(t.ID) }),
		postgres.Column(tasks, func(t *task.Task) string { return string(t.State) }),
		postgres.Column(tasks, func(t *task.Task) string { return string(t.Rider) }),
		postgres.Column(tasks, func(t *task.Task) int64 { return int64(t.Version) }),
		postgres.Column(tasks, func(t *task.Task) string { return string(t.FirstRider) }),
		postgres.Column(tasks, func(t *task.Task) string { return string(t.HandedBackBy) }),
		postgres.Column(tasks, func(t *task.Task) string { return string(t.ShippedAs) }),
		postgres.Column(tasks, func(t *task.Task) *task.Attempt { return t.Pending }),
		postgres.Column(tasks, func(t *task.Task) pgtype.Timestamptz { return postgres.Time(t.UpdateTime) }),
		postgres.Column(tasks, shippedFrom),
	}
}

// shippedFrom is JSON, since the lists of a batch differ in length and the rows of an array cannot.
func shippedFrom(t *task.Task) []byte {
	if len(t.ShippedFrom) == 0 {
		return nil
	}
	list, _ := json.Marshal(t.ShippedFrom) // strings cannot fail
	return list
}

func queuePushes(batch *pgx.Batch, pushes []task.Push) (err error) {
	if len(pushes) == 0 {
		return nil
	}
	payloads := make([][]byte, len(pushes))
	for i, push := range pushes {
		if payloads[i], err = proto.Marshal(wire.Push(push)); err != nil {
			return err
		}
	}
	batch.Queue(queries.Get("append_pushes"),
		postgres.Column(pushes, func(p *task.Push) string { return string(p.Rider.Site) }),
		postgres.Column(pushes, func(p *task.Push) string { return string(p.Rider.ID) }),
		postgres.Column(pushes, func(p *task.Push) int64 { return p.Sequence }),
		payloads, pushes[0].Entry.Time)
	return nil
}
