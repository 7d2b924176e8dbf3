// Package api holds the gRPC handlers of reconciliation.
package api

import (
	"google.golang.org/grpc"

	reconciliationv1 "github.com/tallyport/tallyport/pkg/api/reconciliation/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
	"github.com/tallyport/tallyport/services/reconciliation/internal/intake"
	"github.com/tallyport/tallyport/services/reconciliation/internal/store"
	"github.com/tallyport/tallyport/services/reconciliation/internal/watch"
)

// Server implements ReconciliationService.
type Server struct {
	reconciliationv1.UnsafeReconciliationServiceServer // a missing handler fails the build

	Store   *store.Store
	Intake  *intake.Intake
	Watcher *watch.Watcher
}

// namesOrder is the fields that several generated messages share.
type namesOrder interface {
	GetChannelId() string
	GetOrderId() string
}

func orderKey(message namesOrder) finding.OrderKey {
	return finding.OrderKey{Channel: finding.ChannelID(message.GetChannelId()), Order: finding.OrderID(message.GetOrderId())}
}

func (s *Server) WatchEvents(req *reconciliationv1.WatchEventsRequest, stream grpc.ServerStreamingServer[reconciliationv1.WatchEventsResponse]) error {
	return feed.Serve(s.Store.Feed(), req.GetAfterSequence(), stream)
}
