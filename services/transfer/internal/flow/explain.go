package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/transfer/internal/store"
	"github.com/tallyport/tallyport/services/transfer/internal/transfer"
)

// explain finds out why a step has no outcome. Every failure comes by way of Temporal, and few are its own.
func (r Runner) explain(ctx context.Context, id transfer.ID, failure error) error {
	down := r.Temporal.Check(ctx)
	if down != nil {
		return cmp.Or[error](ctx.Err(), &apierr.UnavailableError{Server: "Temporal", Cause: errors.Join(failure, down)})
	}
	err := r.Activities.Store.Ping(ctx) // a full disk still answers reads
	if err != nil {
		return err
	}
	record, err := r.Activities.Store.Progress(ctx, id)
	if err != nil {
		return err
	}
	return blame(failure, record.Plan)
}

// blame names the cause of a failure while Temporal and PostgreSQL are up. pending may be nil.
func blame(failure error, pending *transfer.Plan) error {
	_, timedOut := errors.AsType[*client.WorkflowUpdateServiceTimeoutOrCanceledError](failure)
	timedOut = timedOut || errors.Is(failure, context.DeadlineExceeded)
	_, ended := errors.AsType[*serviceerror.NotFound](failure)
	ended = ended || temporal.IsApplicationError(failure) || temporal.IsCanceledError(failure)
	_, malformed := errors.AsType[*serviceerror.InvalidArgument](failure)
	server := "Temporal"
	switch {
	case malformed: // no repeat would help
		return fmt.Errorf("send a step to its workflow: %w", failure)
	case timedOut:
		server = waitsFor(pending)
	case ended:
		server = store.Workflow
	}
	return &apierr.UnavailableError{Server: server, Cause: failure}
}

func waitsFor(pending *transfer.Plan) string {
	moves := pending != nil && len(pending.Moves) > 0
	truck := pending != nil && pending.Truck != ""
	switch {
	case moves && truck:
		return "inventory or dispatch"
	case moves:
		return "inventory"
	case truck:
		return "dispatch"
	default:
		return store.Workflow
	}
}
