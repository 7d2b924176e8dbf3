package books

import (
	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// BehindError reports that the copy is not up to date. Why is for callers, and Cause, if any, for the log.
type BehindError struct {
	Why   string
	Cause error
}

func (e *BehindError) Error() string { return "reporting is not up to date: " + e.Why }

func (e *BehindError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_UNAVAILABLE, nil
}

// ConflictError reports a setting under which the figures would be wrong.
type ConflictError struct {
	Setting, Problem string
}

func (e *ConflictError) Error() string { return "--" + e.Setting + " " + e.Problem }

func (e *ConflictError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_SETTING_CONFLICT, apierr.Metadata{"setting": e.Setting}
}
