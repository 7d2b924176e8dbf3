package budget

import (
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

func TestACallWhoseRequestNeverComesIsEnded(t *testing.T) {
	b := New(slog.New(slog.DiscardHandler))
	b.receiveTimeout = time.Millisecond
	ended := make(chan struct{})
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		defer close(ended)
		call, err := b.Open(stream.Context())
		if err != nil {
			return err
		}
		defer call.Close()
		return call.Receive(stream.Context(), new(emptypb.Empty))
	}))
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(b.Listen(listener)) }()
	defer server.Stop()
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	stream, err := conn.NewStream(t.Context(), &grpc.StreamDesc{ClientStreams: true}, "/shop/Order")
	if err != nil {
		t.Fatal(err)
	}
	err = stream.RecvMsg(new(emptypb.Empty))
	<-ended

	if !strings.Contains(status.Convert(err).Message(), "did not arrive within") || b.places.used != 0 {
		t.Errorf("got %v, and %d places are taken", err, b.places.used)
	}
}
