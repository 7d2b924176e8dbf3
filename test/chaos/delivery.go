package main

import (
	"fmt"
	"sync"

	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
)

const (
	rivals    = 3
	turnsEach = 3
)

var contested = []verb{reassign, reassign, reassign, reassign, pickUp, pickUp, handOver, cancel}

// delivery is a task whose pickup ships an order.
type delivery struct {
	driver
	site, id string
}

// deliver has rivals race to change a task, and then sees it to its end.
func (d driver) deliver(id string, rivals int) {
	t := delivery{d, pick(d.random, warehouses), id}
	d.receive(t.site, id, 1)
	d.reserveOne(channel, id, id)
	must(d, d.Dispatch.CreateTask, &dis.CreateTaskRequest{
		RequestId: "create", SiteId: t.site, TaskId: id, OrderId: id,
		Assignee: &dis.CreateTaskRequest_RiderId{RiderId: riders[0]}, Reservation: &dis.ReservationKey{ChannelId: channel, OrderId: id},
	})
	var racing sync.WaitGroup
	for rival := range rivals {
		t := delivery{d.fork(), t.site, id}
		racing.Go(func() {
			seen := t.make("", move{verb: look})
			for turn := 0; turn < turnsEach && !seen.closed(); turn++ {
				m := move{pick(t.random, contested), seen.rider, seen.version}
				if m.verb == reassign {
					m.rider = pick(t.random, riders)
				}
				if seen = t.make(fmt.Sprint(rival, "-", turn), m); seen == (slip{}) {
					seen = t.make("", move{verb: look})
				}
			}
		})
	}
	racing.Wait()

	seen := t.make("", move{verb: look})
	for _, next := range []verb{pickUp, handOver} {
		if !seen.closed() {
			t.make(string(next), move{next, seen.rider, seen.version})
		}
	}
	end := t.make("", move{verb: look})
	order, left := "SHIPPED 1", int64(0)
	if end.state == "CANCELLED" {
		order, left = "CONFIRMED 1", 1
	}
	d.history.expect(taskOf(id), end.String())
	d.history.expect(orderOf(id), order)
	d.history.expect(stockOf(t.site, id), figures(left, left, 0))
}

// make returns the task as a move left it, or nothing if the move was refused.
func (t delivery) make(request string, m move) slip {
	var response interface{ GetTask() *dis.Task }
	var e exchange
	switch m.verb {
	case reassign:
		response, e = ask(t.driver, t.Dispatch.ReassignTask, &dis.ReassignTaskRequest{
			RequestId: request, SiteId: t.site, TaskId: t.id, Version: m.version, Assignee: &dis.ReassignTaskRequest_ToRiderId{ToRiderId: m.rider}, Handover: "at the gate",
		})
	case cancel:
		response, e = ask(t.driver, t.Dispatch.CancelTask, &dis.CancelTaskRequest{RequestId: request, SiteId: t.site, TaskId: t.id, Version: m.version})
	case pickUp:
		response, e = ask(t.driver, t.Dispatch.ReportPickup, &dis.ReportPickupRequest{RequestId: request, SiteId: t.site, TaskId: t.id, RiderId: m.rider, Version: m.version})
	case handOver:
		response, e = ask(t.driver, t.Dispatch.ReportDelivery, &dis.ReportDeliveryRequest{RequestId: request, SiteId: t.site, TaskId: t.id, RiderId: m.rider, Version: m.version})
	default:
		response, e = ask(t.driver, t.Dispatch.GetTask, &dis.GetTaskRequest{SiteId: t.site, TaskId: t.id})
	}
	now := slipOf(response.GetTask())
	t.history.note(t.id, m, now.String(), e)
	return now
}

func slipOf(task *dis.Task) slip {
	if task == nil {
		return slip{}
	}
	return slip{short(task.GetState(), "TASK_STATE_"), task.GetRiderId(), task.GetVersion()}
}
