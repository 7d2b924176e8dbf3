package task

import (
	"crypto/rand"
	"encoding/json"
	"fmt"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
)

// Request is a command for a task, under the id that makes it safe to repeat.
type Request struct {
	Task    Key              `json:"task"`
	ID      RequestID        `json:"id"`
	Hash    idempotency.Hash `json:"hash"`
	Caller  caller.ID        `json:"caller"`
	Command Command          `json:"command"`
	// Scope is the caller's. It is stored with an attempt, for whichever replica finishes that.
	Scope access.Scope `json:"scope,omitzero"`
	// SiteIsWarehouse means that a warehouse is known to have the site's name.
	SiteIsWarehouse bool `json:"-"`
}

// NewRequest hashes the command.
func NewRequest(task Key, id RequestID, by caller.ID, c Command) (Request, error) {
	hash, err := idempotency.HashOf(string(c.Action), c)
	return Request{Task: task, ID: id, Hash: hash, Caller: by, Command: c}, err
}

// RecordKey is where a request's record is kept.
func RecordKey(task ID, id RequestID) idempotency.Key {
	return idempotency.Key{Target: string(task), RequestID: string(id)}
}

func (r Request) request() Request { return r }

func (r Request) apply(b *Board) Result {
	t, exists := b.Tasks[r.Task.ID]
	switch {
	case exists && t.Site != r.Task.Site:
		return Result{Err: &WrongSiteError{Key: r.Task}}
	case !exists && r.Command.Action == Create:
		return r.create(b)
	case !exists:
		return Result{Err: r.Task.NotFound()}
	}
	if err := t.checkChannel(r.Scope); err != nil {
		return Result{Err: err}
	}
	if record, seen := b.Requests[RecordKey(t.ID, r.ID)]; seen {
		return r.replay(t, record)
	}
	if t.Pending != nil && t.Pending.Request.ID == r.ID {
		return Result{Task: t, Replayed: true, Err: idempotency.Record{Key: RecordKey(t.ID, r.ID), Hash: t.Pending.Request.Hash}.Admit(r.Hash)}
	}
	if r.Command.Action == Create {
		return Result{Err: &apierr.ExistsError{Kind: "task", ID: string(t.ID)}}
	}
	next, err := t.decide(r.Command, b.riders[t.Site])
	if err != nil {
		return b.refuse(t, r, err)
	}
	if move := t.moveFor(next.State, r.Scope); move != "" {
		return r.attempt(b, t, move, next.State)
	}
	return b.accept(t, next, r)
}

func (r Request) attempt(b *Board, t Task, move Move, to State) Result {
	sources, err := b.sites[t.Site].sources(t.Details)
	if err != nil && move != TakeBack { // goods go back whatever the site collects now
		return b.refuse(t, r, err)
	}
	t.Pending = &Attempt{ID: AttemptID(AttemptPrefix + rand.Text()), Move: move, To: to, Request: r, StartTime: b.Now, Sources: sources}
	b.put(t)
	return Result{Task: t}
}

func (r Request) create(b *Board) Result {
	if b.riders[r.Task.Site] == nil {
		return Result{Err: r.Task.Site.NotFound()}
	}
	var err error
	r.Command.New, err = r.newDetails(b.sites[r.Task.Site])
	if err != nil {
		return Result{Err: err}
	}
	t, err := create(r.Task, r.Command, b.riders[r.Task.Site])
	if err != nil {
		return Result{Err: err}
	}
	t.CreateTime, b.created[t.ID] = b.Now, len(b.created)
	return b.accept(Task{}, t, r)
}

func (r Request) replay(now Task, record idempotency.Record) Result {
	if err := record.Admit(r.Hash); err != nil {
		return Result{Err: err}
	}
	first, err := FirstResult(record, now)
	return Result{Task: first, Replayed: true, Err: err}
}

// FirstResult is the task as a recorded request left it or, once that is pruned, as it is now.
func FirstResult(record idempotency.Record, now Task) (first Task, err error) {
	if record.Result == nil {
		now.Pending = nil
		return now, nil
	}
	if err := json.Unmarshal(record.Result, &first); err != nil {
		return first, fmt.Errorf("read the first result of request %q: %w", record.RequestID, err)
	}
	return first, nil
}
