package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/idempotency"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/pkg/postgres"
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

func scanTask(row pgx.CollectableRow) (t Numbered, err error) {
	err = row.Scan(&t.ID, &t.Number, &t.Site, &t.Order, &t.Reservation.Channel, &t.Reservation.Order, &t.Description, &t.State, &t.Rider, &t.Version,
		&t.FirstRider, &t.HandedBackBy, &t.ShippedAs, &t.Pending, postgres.ScanTime(&t.CreateTime), postgres.ScanTime(&t.UpdateTime),
		&t.Warehouse, &t.ShippedFrom)
	return t, err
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

func (s *Store) Tasks(ctx context.Context, p page.Page[Position], f Filter) (feed.Listed[Numbered], error) {
	return feed.List(ctx, s.db.Reports, scanTask, queries.Get("list_tasks"),
		p.After.Site, p.After.Number, f.Site, f.Rider, f.Order, f.State, f.IncludeClosed || f.State.Closed(), p.Limit(), f.Channels)
}

// Interrupted returns some of the tasks whose attempt is older than age.
func (s *Store) Interrupted(ctx context.Context, age time.Duration) ([]Numbered, error) {
	return postgres.SelectConfirmed(ctx, s.db.Keyed, scanTask, queries.Get("list_interrupted"), age)
}

// OtherCarriers returns the other tasks that have taken, or are taking, goods of t's reservation.
func (s *Store) OtherCarriers(ctx context.Context, t task.Task) ([]Numbered, error) {
	return postgres.Select(ctx, s.db.Keyed, scanTask, queries.Get("list_other_carriers"), t.ID, t.Reservation.Channel, t.Reservation.Order)
}

// HistoryEntry is an entry with the id that a history is sorted by.
type HistoryEntry struct {
	ID    int64
	Entry task.Entry
}

// History reads a task and a page of its history.
func (s *Store) History(ctx context.Context, key task.Key, p page.Page[int64]) (t task.Task, history []HistoryEntry, err error) {
	t, err = s.readTask(ctx, key, func(batch *pgx.Batch) {
		postgres.QueueSelect(batch, pgx.RowToStructByPos[HistoryEntry], func(e HistoryEntry) { history = append(history, e) },
			queries.Get("list_history"), key.ID, p.After, p.Limit())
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
		postgres.QueueSelect(batch, pgx.RowToStructByPos[HistoryEntry], func(e HistoryEntry) { t.Refused = &e.Entry },
			queries.Get("get_last_refusal"), key.ID, id)
	})
	return t, err
}

// readTask reads a task, and on the same snapshot whatever also queues.
func (s *Store) readTask(ctx context.Context, key task.Key, also func(*pgx.Batch)) (t task.Task, err error) {
	var batch pgx.Batch
	postgres.QueueSelect(&batch, scanTask, func(found Numbered) { t = found.Task }, queries.Get("get_tasks"), []string{string(key.ID)})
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
