package web

import (
	"github.com/tallyport/tallyport/pkg/access"
	dis "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
)

func tasks(v *visit) {
	v.narrow("site", access.BySite)
	v.show("tasks", struct {
		Sites *panel[*dis.ListSitesResponse]
		Tasks *panel[*dis.ListTasksResponse]
	}{
		call(v, v.Dispatch.ListSites, &dis.ListSitesRequest{PageSize: maxCounted}),
		list(v, "page", v.Dispatch.ListTasks, &dis.ListTasksRequest{
			SiteId: v.Get("site"), OrderId: v.Get("order"), IncludeClosed: v.Get("closed") != "" || v.Get("order") != "",
		}),
	})
}

func oneTask(v *visit) {
	page := struct {
		Story *panel[*dis.GetTaskResponse]
		// Riders is nil unless the task can be reassigned.
		Riders   *panel[*dis.ListRidersResponse]
		Carrying bool
	}{Story: list(v, "history", v.Dispatch.GetTask, &dis.GetTaskRequest{SiteId: v.Get("site"), TaskId: v.Get("id")})}
	state := page.Story.Data().GetTask().GetState()
	page.Carrying = state == dis.TaskState_TASK_STATE_PICKED_UP || state == dis.TaskState_TASK_STATE_FAILED
	open := page.Carrying || state == dis.TaskState_TASK_STATE_UNASSIGNED || state == dis.TaskState_TASK_STATE_ASSIGNED
	if open && v.may(dis.DispatchService_ReassignTask_FullMethodName) {
		page.Riders = call(v, v.Dispatch.ListRiders, &dis.ListRidersRequest{SiteId: v.Get("site"), PageSize: maxCounted})
	}
	v.showAs(page.Story.Problem().status(), "task", page)
}

func reassignTask(v *visit) {
	request := &dis.ReassignTaskRequest{
		RequestId: v.Get("request"), SiteId: v.Get("site"), TaskId: v.Get("id"), Version: v.number("version"),
		Assignee: &dis.ReassignTaskRequest_Automatic{Automatic: true}, Handover: v.Get("handover"), Reason: v.Get("reason"),
	}
	if rider := v.Get("rider"); rider != "" {
		request.Assignee = &dis.ReassignTaskRequest_ToRiderId{ToRiderId: rider}
	}
	submit(v, "reassign", v.Dispatch.ReassignTask, request)
}
