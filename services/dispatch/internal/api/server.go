// Package api holds the gRPC handlers of dispatch.
package api

import (
	"context"
	"log/slog"

	"google.golang.org/grpc"

	"github.com/tallyport/tallyport/pkg/access"
	dispatchv1 "github.com/tallyport/tallyport/pkg/api/dispatch/v1"
	"github.com/tallyport/tallyport/pkg/caller"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/dispatch/internal/pushes"
	"github.com/tallyport/tallyport/services/dispatch/internal/store"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
	"github.com/tallyport/tallyport/services/dispatch/internal/wire"
	"github.com/tallyport/tallyport/services/dispatch/internal/writer"
)

// Server implements DispatchService.
type Server struct {
	dispatchv1.UnsafeDispatchServiceServer // a missing handler fails the build

	Log    *slog.Logger
	Store  *store.Store
	Writer *writer.Writer
	Hub    *pushes.Hub
}

// These interfaces are the fields that several generated messages share.
type (
	namesTask interface {
		GetSiteId() string
		GetTaskId() string
	}
	namesRider interface {
		GetSiteId() string
		GetRiderId() string
	}
	changesTask interface {
		namesTask
		GetRequestId() string
	}
)

func taskKey(req namesTask) task.Key {
	return task.Key{Site: task.SiteID(req.GetSiteId()), ID: task.ID(req.GetTaskId())}
}

func riderKey(req namesRider) task.RiderKey {
	return task.RiderKey{Site: task.SiteID(req.GetSiteId()), ID: task.RiderID(req.GetRiderId())}
}

func request(ctx context.Context, req changesTask, command task.Command) (task.Request, error) {
	r, err := task.NewRequest(taskKey(req), task.RequestID(req.GetRequestId()), caller.From(ctx), command)
	r.Scope = access.ScopeFrom(ctx)
	return r, err
}

// do runs a command, and returns the two fields that every such call answers with.
func (s *Server) do(ctx context.Context, req changesTask, command task.Command) (t *dispatchv1.Task, replayed bool, err error) {
	r, err := request(ctx, req, command)
	if err != nil {
		return nil, false, err
	}
	r.SiteIsWarehouse, err = s.ownsNamesake(ctx, r)
	if err != nil {
		return nil, false, err
	}
	result := s.Writer.Do(ctx, r)
	return wire.Task(result.Task), result.Replayed, result.Err
}

func (s *Server) WatchEvents(req *dispatchv1.WatchEventsRequest, stream grpc.ServerStreamingServer[dispatchv1.WatchEventsResponse]) error {
	return feed.Serve(s.Store.Feed(), req.GetAfterSequence(), stream)
}
