package api

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
)

// CheckTarget keeps a caller to the tickets of its channels.
func (s *Server) CheckTarget(ctx context.Context, request proto.Message, scope access.Scope) error {
	named, ok := request.(interface{ GetTicketId() int64 })
	if !ok {
		return access.Unchecked(request)
	}
	t, err := s.Store.Ticket(ctx, named.GetTicketId())
	if err != nil {
		return err
	}
	return scope.Require(access.ByChannel, string(t.Channel))
}
