package client

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/test/bufconn"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

// never is a slot time that no test outlasts.
const never = time.Hour

// fake is a client, and a server in memory whose calls the test answers one by one. Its tests run
// in a synctest bubble, where the clock moves only while everything waits.
type fake struct {
	inv.UnimplementedInventoryServiceServer
	t        *testing.T
	client   inv.InventoryServiceClient
	joiner   *joiner
	arrivals chan *arrival
}

// arrival is a call that has reached the server.
type arrival struct {
	ctx context.Context
	// batch is nil for a plain call.
	batch  *inv.BatchReserveRequest
	orders []string
	// results are sent once done gets a nil error.
	results []*inv.BatchReserveResponse_Result
	done    chan error
}

func newFake(t *testing.T, slotTime time.Duration, options ...grpc.DialOption) *fake {
	f := &fake{t: t, joiner: newJoiner(slotTime), arrivals: make(chan *arrival, 1000)}
	listener, server := bufconn.Listen(1<<20), grpc.NewServer()
	inv.RegisterInventoryServiceServer(server, f)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	conn, err := Dial("passthrough:///localhost", append(options,
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }),
		WithoutJoining(), grpc.WithChainUnaryInterceptor(f.joiner.intercept))...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	f.client = inv.NewInventoryServiceClient(conn)
	return f
}

func (f *fake) Reserve(ctx context.Context, request *inv.ReserveRequest) (*inv.ReserveResponse, error) {
	results, err := f.arrive(ctx, nil, request)
	return results[0].GetResponse(), err
}

func (f *fake) BatchReserve(ctx context.Context, batch *inv.BatchReserveRequest) (*inv.BatchReserveResponse, error) {
	results, err := f.arrive(ctx, batch, batch.GetRequests()...)
	return &inv.BatchReserveResponse{Results: results}, err
}

func (f *fake) arrive(ctx context.Context, batch *inv.BatchReserveRequest, requests ...*inv.ReserveRequest) ([]*inv.BatchReserveResponse_Result, error) {
	a := &arrival{ctx: ctx, batch: batch, done: make(chan error, 1)}
	for _, request := range requests {
		a.orders = append(a.orders, request.GetOrderId())
		a.results = append(a.results, &inv.BatchReserveResponse_Result{Result: &inv.BatchReserveResponse_Result_Response{
			Response: &inv.ReserveResponse{Reservation: &inv.Reservation{OrderId: request.GetOrderId()}},
		}})
	}
	unanswered := a.results
	f.arrivals <- a
	select {
	case err := <-a.done:
		return a.results, err
	case <-ctx.Done():
		return unanswered, ctx.Err()
	}
}

func (a *arrival) header(name string) string {
	return fmt.Sprint(metadata.ValueFromIncomingContext(a.ctx, name))
}

func (a *arrival) String() string {
	if a.batch == nil {
		return a.orders[0]
	}
	return fmt.Sprint(a.orders)
}

func order(id string) *inv.ReserveRequest {
	return &inv.ReserveRequest{ChannelId: "shop", OrderId: id, Lines: []*inv.OrderLine{{Quantity: 1}}}
}

// send starts a call, and returns what waits for its error. An answer for another order is one.
func (f *fake) send(ctx context.Context, request *inv.ReserveRequest, options ...grpc.CallOption) func() error {
	id, result := request.GetOrderId(), make(chan error, 1)
	go func() {
		response, err := f.client.Reserve(ctx, request, options...)
		if got := response.GetReservation().GetOrderId(); err == nil && got != id {
			err = fmt.Errorf("order %s got the answer of %q", id, got)
		}
		result <- err
	}()
	synctest.Wait()
	return sync.OnceValue(func() error { return <-result })
}

// arrived returns the calls that have reached the server since it was last asked.
func (f *fake) arrived() (all []*arrival) {
	synctest.Wait()
	for len(f.arrivals) > 0 {
		all = append(all, <-f.arrivals)
	}
	return all
}

// want is arrived, in the order of their names: "a" for a plain call, and "[b c]" for a batch.
func (f *fake) want(names ...string) []*arrival {
	f.t.Helper()
	all := f.arrived()
	slices.SortFunc(all, func(a, b *arrival) int { return strings.Compare(a.String(), b.String()) })
	if fmt.Sprint(all) != fmt.Sprint(names) {
		f.t.Fatalf("the server got %v, want %v", all, names)
	}
	return all
}

// occupy takes every slot of the lane of ctx. It returns what frees one.
func (f *fake) occupy(ctx context.Context) (freeOne func()) {
	f.t.Helper()
	var held []*arrival
	for range slotsPerLane {
		f.send(ctx, order("busy"))
		held = append(held, f.want("busy")...)
	}
	return func() {
		held[0].done <- nil
		held = held[1:]
	}
}
