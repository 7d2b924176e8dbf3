package task

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/idempotency"
)

// Job is a Request or a Settlement.
type Job interface {
	request() Request
	apply(*Board) Result
}

// KeyOf returns the task that a job is about.
func KeyOf(job Job) Key { return job.request().Task }

// Result is the task as a job left it, or the job's refusal. A task that is Pending is no answer yet.
type Result struct {
	Task     Task
	Replayed bool
	Err      error
}

func (Result) Failed(err error) Result { return Result{Err: err} }

// Needs lists what must be loaded for some jobs, beyond the current assignees of their tasks.
type Needs struct {
	// Sites are sorted and distinct. A site's lock guards its riders, its tasks and their requests.
	Sites    []SiteID
	Tasks    []ID
	Requests []idempotency.Key
	Riders   []RiderKey
	// Shifts are the sites whose every rider on shift is needed.
	Shifts []SiteID
}

// Plan returns what the jobs need.
func Plan(jobs []Job) (n Needs) {
	for _, job := range jobs {
		r := job.request()
		n.Sites, n.Tasks, n.Requests = append(n.Sites, r.Task.Site), append(n.Tasks, r.Task.ID), append(n.Requests, RecordKey(r.Task.ID, r.ID))
		if r.Command.Automatic {
			n.Shifts = append(n.Shifts, r.Task.Site)
		} else if r.Command.To != "" {
			n.Riders = append(n.Riders, RiderKey{r.Task.Site, r.Command.To})
		}
	}
	slices.Sort(n.Sites)
	slices.Sort(n.Shifts)
	n.Sites, n.Shifts = slices.Compact(n.Sites), slices.Compact(n.Shifts)
	return n
}

// Entry is a request in a task's history, with the task as it left it.
type Entry struct {
	Time      time.Time    `json:"time"`
	RequestID RequestID    `json:"request_id"`
	Caller    caller.ID    `json:"caller"`
	Command   Command      `json:"command"`
	Previous  RiderID      `json:"previous,omitzero"`
	Rider     RiderID      `json:"rider,omitzero"`
	Version   Version      `json:"version"`
	State     State        `json:"state"`
	Refusal   *apierr.Told `json:"refusal,omitzero"`
}

// Change is a history entry and its task.
type Change struct {
	Task  Task
	Entry Entry
}

// Push tells a rider of a change.
type Push struct {
	Rider    RiderKey
	Sequence int64
	Revoked  bool
	Change
}

// Changes is what a batch has to store.
type Changes struct {
	Created, Updated []Task
	Riders           []Rider
	History          []Change
	Pushes           []Push
	Requests         []idempotency.Record
}

// Board is the working copy of the record.
type Board struct {
	// Now is the database's clock, read after every lock was taken.
	Now      time.Time
	Tasks    map[ID]Task
	Requests map[idempotency.Key]idempotency.Record

	sites   map[SiteID]Site
	riders  map[SiteID]roster
	changes Changes
	// created holds each new task's place among them.
	created      map[ID]int
	edited       map[ID]bool
	editedRiders map[*Rider]bool
}

func NewBoard() *Board {
	return &Board{
		Tasks: map[ID]Task{}, Requests: map[idempotency.Key]idempotency.Record{},
		sites: map[SiteID]Site{}, riders: map[SiteID]roster{}, created: map[ID]int{}, edited: map[ID]bool{}, editedRiders: map[*Rider]bool{},
	}
}

// PutSite loads a site.
func (b *Board) PutSite(site Site) { b.sites[site.ID], b.riders[site.ID] = site, roster{} }

// PutRider loads a rider, after the sites. Those of other sites are not this batch's to change.
func (b *Board) PutRider(r Rider) {
	if riders := b.riders[r.Site]; riders != nil {
		riders[r.ID] = &r
	}
}

// Apply decides a job and keeps its changes.
func (b *Board) Apply(job Job) Result { return job.apply(b) }

// Changes returns everything that the applied jobs changed.
func (b *Board) Changes() Changes {
	changes := b.changes
	changes.Created = make([]Task, len(b.created))
	for rider := range b.editedRiders {
		changes.Riders = append(changes.Riders, *rider)
	}
	for id := range b.edited {
		if place, created := b.created[id]; created {
			changes.Created[place] = b.Tasks[id]
		} else {
			changes.Updated = append(changes.Updated, b.Tasks[id])
		}
	}
	return changes
}

func (b *Board) put(t Task) { b.Tasks[t.ID], b.edited[t.ID] = t, true }

// accept makes a request take effect. One that changes nothing is only remembered.
func (b *Board) accept(before, after Task, r Request) Result {
	if after.State != before.State || after.Version != before.Version || r.Command.Action == Failure {
		after.UpdateTime = b.Now
		b.put(after)
		change := Change{Task: after, Entry: b.entry(before.Rider, after, r)}
		b.changes.History = append(b.changes.History, change)
		b.reassigned(before.holder(), change)
	}
	record := idempotency.Record{Key: RecordKey(after.ID, r.ID), Hash: r.Hash}
	var err error
	if record.Result, err = json.Marshal(after); err != nil {
		panic(err) // only a year beyond 9999 fails
	}
	b.Requests[record.Key], b.changes.Requests = record, append(b.changes.Requests, record)
	return Result{Task: after}
}

// reassigned keeps riders' loads and pushes in step with who holds the task.
func (b *Board) reassigned(from RiderID, change Change) {
	riders, to := b.riders[change.Task.Site], change.Task.holder()
	if from == to {
		return
	}
	if rider := riders[from]; from != "" {
		rider.OpenTasks--
		b.editedRiders[rider] = true
		// A rider who closes a task knows; one who hands it back may have it open on another device.
		if c := change.Entry.Command; c.Reporter == "" || c.Action == HandBack {
			b.push(rider, true, change)
		}
	}
	if rider := riders[to]; to != "" {
		rider.OpenTasks, rider.AssignTime = rider.OpenTasks+1, b.Now
		b.editedRiders[rider] = true
		b.push(rider, false, change)
	}
}

func (b *Board) push(to *Rider, revoked bool, change Change) {
	to.LastPush++
	b.changes.Pushes = append(b.changes.Pushes, Push{Rider: to.RiderKey, Sequence: to.LastPush, Revoked: revoked, Change: change})
}

// refuse keeps a refused request in the task's history.
func (b *Board) refuse(t Task, r Request, err error) Result {
	entry := b.entry(t.Rider, t, r)
	entry.Refusal = apierr.Tell(err)
	b.changes.History = append(b.changes.History, Change{Task: t, Entry: entry})
	return Result{Err: err}
}

func (b *Board) entry(previous RiderID, t Task, r Request) Entry {
	r.Command.New = Details{} // the task has them
	return Entry{Time: b.Now, RequestID: r.ID, Caller: r.Caller, Command: r.Command, Previous: previous, Rider: t.Rider, Version: t.Version, State: t.State}
}
