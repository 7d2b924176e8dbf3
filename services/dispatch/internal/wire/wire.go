// Package wire gives dispatch's values their public form, for answers, pushes and events alike.
package wire

import (
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/enum"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

var (
	States  = enum.Map[task.State, dispatchv1.TaskState]()
	actions = enum.Map[task.Action, dispatchv1.Action]()
)

func Site(s task.Site) *dispatchv1.Site {
	site := &dispatchv1.Site{Id: string(s.ID), Name: s.Name, Etag: s.Revision.Etag()}
	for _, id := range s.Warehouses {
		site.WarehouseIds = append(site.WarehouseIds, string(id))
	}
	return site
}

func Rider(r task.Rider) *dispatchv1.Rider {
	return &dispatchv1.Rider{
		SiteId: string(r.Site), Id: string(r.ID), Name: r.Name, OnShift: &r.OnShift, Capacity: r.Capacity,
		OpenTasks: r.OpenTasks, LastPushSequence: r.LastPush, Etag: r.Revision.Etag(),
	}
}

func Task(t task.Task) *dispatchv1.Task {
	message := &dispatchv1.Task{
		Id: string(t.ID), SiteId: string(t.Site), OrderId: t.Order, State: States.Proto(t.State),
		RiderId: string(t.Rider), Version: int64(t.Version), FirstRiderId: string(t.FirstRider), Description: t.Description,
		CreateTime: stamp.Proto(t.CreateTime), UpdateTime: stamp.Proto(t.UpdateTime), WarehouseId: string(t.Warehouse),
	}
	if t.Reservation != (task.Reservation{}) {
		message.Reservation = &dispatchv1.ReservationKey{ChannelId: t.Reservation.Channel, OrderId: t.Reservation.Order}
	}
	if t.Pending != nil {
		message.PendingState = States.Proto(t.Pending.To)
	}
	return message
}

func Entry(e task.Entry) *dispatchv1.HistoryEntry {
	c := e.Command
	return &dispatchv1.HistoryEntry{
		Time: stamp.Proto(e.Time), Action: actions.Proto(c.Action), RequestId: string(e.RequestID), Caller: string(e.Caller),
		ReporterId: string(c.Reporter), SeenVersion: int64(c.Seen), Reason: c.Reason, Handover: c.Handover,
		PreviousRiderId: string(e.Previous), RiderId: string(e.Rider), Version: int64(e.Version), State: States.Proto(e.State),
		Refusal: e.Refusal.Proto(),
	}
}

func Push(p task.Push) *dispatchv1.Push {
	kind := dispatchv1.PushKind_PUSH_KIND_ASSIGNED
	if p.Revoked {
		kind = dispatchv1.PushKind_PUSH_KIND_REVOKED
	}
	return &dispatchv1.Push{
		RiderId: string(p.Rider.ID), Sequence: p.Sequence, Time: stamp.Proto(p.Entry.Time), Kind: kind,
		Task: Task(p.Task), Action: actions.Proto(p.Entry.Command.Action), Reason: p.Entry.Command.Reason,
	}
}

func Event(c task.Change) *dispatchv1.Event {
	return &dispatchv1.Event{Caller: string(c.Entry.Caller), Payload: &dispatchv1.Event_TaskChanged{TaskChanged: &dispatchv1.TaskChanged{
		Task: Task(c.Task), Action: actions.Proto(c.Entry.Command.Action), PreviousRiderId: string(c.Entry.Previous), Reason: c.Entry.Command.Reason,
	}}}
}
