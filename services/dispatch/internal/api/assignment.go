package api

import (
	"context"
	"strings"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/batch"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
	"github.com/tallyport/tallyport/services/dispatch/internal/wire"
)

func (s *Server) CreateTask(ctx context.Context, req *dispatchv1.CreateTaskRequest) (*dispatchv1.CreateTaskResponse, error) {
	if req.GetWarehouseId() != "" && req.GetReservation() == nil {
		return nil, apierr.Invalid("warehouse_id", "needs a reservation, a part of which it names")
	}
	t, replayed, err := s.do(ctx, req, task.Command{
		Action: task.Create, To: task.RiderID(req.GetRiderId()), Automatic: req.GetAutomatic(),
		New: task.Details{
			Order: req.GetOrderId(), Description: req.GetDescription(), Warehouse: task.WarehouseID(req.GetWarehouseId()),
			Reservation: task.Reservation{Channel: req.GetReservation().GetChannelId(), Order: req.GetReservation().GetOrderId()},
		},
	})
	return &dispatchv1.CreateTaskResponse{Task: t, Replayed: replayed}, err
}

func parseReassign(req *dispatchv1.ReassignTaskRequest) (task.Command, error) {
	command := task.Command{
		Action: task.Reassign, Seen: task.Version(req.GetVersion()), To: task.RiderID(req.GetToRiderId()), Automatic: req.GetAutomatic(),
		Handover: strings.TrimSpace(req.GetHandover()), Reason: req.GetReason(),
	}
	if command.Automatic && command.Handover != "" {
		return command, apierr.Invalid("handover", "needs to_rider_id, the rider who took the goods")
	}
	return command, nil
}

func (s *Server) ReassignTask(ctx context.Context, req *dispatchv1.ReassignTaskRequest) (*dispatchv1.ReassignTaskResponse, error) {
	command, err := parseReassign(req)
	if err != nil {
		return nil, err
	}
	t, replayed, err := s.do(ctx, req, command)
	return &dispatchv1.ReassignTaskResponse{Task: t, Replayed: replayed}, err
}

func (s *Server) BatchReassignTasks(ctx context.Context, req *dispatchv1.BatchReassignTasksRequest) (*dispatchv1.BatchReassignTasksResponse, error) {
	results := batch.Each(req.GetRequests(), func(req *dispatchv1.ReassignTaskRequest) (task.Job, int, error) {
		command, err := parseReassign(req)
		if err != nil {
			return nil, 0, err
		}
		r, err := request(ctx, req, command)
		return r, 1, err
	}, func(_ int, jobs []task.Job) []task.Result { return s.Writer.Submit(ctx, jobs...) })

	response := new(dispatchv1.BatchReassignTasksResponse)
	for _, result := range results {
		each := new(dispatchv1.BatchReassignTasksResponse_Result)
		if result.Err != nil {
			response.Refused++
			each.Result = &dispatchv1.BatchReassignTasksResponse_Result_Error{Error: apierr.Status(ctx, s.Log, result.Err).Proto()}
		} else {
			response.Assigned++
			each.Result = &dispatchv1.BatchReassignTasksResponse_Result_Response{
				Response: &dispatchv1.ReassignTaskResponse{Task: wire.Task(result.Task), Replayed: result.Replayed},
			}
		}
		response.Results = append(response.Results, each)
	}
	return response, nil
}

func (s *Server) CancelTask(ctx context.Context, req *dispatchv1.CancelTaskRequest) (*dispatchv1.CancelTaskResponse, error) {
	t, replayed, err := s.do(ctx, req, task.Command{Action: task.Cancel, Seen: task.Version(req.GetVersion()), Reason: req.GetReason()})
	return &dispatchv1.CancelTaskResponse{Task: t, Replayed: replayed}, err
}

func (s *Server) TakeOverTask(ctx context.Context, req *dispatchv1.TakeOverTaskRequest) (*dispatchv1.TakeOverTaskResponse, error) {
	t, replayed, err := s.do(ctx, req, task.Command{
		Action: task.TakeOver, Seen: task.Version(req.GetVersion()), To: task.RiderID(req.GetToRiderId()), Reason: req.GetReason(),
	})
	return &dispatchv1.TakeOverTaskResponse{Task: t, Replayed: replayed}, err
}

func (s *Server) ForceCloseTask(ctx context.Context, req *dispatchv1.ForceCloseTaskRequest) (*dispatchv1.ForceCloseTaskResponse, error) {
	t, replayed, err := s.do(ctx, req, task.Command{
		Action: task.ForceClose, Seen: task.Version(req.GetVersion()), CloseAs: wire.States.Name(req.GetState()), Reason: req.GetReason(),
	})
	return &dispatchv1.ForceCloseTaskResponse{Task: t, Replayed: replayed}, err
}
