package client

import (
	"context"
	"strconv"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/fit"
)

// stateLimit tells the server how large an answer the call accepts, so that it abridges no other.
func stateLimit(ctx context.Context, options []grpc.CallOption) context.Context {
	limit := fit.DefaultBytes
	for _, option := range options {
		if set, ok := option.(grpc.MaxRecvMsgSizeCallOption); ok {
			limit = set.MaxRecvMsgSize
		}
	}
	return metadata.AppendToOutgoingContext(ctx, fit.Header, strconv.Itoa(limit))
}

func limitCall(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	// The busiest call has a small answer, and is spared the header.
	order, _ := request.(*inventoryv1.ReserveRequest)
	if len(order.GetLines()) == 1 && order.GetLines()[0].GetSku() != "" {
		return invoke(ctx, method, request, response, conn, options...)
	}
	return invoke(stateLimit(ctx, options), method, request, response, conn, options...)
}

func limitStream(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
	return open(stateLimit(ctx, options), desc, conn, method, options...)
}
