package recipes

import (
	"context"
	"time"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	skumappingv1 "github.com/tallyport/tallyport/pkg/api/skumapping/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/client"
	"github.com/tallyport/tallyport/pkg/kit"
	"github.com/tallyport/tallyport/pkg/sku"
	"github.com/tallyport/tallyport/pkg/stamp"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
)

// Kit returns what a product is made of now, and when that last took the place of something else.
// It is never cached: goods are about to be booked by it.
func (s *Source) Kit(ctx context.Context, master sku.Master) (recipe stock.KitRecipe, changed time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	resolved, err := s.mapping.ResolveKit(ctx, &skumappingv1.ResolveKitRequest{Sku: string(master)})
	switch reason := client.Reason(err); {
	case err == nil:
		recipe = stock.KitRecipe{Loose: kit.Items(resolved.GetRecipe()), Inner: kit.Read(resolved.GetInnerKits())}
		return recipe, stamp.Time(resolved.GetChangeTime()), nil
	case reason == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND, reason == commonv1.ErrorReason_ERROR_REASON_INVALID_ARGUMENT:
		return recipe, changed, apierr.Relay("SKU mapping", err)
	default:
		return recipe, changed, &apierr.UnavailableError{Server: "SKU mapping", Cause: err}
	}
}
