package server

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/status"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
)

// sluggish is a service whose writes wait until they are let go, and then call the service itself.
type sluggish struct {
	inv.UnimplementedInventoryServiceServer
	self    *client.Client
	address string
	waiting atomic.Int64
	letGo   chan struct{}
}

func (*sluggish) Name() string                       { return "sluggish" }
func (s *sluggish) Register(r grpc.ServiceRegistrar) { inv.RegisterInventoryServiceServer(r, s) }
func (*sluggish) Run(context.Context)                {}
func (*sluggish) Ping(context.Context) error         { return nil }
func (s *sluggish) Close()                           { _ = s.self.Close() }

func (s *sluggish) BatchReserve(ctx context.Context, req *inv.BatchReserveRequest) (*inv.BatchReserveResponse, error) {
	s.waiting.Add(1)
	select {
	case <-s.letGo:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	_, err := s.self.Inventory.Reserve(ctx, req.GetRequests()[0])
	return new(inv.BatchReserveResponse), err
}

func (*sluggish) Reserve(_ context.Context, req *inv.ReserveRequest) (*inv.ReserveResponse, error) {
	return &inv.ReserveResponse{Reservation: &inv.Reservation{OrderId: req.GetOrderId()}}, nil
}

// ListStock answers with a megabyte for each of page_size.
func (*sluggish) ListStock(_ context.Context, req *inv.ListStockRequest) (*inv.ListStockResponse, error) {
	return &inv.ListStockResponse{NextPageToken: strings.Repeat("x", int(req.GetPageSize())<<20)}, nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t *testing.T, err error, code codes.Code, text string) {
	t.Helper()
	if status.Code(err) != code || !strings.Contains(status.Convert(err).Message(), text) {
		t.Fatalf("got %v, want %v with %q", err, code, text)
	}
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	giveUp := time.Now().Add(time.Minute)
	for !holds() {
		if time.Now().After(giveUp) {
			t.Fatal("never: " + what)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func startSluggish(t *testing.T) *sluggish {
	t.Parallel()
	srv, err := Listen(t.Context(), Config{Listen: "127.0.0.1:0", MetricsListen: "127.0.0.1:0"}, slog.New(slog.DiscardHandler))
	check(t, err)
	s := &sluggish{address: srv.Address(), letGo: make(chan struct{})}
	check(t, srv.Open(t.Context(), client.Addresses{}, func(_ context.Context, env Env) (_ Service, err error) {
		s.self, err = env.Connect("sluggish")
		return s, err
	}))
	var serving sync.WaitGroup
	serving.Go(func() { _ = srv.Serve(t.Context()) })
	t.Cleanup(srv.Close)
	t.Cleanup(serving.Wait)
	return s
}

func (s *sluggish) dial(t *testing.T, options ...grpc.DialOption) (*grpc.ClientConn, inv.InventoryServiceClient) {
	conn, err := client.Dial(s.address, options...)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn, inv.NewInventoryServiceClient(conn)
}

func order(lines, skuBytes int) *inv.ReserveRequest {
	line := &inv.OrderLine{Item: &inv.OrderLine_Sku{Sku: strings.Repeat("x", skuBytes)}, Quantity: 1}
	return &inv.ReserveRequest{ChannelId: "shop", OrderId: "1", Lines: slices.Repeat([]*inv.OrderLine{line}, lines)}
}

func TestAFloodOfLargeCallsIsBoundedAndLeavesRoomForSmallOnes(t *testing.T) {
	for name, options := range map[string][]grpc.CallOption{"plain": nil, "compressed": {grpc.UseCompressor(gzip.Name)}} {
		t.Run(name, func(t *testing.T) {
			s := startSluggish(t)
			_, flooded := s.dial(t)
			large := &inv.BatchReserveRequest{Requests: []*inv.ReserveRequest{order(1, 3<<20)}}
			const calls = 16
			answers := make(chan error, calls)
			for range calls {
				go func() {
					_, err := flooded.BatchReserve(t.Context(), large, options...)
					answers <- err
				}()
			}

			wantCode(t, <-answers, codes.ResourceExhausted, "memory for calls of this size")
			await(t, "some are decoded", func() bool { return s.waiting.Load() > 0 })
			for _, lines := range []int{1, 40, 1000} {
				_, err := flooded.Reserve(t.Context(), order(lines, 10), options...)
				check(t, err)
			}
			if decoded := s.waiting.Load(); decoded > 3 {
				t.Errorf("%d of them are decoded at once", decoded)
			}

			// Each now makes an inner call that is as large, while it holds its room.
			close(s.letGo)
			succeeded := 0
			for range calls - 1 {
				err := <-answers
				if err == nil {
					succeeded++
				} else {
					wantCode(t, err, codes.ResourceExhausted, "memory for calls of this size")
				}
			}
			if succeeded == 0 {
				t.Error("no outer call got through its inner one")
			}
			_, err := flooded.BatchReserve(t.Context(), large, options...)
			check(t, err)
		})
	}
}

func TestARequestIsRefusedByWhatItWouldDecodeTo(t *testing.T) {
	_, c := startSluggish(t).dial(t)
	hollow := &inv.BatchReserveRequest{Requests: slices.Repeat([]*inv.ReserveRequest{{}}, 300_000)}

	_, err := c.BatchReserve(t.Context(), hollow)
	wantCode(t, err, codes.InvalidArgument, "has 300000 messages and list items")

	_, err = c.Reserve(t.Context(), order(1, 5<<20), grpc.UseCompressor(gzip.Name))
	wantCode(t, err, codes.ResourceExhausted, "send it in parts")
}

func TestAUnaryCallTakesExactlyOneRequest(t *testing.T) {
	conn, _ := startSluggish(t).dial(t)
	for requests, want := range map[int]string{0: "is missing", 2: "must be one whole message"} {
		stream, err := conn.NewStream(t.Context(), &grpc.StreamDesc{ClientStreams: true}, inv.InventoryService_Reserve_FullMethodName)
		check(t, err)
		for range requests {
			check(t, stream.SendMsg(order(1, 10)))
		}
		check(t, stream.CloseSend())

		wantCode(t, stream.RecvMsg(new(inv.ReserveResponse)), codes.InvalidArgument, want)
	}
}

func TestUnreadAnswersAreBoundedAndGiveTheirRoomBack(t *testing.T) {
	s := startSluggish(t)
	conn, stalled := s.dial(t, grpc.WithStaticStreamWindowSize(64<<10))
	_, other := s.dial(t)
	large := &inv.ListStockRequest{PageSize: 3}
	var unread []grpc.ClientStream
	for range 15 { // which is one connection's share
		stream, err := conn.NewStream(t.Context(), &grpc.StreamDesc{ServerStreams: true}, inv.InventoryService_ListStock_FullMethodName)
		check(t, err)
		check(t, stream.SendMsg(large))
		_, err = stream.Header()
		check(t, err)
		unread = append(unread, stream)
	}

	_, err := stalled.ListStock(t.Context(), large)
	wantCode(t, err, codes.Unavailable, "waiting to be read")
	_, err = stalled.Reserve(t.Context(), order(1, 10))
	check(t, err)
	_, err = other.ListStock(t.Context(), large)
	check(t, err)

	for _, stream := range unread {
		check(t, stream.RecvMsg(new(inv.ListStockResponse)))
	}
	_, err = stalled.ListStock(t.Context(), large)
	check(t, err)
}

func TestAReadThatItsClientCouldNotTakeIsRefusedWithTheCause(t *testing.T) {
	_, c := startSluggish(t).dial(t)
	large := &inv.ListStockRequest{PageSize: 5}

	_, err := c.ListStock(t.Context(), large, grpc.MaxCallRecvMsgSize(4<<20))
	wantCode(t, err, codes.InvalidArgument, "ask for less at a time")

	_, err = c.ListStock(t.Context(), large)
	check(t, err)
}
