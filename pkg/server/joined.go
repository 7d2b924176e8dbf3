package server

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/budget"
	"github.com/tallyport/tallyport/pkg/client"
)

const batchReserve = inventoryv1.InventoryService_BatchReserve_FullMethodName

// batchReserve is unary for the batch that a client may have made of separate Reserve calls. The
// caller's rate limit and the metrics then count each of them, as if it had come alone.
func (i *interceptor) batchReserve(handler grpc.MethodHandler) grpc.StreamHandler {
	return func(service any, stream grpc.ServerStream) error {
		start, calls := time.Now(), 0
		var response *inventoryv1.BatchReserveResponse
		err := i.call(stream.Context(), batchReserve, func(ctx context.Context, who visitor, room *budget.Call) error {
			around := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (_ any, err error) {
				batch := request.(*inventoryv1.BatchReserveRequest)
				if !batch.GetJoined() {
					return handle(ctx, batch)
				}
				calls = len(batch.GetRequests())
				response, err = i.withinRate(ctx, who, batch, handle)
				return response, err
			}
			return exchange{service, stream, who, room}.run(ctx, handler, around)
		})
		i.recordJoined(stream.Context(), calls, response, err, time.Since(start))
		return err
	}
}

// recordJoined passes over a call that the client now sends alone: it is counted when it comes.
func (i *interceptor) recordJoined(ctx context.Context, calls int, response *inventoryv1.BatchReserveResponse, err error, took time.Duration) {
	record := func(code codes.Code) {
		i.durations.record(ctx, inventoryv1.InventoryService_Reserve_FullMethodName, code, took)
	}
	if client.Undecided(err) {
		for range calls {
			record(status.Code(err))
		}
		return
	}
	for _, result := range response.GetResults() {
		if !result.GetSendAlone() {
			record(status.FromProto(result.GetError()).Code())
		}
	}
}

// withinRate handles as many of the calls as the caller's rate allows, and refuses the rest.
func (i *interceptor) withinRate(ctx context.Context, who visitor, batch *inventoryv1.BatchReserveRequest, handler grpc.UnaryHandler) (*inventoryv1.BatchReserveResponse, error) {
	calls := len(batch.GetRequests())
	var overLimit error
	if who.pass != nil {
		var more int
		more, overLimit = who.pass.Calls(calls - 1) // the batch itself has paid for the first
		batch.Requests = batch.GetRequests()[:1+more]
	}
	handled, err := handler(ctx, batch)
	if err != nil {
		return nil, err
	}
	response := handled.(*inventoryv1.BatchReserveResponse)
	for _, result := range response.GetResults() {
		if result.GetSendAlone() && who.pass != nil {
			who.pass.Uncount()
		}
	}
	if overLimit != nil {
		refusal := &inventoryv1.BatchReserveResponse_Result{
			Result: &inventoryv1.BatchReserveResponse_Result_Error{Error: apierr.Status(ctx, i.log, overLimit).Proto()},
		}
		for len(response.GetResults()) < calls {
			response.Results = append(response.Results, refusal)
		}
	}
	return response, nil
}
