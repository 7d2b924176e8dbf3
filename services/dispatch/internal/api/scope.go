package api

import (
	"context"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/dispatch/internal/task"
)

// ownsNamesake reports whether a site's caller may give a new task the goods of a warehouse with the
// site's name. It asks inventory only if that decides anything, and warehouses are never deleted.
func (s *Server) ownsNamesake(ctx context.Context, r task.Request) (bool, error) {
	if r.Command.New.Reservation == (task.Reservation{}) || !task.ByItsSiteAlone(r.Scope) {
		return false, nil
	}
	site, err := s.Store.Site(ctx, r.Task.Site)
	if apierr.ReasonOf(err) == commonv1.ErrorReason_ERROR_REASON_NOT_FOUND {
		return false, nil // the rules say so in their turn
	}
	if err != nil || len(site.Warehouses) > 0 {
		return false, err
	}
	return s.Writer.HasWarehouse(ctx, task.WarehouseID(site.ID))
}
