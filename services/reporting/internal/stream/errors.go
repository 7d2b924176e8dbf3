package stream

import (
	"fmt"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

var (
	errStalled = &cutShortError{fmt.Sprintf("its client read nothing for %.0f s: save it to a file, and read that", stallTimeout.Seconds())}
	errTooLong = &cutShortError{fmt.Sprintf("it took over %.0f minutes: ask for a shorter period, or for one warehouse", MaxDuration.Minutes())}
)

// cutShortError reports that the rows which were sent are not all.
type cutShortError struct {
	why string
}

func (e *cutShortError) Error() string { return "the report is incomplete, since " + e.why }

func (e *cutShortError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_DEADLINE_EXCEEDED, nil
}
