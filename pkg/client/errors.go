package client

import (
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/status"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

// Reason returns why a call failed. It is ERROR_REASON_UNSPECIFIED for nil, and for an error that
// did not come from Tallyport, such as a lost connection. For a batch result's error, pass
// status.ErrorProto(result.GetError()).
func Reason(err error) commonv1.ErrorReason {
	return commonv1.ErrorReason(commonv1.ErrorReason_value["ERROR_REASON_"+errorInfo(err).GetReason()])
}

// Metadata returns the facts that came with an error, under the keys that its reason documents.
func Metadata(err error) map[string]string { return errorInfo(err).GetMetadata() }

func errorInfo(err error) *errdetails.ErrorInfo {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info
		}
	}
	return nil
}

// Undecided reports whether err leaves open what becomes of the call. Repeat such a call unchanged
// until it has an answer; any other error is one.
func Undecided(err error) bool {
	switch Reason(err) {
	case commonv1.ErrorReason_ERROR_REASON_UNSPECIFIED:
		return err != nil
	case commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE, commonv1.ErrorReason_ERROR_REASON_RESOURCE_EXHAUSTED, commonv1.ErrorReason_ERROR_REASON_INTERNAL,
		commonv1.ErrorReason_ERROR_REASON_DEADLINE_EXCEEDED, commonv1.ErrorReason_ERROR_REASON_CANCELLED:
		return true
	default:
		return false
	}
}
