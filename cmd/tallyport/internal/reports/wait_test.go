package reports

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	reportingv1 "github.com/tallyport/tallyport/pkg/api/reporting/v1"
)

// behind is a service that has not read everything.
type behind struct {
	service
	lastError string
}

func (b behind) GetProgress(context.Context, *reportingv1.GetProgressRequest, ...grpc.CallOption) (*reportingv1.GetProgressResponse, error) {
	return &reportingv1.GetProgressResponse{LastError: b.lastError}, nil
}

func TestACommandWaitsOnlyWhileTheServiceReads(t *testing.T) {
	for _, c := range []struct {
		code      codes.Code
		refusals  int
		lastError string
		want      string
	}{
		{code: codes.Unavailable, refusals: 5, want: "calls: 6, <nil>"},
		{code: codes.Unavailable, refusals: 100, want: "calls: 12, gave up after --wait 10s"},
		{code: codes.Unavailable, refusals: 5, lastError: "inventory is down", want: "calls: 1, rpc error"},
		{code: codes.NotFound, refusals: 5, want: "calls: 1, rpc error"},
	} {
		synctest.Test(t, func(t *testing.T) {
			calls := 0
			err := Patience{Wait: 10 * time.Second}.await(t.Context(), behind{lastError: c.lastError}, func() error {
				calls++
				if calls > c.refusals {
					return nil
				}
				return status.Error(c.code, "not yet")
			})
			got := fmt.Sprintf("calls: %d, %v", calls, err)
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("%+v: got %s", c, got)
			}
		})
	}
}
