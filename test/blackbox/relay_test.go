package blackbox

import (
	"context"
	"net"
	"path"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/emptypb"
)

// startRelay plays the network in front of a server, and returns its own address. meddle gets
// each unary call's method, and a function that passes the call on; its error is the answer.
func startRelay(t testing.TB, address string, meddle func(ctx context.Context, method string, pass func() error) error) string {
	conn := dial(t, address)
	relay := grpc.NewServer(grpc.WaitForHandlers(true), grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		var request, response emptypb.Empty // which keep every field, as unknown
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		method, _ := grpc.MethodFromServerStream(stream)
		headers, _ := metadata.FromIncomingContext(stream.Context())
		if strings.HasPrefix(path.Base(method), "Watch") {
			return relayFeed(metadata.NewOutgoingContext(stream.Context(), headers), conn, method, &request, stream)
		}
		// Like a packet on its way, the call outlives its caller.
		onward := metadata.NewOutgoingContext(context.WithoutCancel(stream.Context()), headers)
		if err := meddle(stream.Context(), path.Base(method), func() error { return conn.Invoke(onward, method, &request, &response) }); err != nil {
			return err
		}
		return stream.SendMsg(&response)
	}))
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", anyPort))(t)
	served := later(func() error { return relay.Serve(listener) })
	t.Cleanup(func() {
		relay.Stop()
		_, _ = served(), conn.Close()
	})
	return listener.Addr().String()
}

func relayFeed(ctx context.Context, conn *grpc.ClientConn, method string, request *emptypb.Empty, to grpc.ServerStream) error {
	from, err := conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, method)
	if err != nil {
		return err
	}
	err = from.SendMsg(request)
	for err == nil {
		var event emptypb.Empty
		err = from.RecvMsg(&event)
		if err == nil {
			err = to.SendMsg(&event)
		}
	}
	return err
}
