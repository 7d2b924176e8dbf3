package api

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/tallyport/tallyport/pkg/access"
	"github.com/tallyport/tallyport/services/reconciliation/internal/order"
)

// CheckTarget keeps a caller to the tickets and sources of its channels.
func (s *Server) CheckTarget(ctx context.Context, request proto.Message, scope access.Scope) error {
	if source, ok := request.(interface{ GetSourceId() string }); ok {
		return s.checkSource(ctx, order.SourceID(source.GetSourceId()), scope)
	}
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

// checkSource refuses a source that bears a channel's name and also serves others: its watermark
// would raise their findings, and its dead letters hold their events.
func (s *Server) checkSource(ctx context.Context, id order.SourceID, scope access.Scope) error {
	channels, err := s.Store.ChannelsOf(ctx, id)
	for _, channel := range channels {
		if !scope.Allows(access.ByChannel, string(channel)) {
			return scope.Refuse(access.ByChannel, fmt.Sprintf("the source %q also sends the events of a channel outside it", id))
		}
	}
	return err
}
