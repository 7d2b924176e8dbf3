package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
)

func wantCode(t *testing.T, want codes.Code, calls ...func() error) {
	t.Helper()
	for _, call := range calls {
		err := call()
		if status.Code(err) != want {
			t.Fatalf("got %v, want %s", err, want)
		}
	}
}

func TestALoneCallIsPlainAndDoesNotWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, start := newFake(t, slotTime), time.Now()
		for range 3 * slotsPerLane {
			call := f.send(t.Context(), order("a"))
			f.want("a")[0].done <- nil
			wantCode(t, codes.OK, call)
		}
		if time.Since(start) != 0 || len(f.joiner.lanes) != 0 {
			t.Errorf("it took %v, and left %d lanes", time.Since(start), len(f.joiner.lanes))
		}
	})
}

func TestJoinedCallsGetTheirOwnAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, ctx := newFake(t, never), t.Context()
		soldOut, _ := status.New(codes.FailedPrecondition, "too few").WithDetails(&errdetails.ErrorInfo{
			Domain: errorDomain, Reason: "INSUFFICIENT_STOCK", Metadata: map[string]string{"sku": "MUG"},
		})
		freeOne := f.occupy(ctx)
		taken, refused, locked := f.send(ctx, order("a")), f.send(ctx, order("b")), f.send(ctx, order("c"))
		f.want()
		freeOne()

		batch := f.want("[a b c]")[0]
		if !batch.batch.GetJoined() || !batch.batch.GetSkipLocked() {
			t.Errorf("the batch is %v", batch.batch)
		}
		batch.results[1].Result = &inv.BatchReserveResponse_Result_Error{Error: soldOut.Proto()}
		batch.results[2].Result = &inv.BatchReserveResponse_Result_SendAlone{SendAlone: true}
		batch.done <- nil

		wantCode(t, codes.OK, taken)
		short, typed := errors.AsType[*InsufficientStockError](refused())
		if !typed || short.SKU != "MUG" || !proto.Equal(short.GRPCStatus().Proto(), soldOut.Proto()) {
			t.Errorf("got %v", refused())
		}
		f.want("c")[0].done <- nil
		wantCode(t, codes.OK, locked)
	})
}

func TestStuckCallsHoldBackLaterOnesOnlyBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, ctx := newFake(t, slotTime), t.Context()
		f.occupy(ctx)
		f.send(ctx, order("a"))
		f.send(ctx, order("b"))
		time.Sleep(slotTime)
		f.want("[a b]")
		time.Sleep(slotTime)

		f.occupy(ctx) // at once, though none of the earlier sends has its answer
	})
}

func TestEachJoinedCallKeepsItsDeadlineAndCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFake(t, never)
		within := func(limit time.Duration) (context.Context, context.CancelFunc) {
			return context.WithTimeout(t.Context(), limit)
		}
		early, cancelEarly := within(time.Hour)
		brief, cancelBrief := within(time.Second)
		defer cancelBrief()
		long, cancelLong := within(time.Minute)
		freeOne := f.occupy(t.Context())
		reused := order("brief")
		earlyCall, briefCall, longCall := f.send(early, order("early")), f.send(brief, reused), f.send(long, order("long"))
		cancelEarly()
		wantCode(t, codes.Canceled, earlyCall)
		start := time.Now()
		freeOne()

		batch := f.want("[brief long]")[0]
		deadline, _ := batch.ctx.Deadline()
		wantCode(t, codes.DeadlineExceeded, briefCall)
		reused.OrderId = "its caller's again"
		synctest.Wait()
		if time.Since(start) != time.Second || deadline.Sub(start) != time.Minute || batch.ctx.Err() != nil {
			t.Errorf("after %v, the batch has the deadline %v and the error %v", time.Since(start), deadline.Sub(start), batch.ctx.Err())
		}
		cancelLong()
		wantCode(t, codes.Canceled, longCall)
		synctest.Wait()
		if batch.ctx.Err() == nil {
			t.Error("the batch outlived its last caller")
		}
	})
}

func TestABatchThatFailsWhole(t *testing.T) {
	for code, sentAgain := range map[codes.Code]bool{
		codes.PermissionDenied: true, codes.InvalidArgument: true, codes.Unauthenticated: true, codes.Unimplemented: true,
		codes.Unavailable: false, codes.ResourceExhausted: false, codes.Internal: false,
	} {
		synctest.Test(t, func(t *testing.T) {
			f, ctx := newFake(t, never), t.Context()
			freeOne := f.occupy(ctx)
			good, bad := f.send(ctx, order("a")), f.send(ctx, order("b"))
			freeOne()
			f.want("[a b]")[0].done <- status.Error(code, "no")
			if !sentAgain {
				wantCode(t, code, good, bad)
				f.want()
				return
			}
			alone := f.want("a", "b")
			alone[0].done <- nil
			alone[1].done <- status.Error(code, "no")
			wantCode(t, codes.OK, good)
			wantCode(t, code, bad)
		})
	}
}

func TestABatchWithTooFewAnswersDecidesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, ctx := newFake(t, never), t.Context()
		freeOne := f.occupy(ctx)
		a, b := f.send(ctx, order("a")), f.send(ctx, order("b"))
		freeOne()
		batch := f.want("[a b]")[0]
		batch.results = batch.results[1:]
		batch.done <- nil
		wantCode(t, codes.Internal, a, b)
	})
}

func TestACallThatIsUnlikeTheOthersGoesAtOnce(t *testing.T) {
	line := &inv.OrderLine{Quantity: 1}
	for name, c := range map[string]struct {
		change   func(*inv.ReserveRequest)
		metadata []string
		option   grpc.CallOption
	}{
		"another channel": {change: func(r *inv.ReserveRequest) { r.ChannelId = "other" }},
		"many lines":      {change: func(r *inv.ReserveRequest) { r.Lines = slices.Repeat([]*inv.OrderLine{line}, maxJoinedOrderLines+1) }},
		"many bytes":      {change: func(r *inv.ReserveRequest) { r.WarehouseId = strings.Repeat("w", maxJoinedOrderBytes) }},
		"metadata":        {metadata: []string{"tenant", "b"}},
		"credentials":     {option: grpc.PerRPCCredentials(callerName("other"))},
		"headers wanted":  {option: grpc.Header(new(metadata.MD))},
		"wait for ready":  {option: grpc.WaitForReady(true)},
		"a size limit":    {option: grpc.MaxCallRecvMsgSize(1000)},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f, request := newFake(t, never), order("odd")
				f.occupy(t.Context())
				var options []grpc.CallOption
				if c.option != nil {
					options = append(options, c.option)
				}
				if c.change != nil {
					c.change(request)
				}
				f.send(metadata.AppendToOutgoingContext(t.Context(), c.metadata...), request, options...)
				f.want("odd")
			})
		})
	}
}

func TestAnOrderThatCannotBeEncodedFailsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, ctx := newFake(t, never), t.Context()
		freeOne := f.occupy(ctx)
		f.send(ctx, order("a"))
		wantCode(t, codes.Internal, f.send(ctx, order("\xff")))
		f.send(ctx, order("b"))
		f.arrived()
		freeOne()
		f.want("[a b]")
	})
}

func TestAServiceConfigForReserveIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFake(t, never, grpc.WithDefaultServiceConfig(
			`{"methodConfig": [{"name": [{"service": "tallyport.inventory.v1.InventoryService", "method": "Reserve"}], "timeout": "1s"}]}`))
		f.occupy(t.Context())
		call := f.send(t.Context(), order("a"))
		f.want("a")
		wantCode(t, codes.DeadlineExceeded, call)
	})
}

func TestABatchCarriesItsCallsMetadata(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFake(t, never, WithToken("secret"))
		tenant := func() context.Context { return metadata.AppendToOutgoingContext(t.Context(), "tenant", "a") }
		freeOne := f.occupy(tenant())
		f.send(tenant(), order("a"))
		f.send(tenant(), order("b"))
		freeOne()
		batch := f.want("[a b]")[0]
		if got := batch.header("tenant") + batch.header("authorization"); got != "[a][Bearer secret]" {
			t.Errorf("the batch has %s", got)
		}
	})
}

func TestNoCallTravelsUnderAnothersToken(t *testing.T) {
	type userKey struct{}
	type unreadKey struct{}
	synctest.Test(t, func(t *testing.T) {
		f := newFake(t, never, WithTokenSource(func(ctx context.Context) (string, error) { return fmt.Sprint(ctx.Value(userKey{})), nil }))
		as := func(user any) context.Context {
			return context.WithValue(context.WithValue(t.Context(), userKey{}, user), unreadKey{}, new(int))
		}
		wantToken := func(a *arrival, user string) {
			t.Helper()
			if got := a.header("authorization"); got != "[Bearer "+user+"]" {
				t.Fatalf("%v came with %s", a, got)
			}
		}

		// Nothing has shown yet that the token depends on the user.
		freeOne := f.occupy(as("ann"))
		f.send(as("ann"), order("a"))
		f.send(as("bob"), order("b"))
		freeOne()
		alone := f.want("a", "b")
		wantToken(alone[0], "ann")
		wantToken(alone[1], "bob")

		freeOne = f.occupy(as("bob"))
		f.send(as("bob"), order("c"))
		f.send(as("ann"), order("d"))
		f.send(as("bob"), order("e"))
		f.send(as([]string{"not comparable"}), order("f"))
		wantToken(f.want("d", "f")[0], "ann")
		freeOne()
		wantToken(f.want("[c e]")[0], "bob")
	})
}

func TestAFullBatchLeavesAtOnce(t *testing.T) {
	for _, c := range []struct{ lines, padding, calls int }{
		{1, 0, maxBatchCalls},
		{maxJoinedOrderLines, 0, maxBatchLines / maxJoinedOrderLines},
		{1, 4000, maxBatchBytes / 4000},
	} {
		synctest.Test(t, func(t *testing.T) {
			f := newFake(t, never)
			f.occupy(t.Context())
			for range c.calls + 1 {
				request := order("a")
				request.Lines = slices.Repeat(request.GetLines(), c.lines)
				request.WarehouseId = strings.Repeat("w", c.padding)
				f.send(t.Context(), request)
			}
			f.want(fmt.Sprint(slices.Repeat([]string{"a"}, c.calls)))
		})
	}
}

func TestRetriesRepeatAJoinedCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, ctx := newFake(t, never, WithRetries(time.Minute)), t.Context()
		freeOne := f.occupy(ctx)
		a, b := f.send(ctx, order("a")), f.send(ctx, order("b"))
		freeOne()
		freeOne()
		f.want("[a b]")[0].done <- status.Error(codes.Unavailable, "lost")
		time.Sleep(firstPause)
		for _, again := range f.want("a", "b") {
			again.done <- nil
		}
		wantCode(t, codes.OK, a, b)
	})
}
