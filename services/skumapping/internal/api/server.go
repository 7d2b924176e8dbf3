// Package api holds the gRPC handlers of SKU mapping.
package api

import (
	"log/slog"

	"google.golang.org/grpc"

	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/skumapping/internal/store"
)

// Server implements SkuMappingService.
type Server struct {
	skumappingv1.UnsafeSkuMappingServiceServer // a missing handler fails the build

	Log   *slog.Logger
	Store *store.Store
}

func (s *Server) WatchEvents(req *skumappingv1.WatchEventsRequest, stream grpc.ServerStreamingServer[skumappingv1.WatchEventsResponse]) error {
	return feed.Serve(s.Store.Feed(), req.GetAfterSequence(), stream)
}
