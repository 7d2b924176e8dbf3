package client

import (
	"context"
	"strconv"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

// errorDomain tells Tallyport's reasons from those of a proxy in between.
const errorDomain = "tallyport"

// Error is a failure that Tallyport answered with. A Client's calls return it, for errors.As; one
// that came from elsewhere, such as a lost connection, stays a plain gRPC error.
type Error struct {
	Reason commonv1.ErrorReason
	// Metadata holds the facts, under the keys that the reason documents.
	Metadata map[string]string

	status *status.Status
}

func (e *Error) Error() string { return e.status.Message() }

// GRPCStatus lets status.Code and status.FromError read the error.
func (e *Error) GRPCStatus() *status.Status { return e.status }

// InsufficientStockError is an Error that names the first master SKU with too few units.
type InsufficientStockError struct {
	SKU                  string
	Requested, Available int64

	cause *Error
}

func (e *InsufficientStockError) Error() string { return e.cause.Error() }

func (e *InsufficientStockError) Unwrap() error { return e.cause }

// GRPCStatus lets status.Code and status.FromError read the error.
func (e *InsufficientStockError) GRPCStatus() *status.Status { return e.cause.status }

// ResultError is the error of one result of a batch, as a call of its own would return it. It is
// nil for nil.
func ResultError(result *statuspb.Status) error { return typed(status.ErrorProto(result)) }

func typed(err error) error {
	info := errorInfo(err)
	if info == nil {
		return err
	}
	refusal := &Error{Reason: reasonOf(info), Metadata: info.GetMetadata(), status: status.Convert(err)}
	if refusal.Reason != commonv1.ErrorReason_ERROR_REASON_INSUFFICIENT_STOCK {
		return refusal
	}
	short := &InsufficientStockError{SKU: refusal.Metadata["sku"], cause: refusal}
	short.Requested, _ = strconv.ParseInt(refusal.Metadata["requested"], 10, 64) // the server wrote them
	short.Available, _ = strconv.ParseInt(refusal.Metadata["available"], 10, 64)
	return short
}

func typeCall(ctx context.Context, method string, request, response any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	return typed(invoke(ctx, method, request, response, conn, options...))
}

func typeStream(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := open(ctx, desc, conn, method, options...)
	if err != nil {
		return nil, err
	}
	return typedStream{stream}, nil
}

type typedStream struct{ grpc.ClientStream }

func (s typedStream) RecvMsg(response any) error { return typed(s.ClientStream.RecvMsg(response)) }

// Reason returns why a call failed. It is ERROR_REASON_UNSPECIFIED for nil, for an error that
// did not come from Tallyport, and for a reason that is newer than this package.
func Reason(err error) commonv1.ErrorReason { return reasonOf(errorInfo(err)) }

func reasonOf(info *errdetails.ErrorInfo) commonv1.ErrorReason {
	if info == nil {
		return commonv1.ErrorReason_ERROR_REASON_UNSPECIFIED
	}
	return commonv1.ErrorReason(commonv1.ErrorReason_value["ERROR_REASON_"+info.GetReason()])
}

// Metadata returns the facts that came with an error, under the keys that its reason documents.
func Metadata(err error) map[string]string { return errorInfo(err).GetMetadata() }

func errorInfo(err error) *errdetails.ErrorInfo {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == errorDomain {
			return info
		}
	}
	return nil
}

// Undecided reports whether err leaves open what becomes of the call. Repeat such a call unchanged,
// with the same request_id, until it has an answer; any other error is one.
func Undecided(err error) bool {
	if errorInfo(err) == nil {
		return err != nil
	}
	// By code, since a newer server may give a reason that this release does not know.
	switch status.Code(err) {
	case codes.Unavailable, codes.ResourceExhausted, codes.Internal, codes.DeadlineExceeded, codes.Canceled:
		return true
	default:
		return false
	}
}
