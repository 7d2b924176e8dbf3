package apierr

import (
	"context"
	"errors"
	"log/slog"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/fit"
	"github.com/tallyport/tallyport/pkg/postgres"
)

// domain is in the ErrorInfo of every Tallyport error. Clients check it.
const domain = "tallyport"

var codeOf = map[commonv1.ErrorReason]codes.Code{
	commonv1.ErrorReason_ERROR_REASON_INVALID_ARGUMENT:          codes.InvalidArgument,
	commonv1.ErrorReason_ERROR_REASON_NOT_FOUND:                 codes.NotFound,
	commonv1.ErrorReason_ERROR_REASON_ALREADY_EXISTS:            codes.AlreadyExists,
	commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED:         codes.AlreadyExists,
	commonv1.ErrorReason_ERROR_REASON_REQUEST_VOIDED:            codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_STALE_VERSION:             codes.Aborted,
	commonv1.ErrorReason_ERROR_REASON_OUT_OF_RANGE:              codes.OutOfRange,
	commonv1.ErrorReason_ERROR_REASON_RESOURCE_EXHAUSTED:        codes.ResourceExhausted,
	commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE:               codes.Unavailable,
	commonv1.ErrorReason_ERROR_REASON_DEADLINE_EXCEEDED:         codes.DeadlineExceeded,
	commonv1.ErrorReason_ERROR_REASON_CANCELLED:                 codes.Canceled,
	commonv1.ErrorReason_ERROR_REASON_INTERNAL:                  codes.Internal,
	commonv1.ErrorReason_ERROR_REASON_UNAUTHENTICATED:           codes.Unauthenticated,
	commonv1.ErrorReason_ERROR_REASON_PERMISSION_DENIED:         codes.PermissionDenied,
	commonv1.ErrorReason_ERROR_REASON_LOCKED:                    codes.Unavailable,
	commonv1.ErrorReason_ERROR_REASON_SETTING_CONFLICT:          codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_INSUFFICIENT_STOCK:        codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_ORDER_CONFLICT:            codes.AlreadyExists,
	commonv1.ErrorReason_ERROR_REASON_RESERVATION_ENDED:         codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_RESERVATION_NOT_CONFIRMED: codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_RESERVATION_FROZEN:        codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_QUANTITY_EXCEEDED:         codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_STALE_COUNT:               codes.Aborted,
	commonv1.ErrorReason_ERROR_REASON_LISTING_NOT_MAPPED:        codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_INVALID_RECIPE:            codes.InvalidArgument,
	commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION:        codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_NOT_SHORT:                 codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_TIME_NEEDED:               codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_WRONG_SITE:                codes.PermissionDenied,
	commonv1.ErrorReason_ERROR_REASON_TASK_CLOSED:               codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_TASK_BUSY:                 codes.Aborted,
	commonv1.ErrorReason_ERROR_REASON_RIDER_UNAVAILABLE:         codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_AWAITING_GOODS:            codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_LOT_BLOCKED:               codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_LOT_CONFLICT:              codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_WRONG_WAREHOUSE:           codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_WAREHOUSE_REQUIRED:        codes.FailedPrecondition,
	commonv1.ErrorReason_ERROR_REASON_HANDOVER_REQUIRED:         codes.FailedPrecondition,
}

// Status turns err into what the caller sees. An error that is not a refusal is logged here,
// once, and leaves as a bare INTERNAL. The cause of an UNAVAILABLE is logged once in a while.
func Status(ctx context.Context, log *slog.Logger, err error) *status.Status {
	reason, message, metadata := describe(err)
	if reason == commonv1.ErrorReason_ERROR_REASON_INTERNAL {
		log.ErrorContext(ctx, "call failed", "error", err)
	}
	if reason == commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE {
		outages.report(ctx, log, err)
	}
	bare := status.New(codeOf[reason], fit.Text(message, maxMessageBytes))
	detailed, err := bare.WithDetails(&errdetails.ErrorInfo{
		Reason:   strings.TrimPrefix(reason.String(), "ERROR_REASON_"),
		Domain:   domain,
		Metadata: shortened(metadata),
	})
	if err != nil {
		log.ErrorContext(ctx, "error details are not encodable", "error", err)
		return bare
	}
	return detailed
}

// ReasonOf returns the reason under which err would reach the caller.
func ReasonOf(err error) commonv1.ErrorReason {
	if refusal, ok := errors.AsType[Refusal](err); ok { // without the cost of wording it
		reason, _ := refusal.Refusal()
		return reason
	}
	reason, _, _ := describe(err)
	return reason
}

func describe(err error) (commonv1.ErrorReason, string, Metadata) {
	if refusal, ok := errors.AsType[Refusal](err); ok {
		reason, metadata := refusal.Refusal()
		return reason, refusal.Error(), metadata
	}
	switch {
	case postgres.Unconnected(err): // its timeout is not the caller's
		return describe(&UnavailableError{Server: "PostgreSQL", Cause: err})
	case errors.Is(err, context.DeadlineExceeded):
		return commonv1.ErrorReason_ERROR_REASON_DEADLINE_EXCEEDED, "the deadline passed and the call may have taken effect: repeat it unchanged", nil
	case errors.Is(err, context.Canceled):
		return commonv1.ErrorReason_ERROR_REASON_CANCELLED, "the call was cancelled and may have taken effect", nil
	case postgres.Unreachable(err):
		return describe(&UnavailableError{Server: "PostgreSQL", Cause: err})
	default:
		return commonv1.ErrorReason_ERROR_REASON_INTERNAL, "internal error", nil
	}
}
