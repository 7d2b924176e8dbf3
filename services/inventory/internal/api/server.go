// Package api holds the gRPC handlers of inventory.
package api

import (
	"context"
	"log/slog"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/feed"
	"github.com/tallyport/tallyport/services/inventory/internal/pipeline"
	"github.com/tallyport/tallyport/services/inventory/internal/recipes"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
	"github.com/tallyport/tallyport/services/inventory/internal/traffic"
)

// Server implements InventoryService.
type Server struct {
	inventoryv1.UnsafeInventoryServiceServer // a missing handler fails the build

	Log      *slog.Logger
	Store    *store.Store
	Pipeline *pipeline.Pipeline
	Recipes  *recipes.Source
	Traffic  *traffic.Recorder
}

// submit runs a command whose request's fields were all well formed.
func (s *Server) submit(ctx context.Context, fields *apierr.Fields, lines int, command stock.Command) (stock.Outcome, error) {
	if err := fields.Err(); err != nil {
		return stock.Outcome{}, err
	}
	result := s.Pipeline.Submit(ctx, lines, command)[0]
	return result.Outcome, result.Err
}

// submitOnce is submit under a request id.
func (s *Server) submitOnce(ctx context.Context, fields *apierr.Fields, id string, lines int, command stock.Unkeyed) (stock.Outcome, error) {
	keyed, err := once(fields, id, command)
	if err != nil {
		return stock.Outcome{}, err
	}
	return s.submit(ctx, fields, lines, keyed)
}

func once(fields *apierr.Fields, id string, command stock.Unkeyed) (stock.Command, error) {
	if err := fields.Err(); err != nil {
		return nil, err
	}
	return stock.Once(stock.RequestID(id), command)
}

// submitEach validates, parses and decides each request of a batch alone, in order.
func submitEach[R proto.Message](ctx context.Context, s *Server, requests []R, parse func(R) (command stock.Command, lines int, err error)) []stock.Result {
	results := make([]stock.Result, len(requests))
	var commands []stock.Command
	var positions []int
	weight := 0
	for i, request := range requests {
		if results[i].Err = apierr.Validate(request); results[i].Err != nil {
			continue
		}
		command, lines, err := parse(request)
		if results[i].Err = err; err == nil {
			commands, positions, weight = append(commands, command), append(positions, i), weight+lines
		}
	}
	if len(commands) > 0 {
		for i, result := range s.Pipeline.Submit(ctx, weight, commands...) {
			results[positions[i]] = result
		}
	}
	return results
}

func (s *Server) WatchEvents(req *inventoryv1.WatchEventsRequest, stream grpc.ServerStreamingServer[inventoryv1.WatchEventsResponse]) error {
	send := func(entry feed.Entry) error {
		event := new(inventoryv1.Event)
		if err := proto.Unmarshal(entry.Payload, event); err != nil {
			return err
		}
		event.Sequence, event.Time = entry.Sequence, timestamppb.New(entry.Time)
		return stream.Send(&inventoryv1.WatchEventsResponse{Message: &inventoryv1.WatchEventsResponse_Event{Event: event}})
	}
	beat := func(heartbeat *commonv1.Heartbeat) error {
		return stream.Send(&inventoryv1.WatchEventsResponse{Message: &inventoryv1.WatchEventsResponse_Heartbeat{Heartbeat: heartbeat}})
	}
	return s.Store.Watch(stream.Context(), req.GetAfterSequence(), send, beat)
}
