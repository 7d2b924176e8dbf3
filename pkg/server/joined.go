package server

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
)

// maxJoinedCalls is the most that a valid batch has.
const maxJoinedCalls = 1000

// joined serves a batch that a client has made of separate Reserve calls. The caller's rate limit
// and the metrics count each of them, as if it had come alone.
func (i *interceptor) joined(ctx context.Context, batch *inventoryv1.BatchReserveRequest, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (*inventoryv1.BatchReserveResponse, error) {
	start, calls := time.Now(), min(len(batch.GetRequests()), maxJoinedCalls)
	var response *inventoryv1.BatchReserveResponse
	err := i.call(ctx, info.FullMethod, func(ctx context.Context, who visitor) error {
		err := who.check(ctx, info.Server, batch)
		if err != nil {
			return err
		}
		response, err = i.withinRate(ctx, who, batch, handler)
		return err
	})

	// A call that the client now sends alone is counted when it comes.
	took := time.Since(start)
	record := func(code codes.Code) {
		i.durations.record(ctx, inventoryv1.InventoryService_Reserve_FullMethodName, code, took)
	}
	if client.Undecided(err) {
		for range calls {
			record(status.Code(err))
		}
	}
	for _, result := range response.GetResults() {
		if !result.GetSendAlone() {
			record(status.FromProto(result.GetError()).Code())
		}
	}
	return response, err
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
