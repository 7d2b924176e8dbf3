package api

import (
	"context"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

type reportsOnTask interface {
	changesTask
	GetRiderId() string
	GetVersion() int64
}

// report runs a command under the rider's credential.
func (s *Server) report(ctx context.Context, req reportsOnTask, command task.Command) (*dispatchv1.Task, bool, error) {
	command.Reporter, command.Seen = task.RiderID(req.GetRiderId()), task.Version(req.GetVersion())
	return s.do(ctx, req, command)
}

func (s *Server) ReportPickup(ctx context.Context, req *dispatchv1.ReportPickupRequest) (*dispatchv1.ReportPickupResponse, error) {
	t, replayed, err := s.report(ctx, req, task.Command{Action: task.Pickup})
	return &dispatchv1.ReportPickupResponse{Task: t, Replayed: replayed}, err
}

func (s *Server) ReportDelivery(ctx context.Context, req *dispatchv1.ReportDeliveryRequest) (*dispatchv1.ReportDeliveryResponse, error) {
	t, replayed, err := s.report(ctx, req, task.Command{Action: task.Delivery})
	return &dispatchv1.ReportDeliveryResponse{Task: t, Replayed: replayed}, err
}

func (s *Server) ReportFailure(ctx context.Context, req *dispatchv1.ReportFailureRequest) (*dispatchv1.ReportFailureResponse, error) {
	t, replayed, err := s.report(ctx, req, task.Command{Action: task.Failure, Reason: req.GetReason()})
	return &dispatchv1.ReportFailureResponse{Task: t, Replayed: replayed}, err
}

func (s *Server) ReportReturn(ctx context.Context, req *dispatchv1.ReportReturnRequest) (*dispatchv1.ReportReturnResponse, error) {
	t, replayed, err := s.report(ctx, req, task.Command{Action: task.Return, Damaged: req.GetDamaged()})
	return &dispatchv1.ReportReturnResponse{Task: t, Replayed: replayed}, err
}

func (s *Server) HandBackTask(ctx context.Context, req *dispatchv1.HandBackTaskRequest) (*dispatchv1.HandBackTaskResponse, error) {
	t, replayed, err := s.report(ctx, req, task.Command{Action: task.HandBack, Reason: req.GetReason()})
	return &dispatchv1.HandBackTaskResponse{Task: t, Replayed: replayed}, err
}
