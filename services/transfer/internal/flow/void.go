package flow

import (
	"context"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// voidMove bars a move that was refused, unless it has been applied. Inventory forgets a refusal,
// so a copy of the call that timed out could still succeed.
func voidMove(ctx context.Context, inventory inventoryv1.InventoryServiceClient, refusal *apierr.Told, request *inventoryv1.VoidRequestRequest) (applied bool, err error) {
	// What inventory has under the id is another move, from before the database was restored.
	if refusal != nil && refusal.Reason == commonv1.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED {
		return false, nil
	}
	voided, err := inventory.VoidRequest(ctx, request)
	return voided.GetApplied(), err
}
