package flow

import (
	"context"
	"strings"
	"testing"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

func TestTemporalIsBlamedOnlyForItsOwnFailures(t *testing.T) {
	timeout := client.NewWorkflowUpdateServiceTimeoutOrCanceledError(serviceerror.NewDeadlineExceeded("late"))
	moving := &transfer.Plan{Moves: make([]transfer.Move, 1)}
	for _, c := range []struct {
		failure error
		pending *transfer.Plan
		want    string
	}{
		{timeout, moving, "inventory is unavailable"},
		{context.DeadlineExceeded, &transfer.Plan{Truck: transfer.OrderTruck}, "dispatch is unavailable"},
		{timeout, nil, "the transfer's workflow is unavailable"},
		{temporal.NewApplicationError("the workflow ended first", ""), moving, "the transfer's workflow is unavailable"},
		{serviceerror.NewInvalidArgument("the id is too long"), nil, "internal error"},
		{serviceerror.NewUnavailable("no shard"), moving, "Temporal is unavailable"},
	} {
		got := apierr.Tell(blame(c.failure, c.pending)).Message
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%v is told as %q, want %q", c.failure, got, c.want)
		}
	}
}
