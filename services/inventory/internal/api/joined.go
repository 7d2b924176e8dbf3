package api

import (
	"context"
	"errors"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// maxJoinedParts keeps large kits from filling a batch that other callers share.
const maxJoinedParts = 100

var errGoesAlone = errors.New("this order would hold up the others of its batch")

// expandJoined expands an order that is small, and need not wait for SKU mapping.
func (s *Server) expandJoined(ctx context.Context, channel stock.ChannelID, orderTime time.Time, lines stock.Lines) error {
	err := s.Recipes.ExpandCached(ctx, channel, orderTime, lines)
	parts := 0
	for _, line := range lines {
		parts += len(line.Parts())
	}
	if err != nil || parts > maxJoinedParts {
		return errGoesAlone
	}
	return nil
}

// goesAlone reports whether a joined order that failed with err is for its client to send again as
// a Reserve. There it can wait without its neighbours, and is refused and counted as any other.
func goesAlone(err error) bool {
	if err == nil {
		return false
	}
	reason := apierr.ReasonOf(err)
	return errors.Is(err, errGoesAlone) ||
		reason == commonv1.ErrorReason_ERROR_REASON_LOCKED ||
		reason == commonv1.ErrorReason_ERROR_REASON_INVALID_ARGUMENT
}

func sendAlone() *inventoryv1.BatchReserveResponse_Result {
	return &inventoryv1.BatchReserveResponse_Result{Result: &inventoryv1.BatchReserveResponse_Result_SendAlone{SendAlone: true}}
}
