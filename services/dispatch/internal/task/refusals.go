package task

import (
	"fmt"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// NotFound is the error for a task that does not exist.
func (k Key) NotFound() error { return &apierr.NotFoundError{Kind: "task", ID: string(k.ID)} }

// NotFound is the error for a site that does not exist.
func (id SiteID) NotFound() error { return &apierr.NotFoundError{Kind: "site", ID: string(id)} }

// NotFound is the error for a rider who is not registered.
func (k RiderKey) NotFound() error {
	return &apierr.NotFoundError{Kind: "rider", ID: string(k.Site) + "/" + string(k.ID)}
}

// WrongSiteError reports a task of another site, and does not say which.
type WrongSiteError struct {
	Key Key
}

func (e *WrongSiteError) Error() string {
	return fmt.Sprintf("task %q does not belong to site %q", e.Key.ID, e.Key.Site)
}

func (e *WrongSiteError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_WRONG_SITE, apierr.Metadata{"task_id": string(e.Key.ID)}
}

// ClosedError reports a task that nothing can change any more.
type ClosedError struct {
	Task Task
}

func (e *ClosedError) Error() string {
	return fmt.Sprintf("task %s is %s, and closed", e.Task.ID, e.Task.State.shown())
}

func (e *ClosedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_TASK_CLOSED, apierr.Metadata{"state": e.Task.State.shown()}
}

// StaleError reports a credential that is not the current one.
type StaleError struct {
	Task     Task
	Seen     Version
	Reporter RiderID
}

func (e *StaleError) Error() string {
	if e.Reporter != "" && e.Reporter != e.Task.Rider {
		return fmt.Sprintf("task %s is not assigned to %s at its current version, %d", e.Task.ID, e.Reporter, e.Task.Version)
	}
	return fmt.Sprintf("task %s is at version %d, not %d: read it again", e.Task.ID, e.Task.Version, e.Seen)
}

func (e *StaleError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_STALE_VERSION, apierr.Metadata{"seen": fmt.Sprint(e.Seen), "current": fmt.Sprint(e.Task.Version)}
}

// BusyError reports a task with an attempt that is not settled.
type BusyError struct {
	Task Task
}

func (e *BusyError) Error() string {
	return fmt.Sprintf("task %s is waiting for inventory, to become %s: try again shortly", e.Task.ID, e.Task.Pending.To.shown())
}

func (e *BusyError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_TASK_BUSY, apierr.Metadata{"task_id": string(e.Task.ID)}
}

// TransitionError reports a command that the task's state does not allow.
type TransitionError struct {
	Task Task
}

var comesNext = map[State]string{
	Unassigned: "assign or cancel it",
	Assigned:   "report its pickup first",
	PickedUp:   "report its delivery or failure, reassign it with a hand-over, or force it closed",
	Failed:     "report its delivery or return, reassign it with a hand-over, or force it closed",
}

func (e *TransitionError) Error() string {
	return fmt.Sprintf("task %s is %s: %s", e.Task.ID, e.Task.State.shown(), comesNext[e.Task.State])
}

func (e *TransitionError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION, apierr.Metadata{"state": e.Task.State.shown()}
}

// RiderUnavailableError reports a rider who cannot take a task or, with none named, that nobody can.
type RiderUnavailableError struct {
	Rider Rider
}

func (e *RiderUnavailableError) Error() string {
	switch r := e.Rider; {
	case r.ID == "":
		return "no other rider on shift has room"
	case !r.OnShift:
		return fmt.Sprintf("rider %s is off shift", r.ID)
	default:
		return fmt.Sprintf("rider %s has %d open tasks, and a capacity of %d", r.ID, r.OpenTasks, r.Capacity)
	}
}

func (e *RiderUnavailableError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_RIDER_UNAVAILABLE, apierr.Metadata{"rider_id": string(e.Rider.ID)}
}

// HandoverError reports a reassignment that would lose track of the goods.
type HandoverError struct {
	Task Task
}

func (e *HandoverError) Error() string {
	return fmt.Sprintf("rider %s has the goods of task %s: name the new rider and record the handover", e.Task.Rider, e.Task.ID)
}

func (e *HandoverError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_HANDOVER_REQUIRED, apierr.Metadata{"rider_id": string(e.Task.Rider)}
}

func (r Reservation) metadata() apierr.Metadata {
	return apierr.Metadata{"channel_id": r.Channel, "order_id": r.Order}
}

// SourceError reports a task for a warehouse that its site does not collect from.
type SourceError struct {
	Site SiteID
	Details
}

func (e *SourceError) Error() string {
	return fmt.Sprintf("site %s does not collect from warehouse %s: add that to its warehouse_ids with SetSite", e.Site, e.Warehouse)
}

func (e *SourceError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_WRONG_WAREHOUSE, e.Reservation.metadata()
}

// PartError reports a split order of which nothing says which part is the task's.
type PartError struct {
	Task Task
}

func (e *PartError) Error() string {
	t := e.Task
	return fmt.Sprintf("order %s/%s is split between warehouses, and nothing says which part task %s carries: "+
		"set the warehouse_ids of site %s with SetSite, or create the task with a warehouse_id", t.Reservation.Channel, t.Reservation.Order, t.ID, t.Site)
}

func (e *PartError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_WAREHOUSE_REQUIRED, e.Task.Reservation.metadata()
}
