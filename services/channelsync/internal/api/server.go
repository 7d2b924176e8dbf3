// Package api holds the gRPC handlers of channel sync.
package api

import (
	"google.golang.org/grpc"

	channelsyncv1 "github.com/tallyport/tallyport/pkg/api/channelsync/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/channelsync/internal/store"
)

// Server implements ChannelSyncService.
type Server struct {
	channelsyncv1.UnsafeChannelSyncServiceServer // a missing handler fails the build

	Store  *store.Store
	Others *client.Client
}

func (s *Server) WatchEvents(req *channelsyncv1.WatchEventsRequest, stream grpc.ServerStreamingServer[channelsyncv1.WatchEventsResponse]) error {
	return feed.Serve(s.Store.Feed(), req.GetAfterSequence(), stream)
}
