package api

import (
	"errors"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/recipes"
)

// goesAlone reports whether a joined order that failed with err is for its client to send again as
// a Reserve. There it can wait without its neighbours, and is refused and counted as any other.
func goesAlone(err error) bool {
	if err == nil {
		return false
	}
	reason := apierr.ReasonOf(err)
	return errors.Is(err, recipes.ErrNotCached) ||
		reason == commonv1.ErrorReason_ERROR_REASON_LOCKED ||
		reason == commonv1.ErrorReason_ERROR_REASON_INVALID_ARGUMENT
}

func sendAlone() *inventoryv1.BatchReserveResponse_Result {
	return &inventoryv1.BatchReserveResponse_Result{Result: &inventoryv1.BatchReserveResponse_Result_SendAlone{SendAlone: true}}
}
