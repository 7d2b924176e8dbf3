// Package api holds the gRPC handlers of SKU mapping.
package api

import (
	"cmp"
	"context"
	"log/slog"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/pkg/page"
	"github.com/tallyport/tallyport/services/skumapping/internal/catalog"
	"github.com/tallyport/tallyport/services/skumapping/internal/store"
)

// Server implements SkuMappingService.
type Server struct {
	skumappingv1.UnsafeSkuMappingServiceServer // a missing handler fails the build
	Log                                        *slog.Logger
	Store                                      *store.Store
}

func (s *Server) WatchEvents(req *skumappingv1.WatchEventsRequest, stream grpc.ServerStreamingServer[skumappingv1.WatchEventsResponse]) error {
	send := func(entry feed.Entry) error {
		event, err := decodeEvent(entry)
		if err != nil {
			return err
		}
		return stream.Send(&skumappingv1.WatchEventsResponse{Message: &skumappingv1.WatchEventsResponse_Event{Event: event}})
	}
	beat := func(heartbeat *commonv1.Heartbeat) error {
		return stream.Send(&skumappingv1.WatchEventsResponse{Message: &skumappingv1.WatchEventsResponse_Heartbeat{Heartbeat: heartbeat}})
	}
	return s.Store.Watch(stream.Context(), req.GetAfterSequence(), send, beat)
}

func decodeEvent(entry feed.Entry) (*skumappingv1.Event, error) {
	event := new(skumappingv1.Event)
	err := proto.Unmarshal(entry.Payload, event)
	event.Sequence, event.Time = entry.Sequence, timestamppb.New(entry.Time)
	return event, err
}

func (s *Server) ListHistory(ctx context.Context, req *skumappingv1.ListHistoryRequest) (*skumappingv1.ListHistoryResponse, error) {
	var fields apierr.Fields
	subject := catalog.Ref{Channel: catalog.ChannelID(req.GetRulesChannelId()), Code: string(fields.OptionalMaster(req.GetSku(), "sku"))}
	if key := req.GetListing(); key != nil {
		if subject = catalog.ListingRef(catalog.ChannelID(key.GetChannelId()), fields.Listing(key.GetListingSku(), "listing.listing_sku")); !subject.IsListing() {
			fields.Fail("listing.channel_id", "must not be empty")
		}
	}
	p, err := page.Parse[int64](req)
	if err := cmp.Or(fields.Err(), err); err != nil {
		return nil, err
	}
	listed, err := s.Store.History(ctx, p, subject)
	if err != nil {
		return nil, err
	}
	events := make([]*skumappingv1.Event, len(listed.Items))
	for i, entry := range listed.Items {
		if events[i], err = decodeEvent(entry); err != nil {
			return nil, err
		}
	}
	events, next, err := page.Cut(p, events, (*skumappingv1.Event).GetSequence, func(e *skumappingv1.Event) *skumappingv1.Event { return e })
	return &skumappingv1.ListHistoryResponse{Events: events, NextPageToken: next, AsOfSequence: listed.AsOf}, err
}
