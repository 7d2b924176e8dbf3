package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
	"github.com/tallyport/tallyport/services/dispatch/internal/store/sqlc"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// Position is a task's place in lists.
type Position struct {
	Site   task.SiteID
	Number int64
}

// Numbered is a task with the number that a site's lists are sorted by.
type Numbered struct {
	task.Task
	Number int64
}

func toTask(row sqlc.Task) Numbered {
	return Numbered{Number: row.Number, Task: task.Task{
		Key: task.Key{Site: row.SiteID, ID: row.ID},
		Details: task.Details{
			Order: row.OrderID, Description: row.Description, Warehouse: row.WarehouseID,
			Reservation: task.Reservation{Channel: row.ReservationChannelID, Order: row.ReservationOrderID},
		},
		State: row.State, Rider: row.RiderID, Version: row.Version, FirstRider: row.FirstRiderID, HandedBackBy: row.HandedBackBy,
		Pending: row.Pending, ShippedAs: row.ShippedAs, ShippedFrom: row.ShippedFrom,
		CreateTime: row.CreateTime, UpdateTime: row.UpdateTime,
	}}
}

// Filter narrows a list of tasks. A zero field matches everything.
type Filter struct {
	Site          task.SiteID
	Rider         task.RiderID
	Order         string
	State         task.State
	IncludeClosed bool
	// Channels are the only ones whose tasks the caller may see.
	Channels []string
}

func (f Filter) params(after Position, limit int) sqlc.ListTasksParams {
	return sqlc.ListTasksParams{
		Site: string(f.Site), Rider: string(f.Rider), OrderID: f.Order, State: string(f.State), Channels: f.Channels,
		Open:      !f.State.Closed(),
		Closed:    f.State.Closed() || f.State == "" && f.IncludeClosed,
		AfterSite: string(after.Site), AfterNumber: after.Number, MaxRows: int64(limit),
	}
}

func (s *Store) Tasks(ctx context.Context, p page.Page[Position], f Filter) (feed.Listed[Numbered], error) {
	return feed.ReadListAs(ctx, s.db.Reports, queries.ListTasks, f.params(p.After, p.Limit()), toTask)
}

// Interrupted returns some of the tasks whose attempt is older than age.
func (s *Store) Interrupted(ctx context.Context, age time.Duration) ([]Numbered, error) {
	var rows []sqlc.Task
	err := postgres.Confirmed(ctx, s.db.Keyed, func(db postgres.Querier) (found bool, err error) {
		rows, err = queries.ListInterrupted(ctx, db, age)
		return len(rows) > 0, err
	})
	return postgres.Convert(rows, toTask), err
}

// OtherCarriers returns the other tasks that have taken, or are taking, goods of t's reservation.
func (s *Store) OtherCarriers(ctx context.Context, t task.Task) ([]Numbered, error) {
	rows, err := queries.ListOtherCarriers(ctx, s.db.Keyed, sqlc.ListOtherCarriersParams{ChannelID: t.Reservation.Channel, OrderID: t.Reservation.Order, TaskID: t.ID})
	return postgres.Convert(rows, toTask), err
}

// HistoryEntry is an entry with the id that a history is sorted by.
type HistoryEntry struct {
	ID    int64
	Entry task.Entry
}

// History reads a task and a page of its history.
func (s *Store) History(ctx context.Context, key task.Key, p page.Page[int64]) (t task.Task, history []HistoryEntry, err error) {
	t, err = s.readTask(ctx, key, func(batch *pgx.Batch) {
		postgres.QueueRows(batch, queries.ListHistory, sqlc.ListHistoryParams{TaskID: key.ID, After: p.After, MaxRows: int64(p.Limit())},
			func(row sqlc.ListHistoryRow) { history = append(history, HistoryEntry(row)) })
	})
	return t, history, err
}

// Trace is all that is known of one request.
type Trace struct {
	Task task.Task
	// Record is there if it was applied, and Refused if it ever was refused.
	Record  *idempotency.Record
	Refused *task.Entry
}

func (s *Store) Trace(ctx context.Context, key task.Key, id task.RequestID) (t Trace, err error) {
	t.Task, err = s.readTask(ctx, key, func(batch *pgx.Batch) {
		idempotency.QueueLoad(batch, []idempotency.Key{task.RecordKey(key.ID, id)}, func(r idempotency.Record) { t.Record = &r })
		postgres.QueueRows(batch, queries.GetLastRefusal, sqlc.GetLastRefusalParams{TaskID: key.ID, RequestID: id}, func(e task.Entry) { t.Refused = &e })
	})
	return t, err
}

// readTask reads a task, and on the same snapshot whatever also queues.
func (s *Store) readTask(ctx context.Context, key task.Key, also func(*pgx.Batch)) (t task.Task, err error) {
	var batch pgx.Batch
	postgres.QueueRows(&batch, queries.GetTasks, []string{string(key.ID)}, func(row sqlc.Task) { t = toTask(row).Task })
	also(&batch)
	err = postgres.Snapshot(ctx, s.db.Keyed, func(tx pgx.Tx) error { return tx.SendBatch(ctx, &batch).Close() })
	switch {
	case err != nil:
		return t, err
	case t.ID == "":
		return t, key.NotFound()
	case t.Site != key.Site:
		return t, &task.WrongSiteError{Key: key}
	default:
		return t, nil
	}
}
