package api

import (
	"context"

	"google.golang.org/grpc"

	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/dispatch/internal/store"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

func (s *Server) WatchRiderTasks(req *dispatchv1.WatchRiderTasksRequest, stream grpc.ServerStreamingServer[dispatchv1.WatchRiderTasksResponse]) error {
	return s.Hub.Watch(stream.Context(), riderKey(req), req.GetAfterSequence(), stream.Send)
}

func (s *Server) AcknowledgePushes(ctx context.Context, req *dispatchv1.AcknowledgePushesRequest) (*dispatchv1.AcknowledgePushesResponse, error) {
	through, err := s.Store.Acknowledge(ctx, riderKey(req), req.GetThroughSequence())
	return &dispatchv1.AcknowledgePushesResponse{ThroughSequence: through}, err
}

func (s *Server) ListUnacknowledgedPushes(ctx context.Context, req *dispatchv1.ListUnacknowledgedPushesRequest) (*dispatchv1.ListUnacknowledgedPushesResponse, error) {
	p, err := parseList[store.PushPosition](ctx, s, req, riderKey(req))
	if err != nil {
		return nil, err
	}
	listed, err := s.Store.Unacknowledged(ctx, p, riderKey(req))
	if err != nil {
		return nil, err
	}
	pushes, next, err := page.Cut(p, listed.Items, func(u *dispatchv1.UnacknowledgedPush) store.PushPosition {
		return store.PushPosition{Rider: task.RiderID(u.GetPush().GetRiderId()), Sequence: u.GetPush().GetSequence()}
	}, page.AsIs)
	return &dispatchv1.ListUnacknowledgedPushesResponse{Pushes: pushes, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
