package api

import (
	"context"

	"github.com/tallyport/tallyport/pkg/access"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/dispatch/internal/store"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
	"github.com/tallyport/tallyport/services/dispatch/internal/wire"
)

func (s *Server) GetTask(ctx context.Context, req *dispatchv1.GetTaskRequest) (*dispatchv1.GetTaskResponse, error) {
	p, err := page.Parse[int64](req)
	if err != nil {
		return nil, err
	}
	t, entries, err := s.Store.History(ctx, taskKey(req), p)
	if err != nil {
		return nil, err
	}
	if err := t.CheckVisible(access.ScopeFrom(ctx)); err != nil {
		return nil, err
	}
	history, next, err := page.Cut(p, entries, func(e store.HistoryEntry) int64 { return e.ID },
		func(e store.HistoryEntry) *dispatchv1.HistoryEntry { return wire.Entry(e.Entry) })
	return &dispatchv1.GetTaskResponse{Task: wire.Task(t), History: history, NextPageToken: next}, err
}

// parseList reads the page. A filter that names an unknown site or rider is an error, so that a
// typing mistake does not look like an empty list.
func parseList[K any](ctx context.Context, s *Server, req page.Request, of task.RiderKey) (page.Page[K], error) {
	p, err := page.Parse[K](req)
	switch {
	case err != nil:
	case of.Site != "":
		err = s.Store.CheckExists(ctx, of)
	case of.ID != "":
		err = apierr.Invalid("site_id", "is needed with rider_id")
	}
	return p, err
}

func (s *Server) ListTasks(ctx context.Context, req *dispatchv1.ListTasksRequest) (*dispatchv1.ListTasksResponse, error) {
	of := riderKey(req)
	p, err := parseList[store.Position](ctx, s, req, of)
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Tasks(ctx, p, store.Filter{
		Site: of.Site, Rider: of.ID, Order: req.GetOrderId(), State: wire.States.Name(req.GetState()), IncludeClosed: req.GetIncludeClosed(),
		Channels: access.ScopeFrom(ctx)[access.ByChannel],
	})
	if err != nil {
		return nil, err
	}
	tasks, next, err := page.Cut(p, listed.Items, func(t store.Numbered) store.Position { return store.Position{Site: t.Site, Number: t.Number} },
		func(t store.Numbered) *dispatchv1.Task { return wire.Task(t.Task) })
	return &dispatchv1.ListTasksResponse{Tasks: tasks, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}

func (s *Server) GetRequestOutcome(ctx context.Context, req *dispatchv1.GetRequestOutcomeRequest) (*dispatchv1.GetRequestOutcomeResponse, error) {
	id := task.RequestID(req.GetRequestId())
	trace, err := s.Store.Trace(ctx, taskKey(req), id)
	if err != nil {
		return nil, err
	}
	if err := trace.Task.CheckVisible(access.ScopeFrom(ctx)); err != nil {
		return nil, err
	}
	response := &dispatchv1.GetRequestOutcomeResponse{Outcome: dispatchv1.RequestOutcome_REQUEST_OUTCOME_UNKNOWN}
	switch {
	case trace.Record != nil && trace.Record.Result == nil:
		response.Outcome = dispatchv1.RequestOutcome_REQUEST_OUTCOME_ARCHIVED
	case trace.Record != nil:
		response.Outcome = dispatchv1.RequestOutcome_REQUEST_OUTCOME_APPLIED
		trace.Task, err = task.FirstResult(*trace.Record, trace.Task)
	case trace.Task.Pending != nil && trace.Task.Pending.Request.ID == id:
		response.Outcome = dispatchv1.RequestOutcome_REQUEST_OUTCOME_PENDING
	case trace.Refused != nil:
		response.Outcome, response.Refusal = dispatchv1.RequestOutcome_REQUEST_OUTCOME_REFUSED, trace.Refused.Refusal.Proto()
	}
	response.Task = wire.Task(trace.Task)
	return response, err
}
