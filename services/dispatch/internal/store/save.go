package store

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
	"github.com/tallyport/tallyport/services/dispatch/internal/wire"
)

// save returns the statements that store what a board's jobs have changed.
func save(board *task.Board) (*pgx.Batch, error) {
	batch, changes := new(pgx.Batch), board.Changes()
	queueRiders(batch, changes.Riders)
	err := errors.Join(
		queueCreated(batch, changes.Created, board.Now),
		queueUpdated(batch, changes.Updated),
		queueHistory(batch, changes.History),
		queuePushes(batch, changes.Pushes),
	)
	if err != nil {
		return nil, err
	}
	idempotency.QueueSave(batch, changes.Requests)
	var events []*dispatchv1.Event
	for _, change := range changes.History {
		if change.Entry.Refusal == nil {
			events = append(events, wire.Event(change))
		}
	}
	return batch, queueEvents(batch, events...)
}

// queueEvents waits for the feed's counter as long as it must: every change needs that, so none could go ahead.
func queueEvents(batch *pgx.Batch, events ...*dispatchv1.Event) error {
	if len(events) > 0 {
		postgres.Queue(batch, queries.LimitLockWait, "")
	}
	return feed.QueueAppend(batch, events...)
}

func queueCreated(batch *pgx.Batch, tasks []task.Task, now time.Time) error {
	if len(tasks) == 0 {
		return nil
	}
	c, err := changingColumns(tasks)
	postgres.Queue(batch, queries.InsertTasks, sqlc.InsertTasksParams{
		IDs: c.IDs, States: c.States, Riders: c.Riders, Versions: c.Versions, FirstRiders: c.FirstRiders, HandedBackBy: c.HandedBackBy,
		ShippedAs: c.ShippedAs, Pending: c.Pending, UpdateTimes: c.UpdateTimes, ShippedFrom: c.ShippedFrom,

		Sites:               postgres.Column(tasks, func(t *task.Task) string { return string(t.Site) }),
		Orders:              postgres.Column(tasks, func(t *task.Task) string { return t.Order }),
		ReservationChannels: postgres.Column(tasks, func(t *task.Task) string { return t.Reservation.Channel }),
		ReservationOrders:   postgres.Column(tasks, func(t *task.Task) string { return t.Reservation.Order }),
		Descriptions:        postgres.Column(tasks, func(t *task.Task) string { return t.Description }),
		Warehouses:          postgres.Column(tasks, func(t *task.Task) string { return string(t.Warehouse) }),
		Now:                 now,
	})
	return err
}

func queueUpdated(batch *pgx.Batch, tasks []task.Task) error {
	if len(tasks) == 0 {
		return nil
	}
	columns, err := changingColumns(tasks)
	postgres.Queue(batch, queries.UpdateTasks, columns)
	return err
}

func changingColumns(tasks []task.Task) (sqlc.UpdateTasksParams, error) {
	pending, pendingErr := encodeEach(tasks, func(t task.Task) ([]byte, error) {
		if t.Pending == nil {
			return nil, nil
		}
		return json.Marshal(t.Pending)
	})
	// It is JSON, since the lists of a batch differ in length and the rows of an array cannot.
	shippedFrom, shippedErr := encodeEach(tasks, func(t task.Task) ([]byte, error) {
		if len(t.ShippedFrom) == 0 {
			return nil, nil
		}
		return json.Marshal(t.ShippedFrom)
	})
	return sqlc.UpdateTasksParams{
		IDs:          postgres.Column(tasks, func(t *task.Task) string { return string(t.ID) }),
		States:       postgres.Column(tasks, func(t *task.Task) string { return string(t.State) }),
		Riders:       postgres.Column(tasks, func(t *task.Task) string { return string(t.Rider) }),
		Versions:     postgres.Column(tasks, func(t *task.Task) int64 { return int64(t.Version) }),
		FirstRiders:  postgres.Column(tasks, func(t *task.Task) string { return string(t.FirstRider) }),
		HandedBackBy: postgres.Column(tasks, func(t *task.Task) string { return string(t.HandedBackBy) }),
		ShippedAs:    postgres.Column(tasks, func(t *task.Task) string { return string(t.ShippedAs) }),
		UpdateTimes:  postgres.Column(tasks, func(t *task.Task) time.Time { return t.UpdateTime }),
		Pending:      pending,
		ShippedFrom:  shippedFrom,
	}, errors.Join(pendingErr, shippedErr)
}

func queueRiders(batch *pgx.Batch, riders []task.Rider) {
	if len(riders) == 0 {
		return
	}
	postgres.Queue(batch, queries.UpdateRiders, sqlc.UpdateRidersParams{
		Sites:       postgres.Column(riders, func(r *task.Rider) string { return string(r.Site) }),
		IDs:         postgres.Column(riders, func(r *task.Rider) string { return string(r.ID) }),
		OpenTasks:   postgres.Column(riders, func(r *task.Rider) int32 { return r.OpenTasks }),
		LastPushes:  postgres.Column(riders, func(r *task.Rider) int64 { return r.LastPush }),
		AssignTimes: postgres.Column(riders, func(r *task.Rider) time.Time { return r.AssignTime }),
	})
}

func queueHistory(batch *pgx.Batch, history []task.Change) error {
	if len(history) == 0 {
		return nil
	}
	entries, err := encodeEach(history, func(c task.Change) ([]byte, error) { return json.Marshal(&c.Entry) })
	postgres.Queue(batch, queries.AppendHistory, sqlc.AppendHistoryParams{
		Tasks:      postgres.Column(history, func(c *task.Change) string { return string(c.Task.ID) }),
		RequestIDs: postgres.Column(history, func(c *task.Change) string { return string(c.Entry.RequestID) }),
		Refusals:   postgres.Column(history, func(c *task.Change) int32 { return int32(c.Entry.Refusal.Proto().GetReason()) }),
		Entries:    entries,
	})
	return err
}

func queuePushes(batch *pgx.Batch, pushes []task.Push) error {
	if len(pushes) == 0 {
		return nil
	}
	payloads, err := encodeEach(pushes, func(p task.Push) ([]byte, error) { return proto.Marshal(wire.Push(p)) })
	postgres.Queue(batch, queries.AppendPushes, sqlc.AppendPushesParams{
		Sites:     postgres.Column(pushes, func(p *task.Push) string { return string(p.Rider.Site) }),
		Riders:    postgres.Column(pushes, func(p *task.Push) string { return string(p.Rider.ID) }),
		Sequences: postgres.Column(pushes, func(p *task.Push) int64 { return p.Sequence }),
		Payloads:  payloads,
		Now:       pushes[0].Entry.Time,
	})
	return err
}

func encodeEach[T any](items []T, encode func(T) ([]byte, error)) (encoded [][]byte, err error) {
	encoded = make([][]byte, len(items))
	for i, item := range items {
		encoded[i], err = encode(item)
		if err != nil {
			return nil, err
		}
	}
	return encoded, nil
}
