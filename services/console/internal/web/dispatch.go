package web

import (
	"github.com/tallyport/tallyport/pkg/access"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
)

func tasks(v *visit) {
	v.narrow("site", access.BySite)
	v.show("tasks", struct {
		Sites *panel[*dispatchv1.ListSitesResponse]
		Tasks *panel[*dispatchv1.ListTasksResponse]
	}{
		call(v, v.Dispatch.ListSites, &dispatchv1.ListSitesRequest{PageSize: maxChoices}),
		list(v, "page", v.Dispatch.ListTasks, &dispatchv1.ListTasksRequest{
			SiteId: v.Get("site"), OrderId: v.Get("order"), IncludeClosed: v.Get("closed") != "" || v.Get("order") != "",
		}),
	})
}

func oneTask(v *visit) {
	page := struct {
		Story *panel[*dispatchv1.GetTaskResponse]
		// Riders is nil unless the task can be reassigned.
		Riders   *panel[*dispatchv1.ListRidersResponse]
		Carrying bool
	}{Story: list(v, "history", v.Dispatch.GetTask, &dispatchv1.GetTaskRequest{SiteId: v.Get("site"), TaskId: v.Get("id")})}
	state := page.Story.Data().GetTask().GetState()
	page.Carrying = state == dispatchv1.TaskState_TASK_STATE_PICKED_UP || state == dispatchv1.TaskState_TASK_STATE_FAILED
	open := page.Carrying || state == dispatchv1.TaskState_TASK_STATE_UNASSIGNED || state == dispatchv1.TaskState_TASK_STATE_ASSIGNED
	if open && v.may(dispatchv1.DispatchService_ReassignTask_FullMethodName) {
		page.Riders = call(v, v.Dispatch.ListRiders, &dispatchv1.ListRidersRequest{SiteId: v.Get("site"), PageSize: maxChoices})
	}
	v.showAs(page.Story.Problem().status(), "task", page)
}

func reassignTask(v *visit) {
	request := &dispatchv1.ReassignTaskRequest{
		RequestId: v.Get("request"), SiteId: v.Get("site"), TaskId: v.Get("id"), Version: v.number("version"),
		Assignee: &dispatchv1.ReassignTaskRequest_Automatic{Automatic: true}, Handover: v.Get("handover"), Reason: v.Get("reason"),
	}
	if rider := v.Get("rider"); rider != "" {
		request.Assignee = &dispatchv1.ReassignTaskRequest_ToRiderId{ToRiderId: rider}
	}
	submit(v, "reassign", v.Dispatch.ReassignTask, request)
}
