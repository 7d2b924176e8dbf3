package transfer

import (
	"fmt"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// NotFound is the error for a transfer that does not exist.
func (id ID) NotFound() error { return &apierr.NotFoundError{Kind: "transfer", ID: string(id)} }

// TransitionError reports a step that is out of order.
type TransitionError struct {
	Head Head
	Step Step
}

func (e *TransitionError) Error() string {
	h, step := e.Head, e.Step.shown()
	if !h.Open {
		return fmt.Sprintf("transfer %s is %s and closed, so it takes no step %q", h.ID, h.State.Shown(), step)
	}
	if e.Step == IssueDeliveryOrder && h.DeliveryTask != "" {
		return fmt.Sprintf("transfer %s has its delivery order, the task %s: for another truck, create a task in dispatch", h.ID, h.DeliveryTask)
	}
	return fmt.Sprintf("transfer %s is %s and cannot take the step %q now: %s", h.ID, h.State.Shown(), step, h.NextStep())
}

func (e *TransitionError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_ILLEGAL_TRANSITION, apierr.Metadata{"state": e.Head.State.Shown()}
}

// ScanningClosedError reports scans that come while a step that has counted without them is under way.
type ScanningClosedError struct {
	Head Head
	By   Step
}

func (e *ScanningClosedError) Error() string {
	return fmt.Sprintf("transfer %s takes no scans, since its step %q has begun", e.Head.ID, e.By.shown())
}

func (e *ScanningClosedError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return (&TransitionError{Head: e.Head}).Refusal()
}
