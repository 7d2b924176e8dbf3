package client_test

import (
	"context"
	"net"
	"strings"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/devstack"
)

// losing lets calls through, and loses the answers of the first few.
func losing(few int, calls *int) grpc.DialOption {
	return grpc.WithChainUnaryInterceptor(func(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		err := invoke(ctx, method, request, response, conn, options...)
		if *calls++; *calls <= few {
			return status.Error(codes.Unavailable, "lost")
		}
		return err
	})
}

func TestACallWhoseAnswersAreLostTakesEffectOnce(t *testing.T) {
	var calls int
	c := must(client.New(address, client.WithToken(token), client.WithRetries(time.Minute), losing(2, &calls)))
	defer c.Close()
	request := &inventoryv1.AdjustStockRequest{WarehouseId: "east", Sku: "LOST", Delta: 5}

	first, second := must(c.Inventory.AdjustStock(t.Context(), request)), must(c.Inventory.AdjustStock(t.Context(), request))
	if first.GetStock().GetPhysical() != 5 || !first.GetReplayed() || second.GetStock().GetPhysical() != 10 || calls != 4 {
		t.Errorf("after %d calls: %v, then %v", calls, first, second)
	}
	batch := must(c.Inventory.BatchCountStock(t.Context(), &inventoryv1.BatchCountStockRequest{
		Requests: []*inventoryv1.CountStockRequest{{WarehouseId: "east", Sku: "LOST", Counted: new(int64(7))}},
	}))
	if err := client.ResultError(batch.GetResults()[0].GetError()); err != nil {
		t.Errorf("a batch's request got no id: %v", err)
	}
}

func TestRetriesEndAtARefusalOrWithPatience(t *testing.T) {
	for lost, want := range map[int]codes.Code{0: codes.InvalidArgument, 1000: codes.Unavailable} {
		var calls int
		c := must(client.New(address, client.WithToken(token), client.WithRetries(200*time.Millisecond), losing(lost, &calls)))
		defer c.Close()
		_, err := c.Inventory.VoidRequest(t.Context(), &inventoryv1.VoidRequestRequest{Target: &inventoryv1.VoidRequestRequest_TransferId{TransferId: "t"}})
		if status.Code(err) != want || lost == 0 && calls != 1 {
			t.Errorf("got %v after %d calls, want %s", err, calls, want)
		}
	}
}

func TestOnlyTallyportsRefusalIsAnAnswerEvenForANewReason(t *testing.T) {
	for _, c := range []struct {
		code           codes.Code
		domain, reason string
		undecided      bool
	}{
		{codes.NotFound, "tallyport", "NOT_FOUND", false},
		{codes.Internal, "tallyport", "INTERNAL", true},
		{codes.FailedPrecondition, "tallyport", "FROM_A_LATER_RELEASE", false},
		{codes.Unavailable, "tallyport", "FROM_A_LATER_RELEASE", true},
		{codes.NotFound, "proxy", "NOT_FOUND", true},
	} {
		err := must(status.New(c.code, "no").WithDetails(&errdetails.ErrorInfo{Domain: c.domain, Reason: c.reason})).Err()
		if got := client.Undecided(err); got != c.undecided {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestCallsGoToTheReplicasThatAreUp(t *testing.T) {
	down := must(devstack.ReservePort(t.Context()))
	defer down.Release()
	c := must(client.New(down.Address()+", "+address, client.WithToken(token)))
	defer c.Close()
	for range 4 {
		must(c.Inventory.ListWarehouses(t.Context(), &inventoryv1.ListWarehousesRequest{}))
	}
}

func TestATokenDoesNotCrossANetworkInTheClear(t *testing.T) {
	// The name is not looked up: the dialler goes to loopback.
	c := must(client.New("passthrough:///stock.invalid:7070", client.WithToken(token), grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	})))
	defer c.Close()
	if _, err := c.Inventory.ListWarehouses(t.Context(), &inventoryv1.ListWarehousesRequest{}); err == nil || !strings.Contains(err.Error(), "only over TLS") {
		t.Errorf("got %v", err)
	}
}
