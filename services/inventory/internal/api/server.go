// Package api holds the gRPC handlers of inventory.
package api

import (
	"context"
	"log/slog"

	"golang.org/x/sync/semaphore"

	"github.com/tallyport/tallyport/pkg/access"
	inventoryv1 "github.com/tallyport/tallyport/pkg/api/inventory/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/services/inventory/internal/pipeline"
	"github.com/tallyport/tallyport/services/inventory/internal/recipes"
	"github.com/tallyport/tallyport/services/inventory/internal/stock"
	"github.com/tallyport/tallyport/services/inventory/internal/store"
	"github.com/tallyport/tallyport/services/inventory/internal/traffic"
)

// Server implements InventoryService.
type Server struct {
	inventoryv1.UnsafeInventoryServiceServer // a missing handler fails the build

	Log      *slog.Logger
	Store    *store.Store
	Pipeline *pipeline.Pipeline
	Recipes  *recipes.Source
	Traffic  *traffic.Recorder
	// Reading has MaxReading places.
	Reading *semaphore.Weighted
}

// submit runs a command whose request's fields were all well formed.
func (s *Server) submit(ctx context.Context, fields *apierr.Fields, lines int, command stock.Command) (stock.Outcome, error) {
	if err := fields.Err(); err != nil {
		return stock.Outcome{}, err
	}
	result := s.Pipeline.Submit(ctx, lines, command)[0]
	result.Reservation = result.Reservation.SeenBy(access.ScopeFrom(ctx))
	return result.Outcome, result.Err
}

// submitOnce is submit under a request id.
func (s *Server) submitOnce(ctx context.Context, fields *apierr.Fields, id string, lines int, command stock.Unkeyed) (stock.Outcome, error) {
	keyed, err := once(fields, id, command)
	if err != nil {
		return stock.Outcome{}, err
	}
	return s.submit(ctx, fields, lines, keyed)
}

func once(fields *apierr.Fields, id string, command stock.Unkeyed) (stock.Command, error) {
	if err := fields.Err(); err != nil {
		return nil, err
	}
	return stock.Once(stock.RequestID(id), command)
}
