package client

import (
	"context"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// requestsField is the number of BatchReserveRequest.requests.
const requestsField protowire.Number = 1

// waitingCall is a Reserve whose caller waits for one answer, or for its context to end.
type waitingCall struct {
	ctx     context.Context
	order   []byte
	lines   int
	conn    *grpc.ClientConn
	invoke  grpc.UnaryInvoker
	options []grpc.CallOption
	answer  chan answer
}

type answer struct {
	response *inventoryv1.ReserveResponse
	err      error
	// sendAlone means that nothing has changed, and the caller is to make a plain call.
	sendAlone bool
}

func (c *waitingCall) abandoned() bool { return c.ctx.Err() != nil }

// sendJoined sends like calls as one batch, and answers each.
func sendJoined(calls []*waitingCall, telling *tellingKeys) {
	calls = slices.DeleteFunc(calls, (*waitingCall).abandoned)
	if len(calls) < 2 {
		answerAll(calls, answer{sendAlone: true})
		return
	}
	ctx, cancel := newSharedContext(calls, telling)
	defer cancel()
	first := calls[0]
	options := append(slices.Clone(first.options), grpc.PerRPCCredentials(&ctx.check))
	response := new(inventoryv1.BatchReserveResponse)
	err := first.invoke(ctx, inventoryv1.InventoryService_BatchReserve_FullMethodName, batchOf(calls), response, first.conn, options...)

	switch {
	case err != nil && (!ctx.check.passed.Load() || refusedWhole(err)):
		answerAll(calls, answer{sendAlone: true})
	case err != nil:
		answerAll(calls, answer{err: err})
	case len(response.GetResults()) != len(calls):
		answerAll(calls, answer{err: status.Errorf(codes.Internal, "%d joined calls got %d answers", len(calls), len(response.GetResults()))})
	default:
		for i, result := range response.GetResults() {
			calls[i].answer <- answerOf(result)
		}
	}
}

// batchOf puts in the orders as they were encoded. On the wire they are ordinary fields.
func batchOf(calls []*waitingCall) *inventoryv1.BatchReserveRequest {
	var orders []byte
	for _, call := range calls {
		orders = protowire.AppendTag(orders, requestsField, protowire.BytesType)
		orders = protowire.AppendBytes(orders, call.order)
	}
	batch := &inventoryv1.BatchReserveRequest{Joined: true, SkipLocked: true}
	batch.ProtoReflect().SetUnknown(orders)
	return batch
}

// refusedWhole reports whether a batch was turned away for something that may not hold for each of
// its calls, or that each would be told in other words.
func refusedWhole(err error) bool {
	switch status.Code(err) {
	case codes.InvalidArgument, codes.PermissionDenied, codes.Unauthenticated, codes.Unimplemented:
		return true
	default:
		return false
	}
}

func answerOf(result *inventoryv1.BatchReserveResponse_Result) answer {
	switch {
	case result.GetResponse() != nil:
		return answer{response: result.GetResponse()}
	case result.GetError() != nil:
		return answer{err: status.ErrorProto(result.GetError())}
	default:
		return answer{sendAlone: true}
	}
}

// answerAll leaves out the callers that have gone: their own contexts say why.
func answerAll(calls []*waitingCall, a answer) {
	for _, call := range calls {
		if !call.abandoned() {
			call.answer <- a
		}
	}
}
