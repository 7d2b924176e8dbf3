package api

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
)

// CheckTarget lets a rider read a task only while it is that rider's.
func (s *Server) CheckTarget(ctx context.Context, request proto.Message, scope access.Scope) error {
	named, ok := request.(namesTask)
	if !ok {
		return access.Unchecked(request)
	}
	t, err := s.Store.Task(ctx, taskKey(named))
	if err != nil {
		return err
	}
	return scope.Require(access.ByRider, string(t.Rider))
}
