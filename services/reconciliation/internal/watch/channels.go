package watch

import (
	"context"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/services/reconciliation/internal/finding"
)

// CheckChannels refuses a field that names a channel which does not exist. One whose stock is in an
// older system is known only by its events.
func (w *Watcher) CheckChannels(ctx context.Context, field string, ids []string) error {
	watched, err := w.Store.Watched(ctx)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !watched[finding.ChannelID(id)].IsZero() {
			continue
		}
		_, err := w.Others.Inventory.GetChannel(ctx, &inventoryv1.GetChannelRequest{ChannelId: id})
		if client.Reason(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
			return apierr.Invalid(field, "the channel %q does not exist: correct it, or create it with SetChannel", id)
		}
		if err != nil {
			return apierr.Relay("inventory", err)
		}
	}
	return nil
}
