// Package api holds the gRPC handlers of SKU mapping.
package api

import (
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/skumapping/internal/store"
)

// Server implements SkuMappingService.
type Server struct {
	skumappingv1.UnsafeSkuMappingServiceServer // a missing handler fails the build
	Store                                      *store.Store
}

func (s *Server) WatchEvents(req *skumappingv1.WatchEventsRequest, stream grpc.ServerStreamingServer[skumappingv1.WatchEventsResponse]) error {
	send := func(entry feed.Entry) error {
		event := new(skumappingv1.Event)
		if err := proto.Unmarshal(entry.Payload, event); err != nil {
			return err
		}
		event.Sequence, event.Time = entry.Sequence, timestamppb.New(entry.Time)
		return stream.Send(&skumappingv1.WatchEventsResponse{Message: &skumappingv1.WatchEventsResponse_Event{Event: event}})
	}
	beat := func(heartbeat *commonv1.Heartbeat) error {
		return stream.Send(&skumappingv1.WatchEventsResponse{Message: &skumappingv1.WatchEventsResponse_Heartbeat{Heartbeat: heartbeat}})
	}
	return s.Store.Watch(stream.Context(), req.GetAfterSequence(), send, beat)
}
