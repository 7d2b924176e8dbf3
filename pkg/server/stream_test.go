package server

import (
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/status"

	inv "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// WatchEvents needs a service that is down.
func (*sluggish) WatchEvents(*inv.WatchEventsRequest, grpc.ServerStreamingServer[inv.WatchEventsResponse]) error {
	return apierr.Relay("the other service", status.Error(codes.Unavailable, "connection refused"))
}

func TestAStreamFailsWithItsCauseAndNotAsIfItsCallerHadLeft(t *testing.T) {
	_, c := startSluggish(t).dial(t)
	watch := func(request *inv.WatchEventsRequest) error {
		stream, err := c.WatchEvents(t.Context(), request, grpc.UseCompressor(gzip.Name))
		check(t, err)
		_, err = stream.Recv()
		return err
	}

	wantCode(t, watch(new(inv.WatchEventsRequest)), codes.Unavailable, "the other service")
	wantCode(t, watch(&inv.WatchEventsRequest{WarehouseId: strings.Repeat("x", 5<<20)}), codes.ResourceExhausted, "send it in parts")
}
